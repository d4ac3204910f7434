import type { Command } from "commander";
import type { DoctorOptions, DoctorResult } from "../overview/doctor";
import type { Finding } from "../project/findings";
import { groupBy } from "../system/objects";
import { brief, count } from "../system/text";
import { explainError } from "./failure";
import { nonEmptyText, runNotifyCommand } from "./notify";
import { EXIT } from "./output";
import { bad, dim, good, type Lines, nextStep, warn } from "./render/style";
import { perform, wholeNumber } from "./verb";

type Flags = DoctorOptions & { strict?: boolean; notify?: string };

const SHOWN_IN_SUMMARY = 3;
const SHOWN_PER_KIND = 5;
const LABELS = { error: bad("Error:"), warning: warn("Warning:"), info: dim("Info:") };

export function doctor(program: Command): void {
  program
    .command("doctor")
    .description("find what is wrong with the project, and say how to fix it")
    .option("--fix", "fix what is safe to fix, such as a merge conflict in the list")
    .option("--strict", "exit 1 on a warning too")
    .option(
      "--stale-days <days>",
      "warn about a workstream (default: 7) or a board's task that is idle for longer",
      wholeNumber,
    )
    .option("--notify <command>", "run this if the exit code is not 0, and otherwise print nothing", nonEmptyText)
    .action(runDoctor);
}

async function runDoctor({ strict, notify, ...options }: Flags, verb: Command): Promise<void> {
  const faults = (findings: Finding[]): Finding[] =>
    findings.filter(({ severity, fixed }) => !fixed && (severity === "error" || (strict && severity === "warning")));
  let cwd = process.cwd();
  let found: Finding[] = [];
  try {
    await perform(
      verb,
      async (session) => {
        cwd = session.cwd;
        const result = await (await import("../overview/doctor")).doctor(session, options);
        found = faults(result.findings);
        return result;
      },
      {
        text: (result) => (notify && found.length === 0 && !process.stdout.isTTY ? [] : text(result)),
        json: ({ findings }) => ({ findings }),
        exit: () => (found.length > 0 ? EXIT.refused : EXIT.ok),
      },
    );
  } catch (error) {
    // If doctor itself fails, --notify must still run: silence would mean that all is well.
    const { message, remedy } = explainError(error);
    found = [{ kind: "unreadable", severity: "error", path: null, message, remedy }];
    throw error;
  } finally {
    if (notify && found.length > 0) await runNotifyCommand(notify, cwd, summary(found), { findings: found });
  }
}

function summary(findings: Finding[]): string {
  const first = findings.slice(0, SHOWN_IN_SUMMARY).map(({ message }) => brief(message, 200));
  return `foreman doctor found ${count(findings.length, "problem")}: ${first.join(" ")}`;
}

function remaining(findings: Finding[], severity: Finding["severity"]): number {
  return findings.filter((finding) => finding.severity === severity && !finding.fixed).length;
}

function text({ findings, nextCommand }: DoctorResult): Lines {
  const [errors, warnings] = [remaining(findings, "error"), remaining(findings, "warning")];
  const byKind = groupBy(findings, ({ kind }) => kind);
  const merged = findings.some(({ kind, fixed }) => kind === "conflict" && fixed);
  const next = merged ? "git status, then finish the merge or rebase" : nextCommand;
  return [
    [...byKind.values()].map(kindLines),
    "",
    errors + warnings > 0 ? `${count(errors, "error")} and ${count(warnings, "warning")}.` : good("All is well."),
    nextStep(errors > 0 ? "fix the errors, then foreman doctor" : next),
  ];
}

/** A remedy that several findings share is given once. */
function kindLines(findings: Finding[]): Lines {
  const shown = findings.slice(0, SHOWN_PER_KIND);
  return [
    shown.map(({ severity, message, remedy, fixed }, at) => [
      `${fixed ? good("Fixed:") : LABELS[severity]} ${brief(message, 700)}`,
      remedy !== shown[at + 1]?.remedy && `  ${brief(remedy, 1000)}`,
    ]),
    findings.length > shown.length && `  … and ${findings.length - shown.length} more (--json has all)`,
  ];
}
