import fs from "node:fs";
import path from "node:path";
import { covers } from "../../gate/change/untracked";
import { isTestSupport } from "../../gate/test-files";
import { lastGoodFile, listProjectAt, type Project, requireRepository } from "../../project/project";
import { NOT_OURS } from "../../project/scan/folder";
import { Failure } from "../../system/errors";
import { pathFrom } from "../../system/paths";
import { shellWord, someOf } from "../../system/text";
import { readWorktreeState } from "../../tasks/worktree-state";
import type { AdhocProject } from "./settings";
import type { ChangedFiles } from "./work";

/**
 * Only a project's own terms may judge its files. Changes in a project below this one must be excluded by name, or the
 * commit would hold only a part of what its subject says.
 */
export function requireNoOtherProject({ project, hasList }: AdhocProject, files: ChangedFiles): void {
  const { choices } = readWorktreeState(project);
  const isExcluded = (file: string): boolean =>
    choices.findLast((choice) => choice.path !== "" && covers(choice.path, file))?.include === false;
  const toCommit = [
    ...files.included,
    ...files.leftOut.filter((file) => file.startsWith(project.prefix) && !isExcluded(file)),
  ];
  // A branch may span several projects, and is then checked in each of them.
  const suspects = [...toCommit, ...(hasList ? [] : files.committed.filter((file) => !isExcluded(file)))];
  const folders = new Set(suspects.flatMap(foldersOf));
  const folder = [...folders].find((each) => isOtherProject(project, each));
  if (folder === undefined) return;

  const there = shellWord(pathFrom(process.cwd(), path.join(requireRepository(project).top, folder)) || ".");
  const inFolder = (file: string): boolean => covers(folder, file);
  throw new Failure(
    "refused",
    `${folder}/ is a project with its own settings, and only those may judge its files: ${someOf([...new Set(suspects.filter(inFolder))])}`,
    `Run the same command in that project: \`foreman -C ${there} …\`. For the other files: --exclude ${shellWord(folder)}`,
  );
}

/** The folders that hold a file, the nearest first, without the repository's top. */
function foldersOf(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === "." ? [] : [folder, ...foldersOf(folder)];
}

/** A list that foreman has not been used on may be a test fixture, a template, or another tool's file. */
function isOtherProject(project: Project, folder: string): boolean {
  const root = path.join(requireRepository(project).top, folder);
  if (project.prefix.startsWith(`${folder}/`) || !fs.existsSync(root)) return false;
  const other = listProjectAt(root);
  if (fs.existsSync(lastGoodFile(other, other.list))) return true;
  const has = ({ file }: { file: string }): boolean => fs.existsSync(file);
  const isSample = isTestSupport(`${folder}/`) || folder.split("/").some((name) => NOT_OURS.test(name));
  return has(other.list) && [other.config, other.capabilities].some(has) && !isSample;
}
