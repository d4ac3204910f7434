import { type Command, Option } from "commander";
import { describeCi } from "../gate/suites/ci-tests";
import { UNRUN_REMEDY } from "../gate/suites/unrun";
import { describeUnrun } from "../gate/verdict";
import type { CheckCommands } from "../project/capabilities";
import type { Baseline, Scanned, ScanOptions } from "../setup/scan";
import { brief, shellWord } from "../system/text";
import { checkLines } from "./render/backlog";
import { type Lines, nextStep, section, warningLines } from "./render/style";
import { perform } from "./verb";

export function scan(program: Command): void {
  program
    .command("scan")
    .description("find the check commands from the project's own files")
    .option("-f, --force", "drop hand edits of ai/capabilities.json")
    .option("--baseline", "run the tests, and list those that fail in the config as known failures")
    .option("--ai", "ask an AI CLI for the checks that are still missing; none is run")
    .addOption(new Option("--agent <name>", "ask this agent only").implies({ ai: true }))

    .action((options: ScanOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/scan")).scan(session, options), {
        text: ({ checks, changed, kept, detection, proposed, affected, baseline, ...gaps }) => [
          `${detection.languages.join(", ") || "No known language"}: ${changed.length > 0 ? `updated ${changed.join(", ")}` : "nothing new"}.`,
          kept.length > 0 && `Kept your edit of ${kept.join(", ")}; --force would drop it.`,
          Object.keys(checks).length > 0
            ? checkLines(checks)
            : "No check command was found. Set one with `foreman config checks.test.command '<command>'`, or try --ai.",
          proposed && proposedLines(proposed),
          unrunLines(gaps),
          describeCi(gaps).flatMap(({ message, remedy }) => [message, remedy]),
          affectedLines(affected),
          baseline && baselineLines(baseline),
          nextStep("foreman check"),
        ],
      }),
    );
}

function unrunLines({ unrunTests, allowUnrunTests }: Pick<Scanned, "unrunTests" | "allowUnrunTests">): Lines {
  if (unrunTests.length === 0) return [];
  if (allowUnrunTests) return [`${describeUnrun(unrunTests)} allowUnrunTests allows it.`];
  return [warningLines([`${describeUnrun(unrunTests)} No feature can pass.`]), UNRUN_REMEDY];
}

function affectedLines(affected: CheckCommands): Lines {
  return section(
    "If a check is slow, `check` and `done` can run it for only what a change affects",
    Object.entries(affected).map(([name, command]) => `foreman config checks.${name}.affected ${shellWord(command)}`),
    5,
  );
}

function baselineLines({ knownFailures, warnings }: Baseline): Lines {
  if (knownFailures.length === 0) return ["", "No test fails, so none is listed as a known failure."];
  const names = knownFailures.map((name) => brief(name, 200));
  return [section("Listed in ai/foreman.json as known failures", names, 10), warningLines(warnings)];
}

function proposedLines(proposed: CheckCommands): Lines {
  const lines = Object.entries(proposed).map(([check, command]) => `  ${check}: ${command}`);
  if (lines.length === 0) return ["--ai added nothing."];
  return [
    "",
    "A model proposed these. They are saved in ai/capabilities.json and have not been run. Read them:",
    lines,
  ];
}
