import type { Project } from "../project/project";
import { Failure, unlessFailure } from "../system/errors";
import { readText } from "../system/files";
import { type Repository, tryGit } from "../system/git";
import type { Feature } from "./feature";
import { type ListFile, parseBacklog } from "./format";
import { hasLastGood } from "./formats/feature-list/last-good";
import { IMPORT_IT } from "./formats/feature-list/schema";

/** Reads the list, or says what is wrong with it and how to get a good one back. */
export function readList(project: Project): ListFile {
  const { file, name } = project.list;
  try {
    const source = readText(file, name);
    if (!source) throw new Failure("invalid", `${name} is gone from ${project.root}.`, "");
    return { ...parseBacklog(project, source.text), source };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const remedy = isConflict(error) ? "Run `foreman doctor --fix`, which merges the sides by feature." : error.remedy;
    const offer = project.format === "json" ? offerFor(project, error) : "";
    throw new Failure(error.kind, error.message, `${remedy} ${offer}`.trim(), error.code);
  }
}

function offerFor(project: Project, error: Failure): string {
  if (hasLastGood(project)) return "`foreman init --restore` brings back the last good list.";
  // `import` also reads what is not strict JSON in UTF-8, so such a file may be another tool's too.
  return isConflict(error) || error.remedy.includes(IMPORT_IT) ? "" : IMPORT_IT;
}

/** `undefined` where the list cannot be read. */
export function featuresIfReadable(project: Project): Feature[] | undefined {
  return unlessFailure(() => readList(project).features);
}

/** The features as a commit or tree has them: none where it has no list, or one that cannot be read. */
export function featuresAt(repository: Repository, tree: string, project: Project): Feature[] {
  const list = `${tree}:${project.prefix}${project.list.name}`;
  const text = tryGit(repository.top, ["cat-file", "blob", list], { about: [tree] });
  return unlessFailure(() => (text === undefined ? [] : parseBacklog(project, text).features)) ?? [];
}

export function isConflict(error: unknown): boolean {
  return error instanceof Failure && error.code === "merge-conflict";
}
