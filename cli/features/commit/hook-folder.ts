import fs from "node:fs";
import path from "node:path";
import { type Project, requireRepository } from "../../project/project";
import { findProgram } from "../../system/environment";
import { Failure } from "../../system/errors";
import { git, gitList, tryGit } from "../../system/git";

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg"] as const;
export type Hook = (typeof COMMIT_HOOKS)[number];

/** The hooks that git would run before a commit, each with its file. A missing folder is supplied where it can be. */
export function commitHooks(project: Project): Map<Hook, string> {
  const repository = requireRepository(project);
  const folder = path.resolve(repository.top, git(repository.top, ["rev-parse", "--git-path", "hooks"]));
  if (!fs.existsSync(folder)) supplyFromMainTree(project, folder);
  const present = COMMIT_HOOKS.filter((name) => findProgram(`./${name}`, folder));
  return new Map(present.map((name) => [name, path.join(folder, name)]));
}

/** Where core.hooksPath names a folder that is not there, git commits with no hooks and says nothing. */
export function requireHookFolder(project: Project): void {
  const repository = requireRepository(project);
  const named = tryGit(repository.top, ["config", "--type=path", "core.hooksPath"]);
  if (!named) return;
  const folder = path.resolve(repository.top, named);
  if (fs.existsSync(folder) || supplyFromMainTree(project, folder)) return;
  throw new Failure(
    "unavailable",
    `core.hooksPath names ${named}, which is missing in ${repository.top}, so git would skip the hooks.`,
    "Install them there (for husky: `npx husky`). If the project no longer has any: `git config --unset core.hooksPath`.",
  );
}

/** Copies a generated folder, such as husky's, into a linked worktree. One that git would see is a branch's own. */
function supplyFromMainTree(project: Project, folder: string): boolean {
  const { top, gitDir, commonDir } = requireRepository(project);
  const name = path.relative(top, folder);
  if (gitDir === commonDir || path.basename(commonDir) !== ".git" || name.startsWith("..")) return false;
  const source = path.join(path.dirname(commonDir), name);
  if (!fs.statSync(source, { throwIfNoEntry: false })?.isDirectory()) return false;
  const made = fs.mkdirSync(folder, { recursive: true });
  fs.cpSync(source, folder, { recursive: true, dereference: true });
  if (gitList(top, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", name]).length === 0)
    return true;
  fs.rmSync(made ?? folder, { recursive: true });
  return false;
}
