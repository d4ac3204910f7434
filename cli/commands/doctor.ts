import type { Command } from "commander";
import type { DoctorOptions, DoctorResult } from "../operations/doctor/doctor";
import type { Finding } from "../operations/doctor/examination";
import { count } from "../system/text";
import { EXIT } from "./exit";
import { bad, brief, dim, good, type Lines, nextStep, warn } from "./render/style";
import { perform, wholeNumber } from "./verb";

const SHOWN_OF_A_KIND = 5;
const LABELS = { error: bad("Error:"), warning: warn("Warning:"), info: dim("Info:") };

export function doctor(program: Command): void {
  program
    .command("doctor")
    .description("find what is wrong with the project, and say how to mend it")
    .option("--fix", "mend what is safe to mend, such as a merge conflict in the list")
    .option("--strict", "exit 1 on a warning too")
    .option(
      "--stale-days <days>",
      "warn of a workstream (default: 7) or a board's task that is idle for longer",
      wholeNumber,
    )
    .action((options: DoctorOptions & { strict?: boolean }, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/doctor/doctor")).doctor(caller, options), {
        text,
        json: ({ findings }) => ({ findings }),
        exit: ({ findings }) =>
          remaining(findings, "error") || (options.strict && remaining(findings, "warning")) ? EXIT.refused : EXIT.ok,
      }),
    );
}

function remaining(findings: Finding[], severity: Finding["severity"]): number {
  return findings.filter((finding) => finding.severity === severity && !finding.fixed).length;
}

function text({ findings, onward }: DoctorResult): Lines {
  const [errors, warnings] = [remaining(findings, "error"), remaining(findings, "warning")];
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const merged = findings.some(({ kind, fixed }) => kind === "conflict" && fixed);
  const next = merged ? "git status, then finish the merge or rebase" : onward;
  return [
    kinds.map((kind) => kindLines(findings.filter((finding) => finding.kind === kind))),
    "",
    errors + warnings > 0 ? `${count(errors, "error")} and ${count(warnings, "warning")}.` : good("All is well."),
    nextStep(errors > 0 ? "mend the errors, then foreman doctor" : next),
  ];
}

/** A remedy that several findings share is given once. */
function kindLines(findings: Finding[]): Lines {
  const shown = findings.slice(0, SHOWN_OF_A_KIND);
  return [
    shown.map(({ severity, message, remedy, fixed }, at) => [
      `${fixed ? good("Fixed:") : LABELS[severity]} ${brief(message, 700)}`,
      remedy !== shown[at + 1]?.remedy && `  ${brief(remedy, 1000)}`,
    ]),
    findings.length > shown.length && `  … and ${findings.length - shown.length} more (--json has all)`,
  ];
}
