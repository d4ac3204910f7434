import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import type { VerifyOptions, VerifyResult } from "../features/verify/verify";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { plain } from "../system/text";
import { exitFor, print } from "./output";
import { annotations, disableCommands, jobSummary } from "./render/github";
import { junitReport } from "./render/junit";
import { joinLines } from "./render/style";
import { verifyLines } from "./render/verify";
import { Call } from "./verb";

type Flags = VerifyOptions & { junit?: string; json?: boolean };
type Operation = (session: Session, options: VerifyOptions) => Promise<VerifyResult>;

export function verify(program: Command): void {
  program
    .command("verify [id...]")
    .summary("for CI: check that what passed still does")
    .description("for CI: compare passing features with their receipts, and run their checks again")
    .option("--base <ref>", "also guard the commits since this one, under its settings")
    .option("--strict", "with --base: fail on findings even if the range does not change ai/")
    .option("--review", "with --base: review again what became passing since, and the explanations")
    .option("--allow-claimed", "accept features that are marked passing with no receipt")
    .option("--no-checks", "leave the project's checks to your other CI; `run:` criteria are still run")
    .option("--mark", "set the features that are found to be broken to needs_review")
    .option("--junit <file>", "write a JUnit XML report")
    .action((ids: string[], _: unknown, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["allowClaimed", "junit"]);
      return performVerify(call, { ...verb.optsWithGlobals<Flags>(), ids }, async (session, options) => {
        const subject = root
          ? (await import("../board/verify")).verifiableBoard(session, root, options)
          : await (await import("../features/verify/list")).verifiableList(session, options);
        return (await import("../features/verify/verify")).verify(subject, options);
      });
    });
}

function performVerify(call: Call, flags: Flags, operation: Operation): Promise<void> {
  const escaped = process.env.GITHUB_ACTIONS === "true" ? disableCommands : (text: string): string => text;
  return call
    .perform(
      (session) => run(session.with({ progress: (text) => session.progress(escaped(plain(text))) }), flags, operation),
      {
        text: (result) => [escaped(joinLines(verifyLines(result)))],
        json: (result) => JSON.parse(escaped(JSON.stringify(result))),
        exit: ({ outcome }) => exitFor(outcome),
      },
    )
    .catch((error) => {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.kind, escaped(plain(error.message)), escaped(plain(error.remedy)), error.code);
    });
}

async function run(session: Session, flags: Flags, operation: Operation): Promise<VerifyResult> {
  const report = flags.junit === undefined ? undefined : path.resolve(session.cwd, flags.junit);
  if (report && fs.statSync(report, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure("invalid", `${report} is a folder.`, "Give --junit the name of a file.");
  }
  const result = await operation(session, flags);
  if (report) {
    fs.mkdirSync(path.dirname(report), { recursive: true });
    fs.writeFileSync(report, junitReport(result));
  }
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  // GitHub Actions reads workflow commands from both stdout and stderr.
  if (GITHUB_ACTIONS === "true") print(flags.json ? "stderr" : "stdout", annotations(result));
  if (GITHUB_STEP_SUMMARY) fs.appendFileSync(GITHUB_STEP_SUMMARY, jobSummary(result));
  return result;
}
