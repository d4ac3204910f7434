import fs from "node:fs";
import path from "node:path";
import type { Project } from "../project/project";
import { digest } from "../system/digest";
import { unlessMissing } from "../system/errors";
import { git, type Repository } from "../system/git";
import { slug } from "../system/text";

export const BRANCH_PREFIX = "feature/";
/** Ids that can be used in a branch's name unchanged. Lower case only, since some file systems ignore case. */
const PLAIN = /^(?!.*\.lock$)[a-z0-9_]+([.-][a-z0-9_]+)*$/;
const ROUND = /--\d+$/;

export interface Branch {
  name: string;
  ref: string;
  /** Set for a remote-tracking branch. */
  remote: string | undefined;
}

/** A feature that is built again gets a new branch (`--2`, `--3`), since the last one may have been squash-merged. */
export function branchName({ prefix }: Project, id: string, round = 1): string {
  const name = prefix === "" && PLAIN.test(id) ? id : `${slug(prefix + id)}-${digest([prefix, id]).slice(0, 6)}`;
  return `${BRANCH_PREFIX}${name}${round > 1 ? `--${round}` : ""}`;
}

/** A branch's name without its `--2`, `--3` and so on. */
export function withoutRoundSuffix(name: string): string {
  return name.replace(ROUND, "");
}

/** The branches named like a feature's, local ones first. */
export function featureBranches(project: Project): Branch[] {
  const patterns = [`refs/heads/${BRANCH_PREFIX}*`, `refs/remotes/*/${BRANCH_PREFIX}*`];
  return git(project.root, ["for-each-ref", "--format=%(refname)", ...patterns])
    .split("\n")
    .flatMap((ref) => {
      const [, remote, name] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)$/.exec(ref) ?? [];
      return name ? { name, ref, remote } : [];
    });
}

/** Reads git's config file directly, so that `status` does not have to start git. */
export function hasRemote({ commonDir }: Repository): boolean {
  return /^\s*\[remote /m.test(unlessMissing(() => fs.readFileSync(path.join(commonDir, "config"), "utf8")) ?? "");
}
