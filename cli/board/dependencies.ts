import { isSecretName } from "../gate/guard/secrets";
import { type Reference, survey, type WorkFolder } from "../gate/work/folder-contents";
import { unlessFailure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { maskSecrets } from "../system/secrets";
import { dependenciesOf, isCancelled } from "./files/feature";
import { taskPlaces } from "./files/find";
import { outputPath, resultElsewhere } from "./files/result";
import { readTask, type Task } from "./files/task";
import { workFolderOf } from "./work-folder";

/** The limits for all of a task's dependencies together. Each gets an equal share. */
const MAX_FILES = 200;
const MAX_BYTES = 40 * 1024 * 1024;
/** A brief names this many files, and quotes the start of each. */
const MAX_QUOTED_FILES = 12;

/** What a task that another depends on has delivered. The files' paths start at that task's folder. */
export interface DependencyOutput {
  task: Task;
  files: Reference[];
  /** Whether the limits left files out. */
  isPartial: boolean;
}

/** The same, cut down for a brief. */
export interface DependencyBrief {
  id: string;
  description: string;
  /** The folder that has all of it, from the workspace's root. */
  output: string;
  /** `text` is `null` for a file that is not text. */
  files: { path: string; text: string | null; isCut: boolean }[];
  isPartial: boolean;
}

/** The deliverables of the finished tasks that this one names, as their reviewers saw them: no link, report or password. */
export function dependencyOutputs(root: string, task: Task): DependencyOutput[] {
  if (task.dependencies.length === 0) return [];
  const places = taskPlaces(root);
  const ids = dependenciesOf(task, places);
  const finished = places
    .flatMap((place) => (ids.includes(place.id) ? (unlessFailure(() => readTask(place)) ?? []) : []))
    .filter((each) => each.state === "done" || (each.state === "archived" && !isCancelled(each)));
  return finished.map((each) => ({ task: each, ...readOutput(workFolderOf(root, each), 1 / finished.length) }));
}

/** Quotes at most `characters` in all. */
export function dependencyBriefs(root: string, task: Task, characters = 4000): DependencyBrief[] {
  const outputs = dependencyOutputs(root, task);
  return outputs.map(({ task: each, files, isPartial }) => {
    const { id, title, folder } = each;
    const named = files.slice(0, Math.ceil(MAX_QUOTED_FILES / outputs.length));
    const isText = ({ bytes }: Reference): boolean => !bytes.includes(0);
    const share = Math.floor(characters / outputs.length / Math.max(1, named.filter(isText).length));
    const quote = (file: Reference): DependencyBrief["files"][number] => {
      // It is masked before it is cut, since half of a key would not be recognised.
      const text = isText(file) ? maskSecrets(file.bytes.toString("utf8", 0, 4 * share + 8000)).trim() : null;
      return { path: file.path, text: text?.slice(0, share) ?? null, isCut: (text?.length ?? 0) > share };
    };
    const output = resultElsewhere(root, each) ? outputPath(root, each) : `${pathFrom(root, folder)}/output/`;
    return {
      id,
      description: title,
      output,
      files: named.map(quote),
      isPartial: isPartial || named.length < files.length,
    };
  });
}

/** As lines of text. `pathOf` turns a path from the workspace's root into one that the reader can open. */
export function dependencyLines(briefs: readonly DependencyBrief[], pathOf = (path: string) => path): string[] {
  return briefs.flatMap(({ id, description, output, files, isPartial }) => [
    `${id}: ${description}`,
    `${files.length === 0 ? "Nothing to show" : isPartial ? "More files are" : "It is"} in ${pathOf(output)}`,
    ...files.flatMap(({ path, text, isCut }) => [
      `${path}${text === null ? " (not text)" : isCut ? " (only its start)" : ""}`,
      ...(text ? text.split(/\r?\n/).map((line) => `> ${line}`) : []),
    ]),
  ]);
}

function readOutput(work: WorkFolder, share: number): Omit<DependencyOutput, "task"> {
  const room = { files: Math.ceil(MAX_FILES * share), bytes: MAX_BYTES * share };
  let isPartial = false;
  const isWithheld = (name: string, bytes?: Buffer): boolean => {
    if (work.isWithheld(name, bytes) || (bytes && isSecretName(name))) return true;
    const fits = room.files > 0 && (bytes?.length ?? 0) <= room.bytes;
    isPartial ||= !fits;
    if (fits && bytes) Object.assign(room, { files: room.files - 1, bytes: room.bytes - bytes.length });
    return !fits;
  };
  const contents = new Map<string, Buffer>();
  const { files } = survey({ ...work, isWithheld }, work.output, (id, bytes) => contents.set(id, bytes));
  return {
    files: files.flatMap((file) => (file.holdsSecret ? [] : { ...file, bytes: contents.get(file.id) as Buffer })),
    isPartial,
  };
}
