import { TIERS, type Tier } from "../project/tiers";
import type { Finding } from "../tasks/receipt";
import { readWorktreeState } from "../tasks/worktree-state";
import type { Change } from "./change/change";
import type { Submission } from "./submission";

/** A change that holds what another feature left unfinished is judged at the stricter tier of the two. */
export function judgedTier(
  { project, feature, terms }: Submission,
  change: Change,
): { tier: Tier; notices: Finding[] } {
  const changed = new Set(change.files.flatMap(({ path, before }) => [path, before?.path]));
  const taken = (feature ? readWorktreeState(project).left : []).flatMap(({ key, id, tier, files }) => {
    const path = files.find((file) => changed.has(file));
    return path !== undefined && key !== project.prefix + feature?.id ? { id, tier, path } : [];
  });
  const tier = TIERS.findLast((each) => each === terms.tier || taken.some((left) => left.tier === each)) ?? terms.tier;
  const notices = taken.map(({ id, path }): Finding => {
    const message = `unfinished work on "${id}" is part of this change, which is judged at the ${tier} tier`;
    return { kind: "left-work", severity: "notice", path, message };
  });
  return { tier, notices };
}
