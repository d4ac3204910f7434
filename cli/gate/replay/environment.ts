import path from "node:path";
import type { Project } from "../../project/project";
import type { Copy } from "../change/copy";
import type { TreeEntry } from "../change/trees";

/** An editable install points at the user's tree, so the copy's own packages are put ahead of it. */
export function copyEnvironment(
  project: Project,
  { top, repository }: Copy,
  entries: readonly TreeEntry[],
): Record<string, string | undefined> {
  const inherited = process.env.PYTHONPATH?.replaceAll(repository.top, top);
  const sourceRoots = entries.flatMap(
    ({ path: file }) => /^((?:[^/]+\/){0,2}?src)\/(?:[^/]+\/)?[^/]+\.py$/.exec(file)?.[1] ?? [],
  );
  const hasPython = entries.some(({ path: file }) => file.endsWith(".py"));
  const own = [...new Set(sourceRoots), project.prefix].map((root) => path.resolve(top, root));
  return {
    PYTHONPATH: hasPython ? [inherited ?? [], own].flat().join(path.delimiter) : inherited,
    CARGO_TARGET_DIR: path.join(project.local, "cargo-target"),
  };
}
