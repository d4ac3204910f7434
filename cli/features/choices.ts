import fs from "node:fs";
import path from "node:path";
import { covers } from "../gate/change/untracked";
import { type Project, requireRepository } from "../project/project";
import { Failure } from "../system/errors";
import { tryGit } from "../system/git";
import { pathFrom } from "../system/paths";
import { updateWorktreeState, type WorktreeState } from "../tasks/worktree-state";

/** The user's answers on which files belong in the commit. */
export interface Choices {
  include?: string[];
  exclude?: string[];
}

export function recordChoices(project: Project, cwd: string, given: Choices): void {
  const choices = choicesFrom(project, cwd, given);
  // Excluding a folder may not cover a new file in it, so an earlier exclusion of that file stays.
  const isReplaced = (old: WorktreeState["choices"][number]): boolean =>
    choices.some(({ path, include }) => (include || old.include ? covers(path, old.path) : path === old.path));
  updateWorktreeState(project, (known) => ({
    choices: [...known.choices.filter((old) => !isReplaced(old)), ...choices],
  }));
}

/** `--include` and `--exclude`, from the repository's top. The narrower path is put last, where it wins. */
function choicesFrom(project: Project, cwd: string, { include = [], exclude = [] }: Choices): WorktreeState["choices"] {
  const { top } = requireRepository(project);
  // A file may have been deleted, or have a name that is not UTF-8 and so cannot be looked up.
  const isKnown = (file: string): boolean =>
    fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined ||
    file.includes("\ufffd") ||
    tryGit(top, ["cat-file", "-e", `HEAD:${pathFrom(top, file)}`]) !== undefined;
  const fromTop = (given: string): string => {
    const file = [cwd, top].map((folder) => path.resolve(folder, given)).find(isKnown);
    const relative = file && pathFrom(top, file);
    if (relative !== undefined && !/^\.\.(\/|$)/.test(relative)) return relative;
    throw new Failure("invalid", `There is no ${given} in this repository.`, "Give a path that the refusal named.");
  };
  const choices = [
    ...include.map((given) => ({ path: fromTop(given), include: true, current: true })),
    ...exclude.map((given) => ({ path: fromTop(given), include: false, current: true })),
  ];
  return choices.sort((a, b) => a.path.length - b.path.length);
}
