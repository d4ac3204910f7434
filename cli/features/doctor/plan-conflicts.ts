import fs from "node:fs";
import type { FixableFinding } from "../../project/findings";
import { type Project, requireRepository, withProjectLock } from "../../project/project";
import { Failure, unlessFailure } from "../../system/errors";
import { replaceFile } from "../../system/files";
import { gitBytes, tryGit } from "../../system/git";
import { shellWord } from "../../system/text";
import { locatePlan } from "../../tasks/plans/boxes";
import { hasConflict, withTicksMerged } from "../../tasks/plans/conflict";
import { linkOf } from "../../tasks/plans/link";
import type { ListState } from "./list";

const BY_HAND = "Resolve it by hand, and keep the ticks of both sides.";

/** Git takes ticks in neighbouring lines for a conflict. */
export function checkPlanConflicts({ project, features = [] }: ListState): FixableFinding[] {
  const plans = new Set(features.flatMap((feature) => linkOf(feature)?.plan ?? []));
  return [...plans].flatMap((plan): FixableFinding[] => {
    const place = locatePlan(project, plan);
    const bytes = place && fs.readFileSync(place.file);
    if (!place || !bytes || !hasConflict(bytes.toString())) return [];
    const message = `${plan} holds an unresolved merge conflict.`;
    const finding = { kind: "conflict", severity: "error", path: plan, message } as const;
    if (!withTicksMerged(bytes, undefined)) return [{ ...finding, remedy: BY_HAND }];
    const fix = (): string => withProjectLock(project, () => mergeTicks(project, plan, place));
    return [{ ...finding, remedy: "Only ticks differ. Run `foreman doctor --fix`.", fix }];
  });
}

function mergeTicks(project: Project, plan: string, { file, path }: { file: string; path: string }): string {
  const { top } = requireRepository(project);
  const ancestor = unlessFailure(() => gitBytes(top, ["cat-file", "blob", `:1:${path}`]));
  const merged = withTicksMerged(fs.readFileSync(file), ancestor);
  if (!merged) throw new Failure("refused", "It has just changed.", BY_HAND);
  replaceFile(file, merged);
  // If the markers were committed, there is no merge to finish, and the file may hold other edits.
  const isStaged =
    tryGit(top, ["ls-files", "--unmerged", "--", path]) && tryGit(top, ["add", "--", path]) !== undefined;
  return `Merged the ticks of both sides${isStaged ? " and staged the plan" : `: run \`git add ${shellWord(plan)}\``}.`;
}
