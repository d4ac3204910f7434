import fs from "node:fs";
import path from "node:path";
import type { Project } from "../project/project";
import { digest } from "../system/digest";
import { unlessMissing } from "../system/errors";
import { git, type Repository } from "../system/git";
import { slug } from "../system/text";

export const FOLDER = "feature/";
/** Ids that git takes as they are, and that differ on a file system that ignores case. */
const PLAIN = /^(?!.*\.lock$)[a-z0-9_]+([.-][a-z0-9_]+)*$/;
const ROUND = /--\d+$/;

export interface Branch {
  name: string;
  ref: string;
  /** Set for a remote-tracking branch. */
  remote: string | undefined;
}

/** A feature that is built again gets a further branch, since its last one may have been squashed. */
export function branchName({ prefix }: Project, id: string, round = 1): string {
  const name = prefix === "" && PLAIN.test(id) ? id : `${slug(prefix + id)}-${digest([prefix, id]).slice(0, 6)}`;
  return `${FOLDER}${name}${round > 1 ? `--${round}` : ""}`;
}

/** The name that a branch has in its feature's first round. */
export function firstRound(name: string): string {
  return name.replace(ROUND, "");
}

/** The branches named like a feature's, local ones first. */
export function featureBranches(project: Project): Branch[] {
  const patterns = [`refs/heads/${FOLDER}*`, `refs/remotes/*/${FOLDER}*`];
  return git(project.root, ["for-each-ref", "--format=%(refname)", ...patterns])
    .split("\n")
    .flatMap((ref) => {
      const [, remote, name] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)$/.exec(ref) ?? [];
      return name ? { name, ref, remote } : [];
    });
}

/** Answers without starting git, which `status` otherwise has no need of. */
export function hasRemote({ commonDir }: Repository): boolean {
  return /^\s*\[remote /m.test(unlessMissing(() => fs.readFileSync(path.join(commonDir, "config"), "utf8")) ?? "");
}
