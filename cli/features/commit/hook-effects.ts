import { differences } from "../../gate/change/change";
import { takeSnapshot } from "../../gate/change/snapshot";
import { writePrint } from "../../gate/change/untracked";
import { type Project, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { readWorktreeState, updateWorktreeState, type Work } from "../../tasks/worktree-state";

/**
 * Follows what hooks do to a judged tree. Call the result once they have run, with the tree or commit that they left
 * staged: it names the files that they rewrote, staged or not. What they merely leave lying around, such as a
 * linter's cache, becomes a by-product.
 */
export function watchHooks(project: Project, work: Work | undefined, tree: string): (staged?: string) => string[] {
  const repository = requireRepository(project);
  const printOf = (file: string): string => writePrint(repository.top, file);
  const before = readWorktreeState(project).byProducts.map(([file]) => [file, printOf(file)] as const);
  return (staged) => {
    const onDisk = differences(repository, tree, takeSnapshot(project, work).tree);
    const edited = onDisk.flatMap(({ letter, path }) => (letter === "A" ? [] : path));
    const rewritten = new Set([...(staged ? strayFiles(project, tree, staged) : []), ...edited]);
    const left = [
      ...onDisk.flatMap(({ path }) => (rewritten.has(path) ? [] : path)),
      ...before.flatMap(([file, print]) => (printOf(file) === print ? [] : file)),
    ].map((file): [string, string] => [file, printOf(file)]);
    if (left.length > 0)
      updateWorktreeState(project, ({ byProducts }) => ({ byProducts: [...new Map([...byProducts, ...left])] }));
    return [...rewritten];
  };
}

/** Where what was staged is not the judged tree plus state: a hook has staged something else. */
export function strayFiles(project: Project, tree: string, staged: string): string[] {
  const isState = stateFilter(project);
  return differences(requireRepository(project), tree, staged).flatMap(({ path }) => (isState(path) ? [] : path));
}
