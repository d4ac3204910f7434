import { someOf } from "../../system/text";
import type { Change } from "../change/change";
import { type CheckRun, checksOf } from "../checks";
import type { ScratchRunner } from "../replay/scratch-runner";
import { knownGreen } from "../results";
import { failedTests } from "../runners/failures";
import type { Submission } from "../submission";
import { narrowedCommand } from "../suites/narrow";
import { fileOf, ownTests } from "../suites/own-tests";
import type { Stop } from "../verdict";

/** Adds to a refusal that the check was red before the change too, so that nobody hunts for the cause in their work. */
export async function withBaseResult(
  submission: Submission,
  change: Change,
  scratchRunner: ScratchRunner,
  run: CheckRun,
  stop: Stop,
): Promise<Stop> {
  const { project, terms } = submission;
  const check = checksOf({ checks: terms.checks, criteria: [] }).find(({ name }) => name === run.result.name);
  const hasBase = !change.isEmpty && change.entries("base").length > 0;
  if (!check || !hasBase || stop.outcome !== "refused" || knownGreen(submission, change.hash("base"), check.command))
    return stop;
  const isOwn = ownTests(change);
  const named = failedTests(run.output, project.root);
  const suspects = named.filter((name) => !isOwn(name));
  if (run.result.tests && suspects.length === 0) return stop;

  const files = [...new Set(suspects.map((name) => project.prefix + (fileOf(name) ?? "")))];
  const command = narrowedCommand(check.command, files, change, project.prefix, { side: "base" }) ?? check.command;
  const base = await scratchRunner.run(
    { ...check, command, durationMs: run.result.durationMs },
    { label: "the base", entries: change.entries("base"), newCode: false },
  );
  const shared = suspects.filter((name) => base.failures.includes(name));
  if (base.state !== "red" || (named.length > 0 && shared.length === 0)) return stop;
  const reason = `It was red at the base too, in a scratch copy${shared.length > 0 ? `, where these failed already: ${someOf(shared)}` : ""}.`;
  const remedy =
    shared.length > 0
      ? "Fix them too. Or have them listed as known failures: `foreman scan --baseline`, on the code without this work."
      : "Fix that too, since a red check never passes. To commit that repair by itself, first `foreman release`, and use `foreman done --adhoc`.";
  return {
    ...stop,
    reasons: [...stop.reasons, reason],
    remedy: `${stop.remedy} This change did not cause all of it. ${remedy}`,
  };
}
