import type { Command } from "commander";
import type { VerifyOptions, VerifyResult } from "../operations/verify";
import { count, someOf } from "../system/text";
import { exitFor } from "./exit";
import { bad, brief, good, type Lines, nextStep, section, warn } from "./render/style";
import { describeCheck } from "./render/verdict";
import { perform } from "./verb";

export function verify(program: Command): void {
  program
    .command("verify [id...]")
    .description("for CI: hold passing features to their receipts, and run their checks again")
    .option("--allow-claimed", "let by features that are marked passing with no receipt")
    .action((ids: string[], options: VerifyOptions, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/verify")).verify(caller, { ...options, ids }), {
        text,
        exit: ({ outcome }) => exitFor(outcome),
      }),
    );
}

function text({ outcome, verified, claimed, reviewsOnTrust, checks, faults }: VerifyResult): Lines {
  const heading = { passed: good("Verified"), refused: bad("Not verified"), unverified: warn("Could not verify") }[
    outcome
  ];
  const green = checks.filter((check) => check.green);
  const withOutput = faults.filter(({ tail }) => tail).slice(0, 3);
  return [
    `${heading}: ${count(verified, "feature")} with a receipt, ${claimed} without; ${green.length} of ${count(checks.length, "check")} green.`,
    reviewsOnTrust > 0 && `${count(reviewsOnTrust, "review")} taken on the receipts' word, not run again.`,
    section("Green", green.map(describeCheck), 8),
    section(
      "Faults",
      faults.map(
        ({ kind, message, features }) =>
          `${brief(message, 400)}${kind === "red" && features.length > 1 ? ` (${someOf(features)})` : ""}`,
      ),
      20,
      "--json has all",
    ),
    withOutput.map(({ message, tail = "" }) => ["", brief(message, 200), tail.replace(/^/gm, "  | ")]),
    nextStep(faults[0]?.remedy ?? "foreman status"),
  ];
}
