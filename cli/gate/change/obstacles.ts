import type { Repository } from "../../system/git";
import { someOf } from "../../system/text";
import type { Stop } from "../verdict";
import type { Snapshot } from "./snapshot";

/** Refuses a working tree that a commit could not hold as the checks would see it. */
export function obstacleIn(_repository: Repository, { unmerged, nested, unreadable }: Snapshot): Stop | undefined {
  const refuse = (reason: string, remedy: string): Stop => ({
    outcome: "refused",
    step: "snapshot",
    reasons: [reason],
    remedy,
  });
  if (unmerged.length > 0) {
    return refuse(
      `Git has unresolved conflicts in: ${someOf(unmerged)}`,
      "Resolve each one, and mark it with `git add PATH`.",
    );
  }
  if (nested[0] !== undefined) {
    return refuse(
      `${nested[0]} is a git repository of its own, so its files can be neither judged nor committed.`,
      `Remove ${nested[0]}/.git to make them part of this project, or ignore the folder in .gitignore.`,
    );
  }
  if (unreadable.length > 0) {
    return refuse(
      `Git cannot add: ${someOf(unreadable)}`,
      "`git add --dry-run PATH` says why. Fix that, or leave the file out with --exclude PATH.",
    );
  }
  return undefined;
}
