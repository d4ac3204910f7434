import path from "node:path";
import { activation, confineUv, importPaths, type Variables, venvFor } from "../../project/environment";
import { layerVenv } from "../../project/environment/layer";
import { relocator } from "../../project/environment/trees";
import type { Project } from "../../project/project";
import { isInside } from "../../system/paths";
import type { Copy } from "../change/copy";
import type { TreeEntry } from "../change/trees";

/** An editable install points at the user's tree, so the copy's own packages are put ahead of it. */
export function copyEnvironment(project: Project, copy: Copy, entries: readonly TreeEntry[]): Variables {
  const { top, repository } = copy;
  const paths = importPaths(relocator(repository, top));
  const sourceRoots = entries.flatMap(
    ({ path: file }) => /^((?:[^/]+\/){0,2}?src)\/(?:[^/]+\/)?[^/]+\.py$/.exec(file)?.[1] ?? [],
  );
  const hasPython = entries.some(({ path: file }) => file.endsWith(".py"));
  const own = [...new Set(sourceRoots), project.prefix].map((root) => path.resolve(top, root));
  return {
    ...copyVenv(project, copy),
    ...paths,
    ...(hasPython && { PYTHONPATH: [paths.PYTHONPATH ?? [], own].flat().join(path.delimiter) }),
    CARGO_TARGET_DIR: path.join(project.local, "cargo-target"),
  };
}

function copyVenv(project: Project, { top, repository, scratch }: Copy): Variables {
  const venv = venvFor(project.root);
  if (!venv) return {};
  const inTree = isInside(venv, repository.top) && !isInside(venv, repository.gitDir);
  const layer = inTree ? path.join(top, path.relative(repository.top, venv)) : path.join(scratch, "venv");
  layerVenv(venv, layer, relocator(repository, top));
  return { ...activation(layer), ...confineUv(layer) };
}
