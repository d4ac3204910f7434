import fs from "node:fs";
import path from "node:path";
import { isNameFor, PROJECTS, robotsIn } from "../../project/layouts/ocws";
import { Failure, unlessFailure } from "../../system/errors";
import { listFolder } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { pathFrom, realPath, staysWithin } from "../../system/paths";
import { fieldOf, isDispatch, type Mail, missingFields, NOTICE_PATHS, noticesOf, REBUILD } from "./notice";
import { nameFor, projectFolder, projectsIn, rootOf, type TaskPlace, taskFolders } from "./place";

// A notice may point at any file or folder of its project. Such a task still gets a folder in tasks/, for its state and
// its logs, and its task.md keeps the notice's paths.

/** The fields of task.md that hold those paths. They start at the project. */
export const LINKS = { source: ["described_in"], result: ["result_in"] } as const;

/** A notice that leads to no task. `finding` is what `doctor` calls the fault. */
export class BadNotice extends Failure {
  constructor(
    message: string,
    remedy: string,
    readonly finding: string,
  ) {
    super("refused", message, remedy);
  }
}

/** The task that a notice points to. Refuses a notice that is incomplete, or whose paths and ids disagree. */
export function taskPlaceOf(root: string, notice: Mail, projects = projectsIn(root)): TaskPlace {
  const refuse = (fault: string, finding = "notice-mismatch", remedy = `Correct it. ${REBUILD}`): Failure =>
    new BadNotice(`${notice.path} ${fault}.`, remedy, finding);
  const requireWithin = (what: string, stays: (key: string) => boolean): void => {
    const escaping = NOTICE_PATHS.filter((key) => !stays(key));
    if (escaping.length > 0) throw refuse(`leads out of ${what}, in ${escaping.join(" and ")}`, "outside-path");
  };
  const real = realPath(root);
  requireWithin("the workspace", (key) => staysWithin(real, fieldOf(notice, key) ?? "."));
  const missing = missingFields(notice);
  if (missing.length > 0) throw refuse(`lacks ${missing.join(", ")}`, "incomplete-notice");
  const project = projectOf(notice, projects);
  if (!project) throw refuse(`is for ${notice.taskId}, and there is no such project`, "orphan-notice", "Correct it.");
  const home = path.join(root, PROJECTS, project);
  const realHome = realPath(home);
  requireWithin("its project", (key) => staysWithin(realHome, pathIn(root, project, notice, key)));

  const given = fieldOf(notice, "task_id") ?? "";
  const source = pathIn(root, project, notice, "task_path");
  const [, subfolder, own] = /^(tasks|archive)\/(TASK-[^/]+)(?<!\.md)(\/task\.md)?$/.exec(pathFrom(home, source)) ?? [];
  if (subfolder && own) {
    if (isNameFor(nameFor(given), own) || !given.startsWith("TASK-"))
      return { id: `${project}/${own}`, project, name: own, folder: path.join(home, subfolder, own) };
    throw refuse(`has a task_path that is not ${notice.taskId}'s`);
  }
  if (/^infra\.md$/i.test(path.basename(realPath(source))))
    throw refuse("has infra.md, which holds passwords, as its task_path");
  const name = nameFor(given);
  const known = taskFolders(root, [project]).find((place) => isNameFor(name, place.name));
  if (known) return known;
  if (!fs.existsSync(source))
    throw refuse("has a task_path that does not exist", "orphan-notice", "Correct it, or write that file.");
  return { id: `${project}/${name}`, project, name, folder: path.join(home, "tasks", name), notice };
}

/** Where one of a notice's paths leads. It starts at the workspace if it names a top folder, or else at the project. */
export function pathIn(root: string, project: string, notice: Mail, key: string): string {
  const given = path.posix.normalize((fieldOf(notice, key) ?? ".").replaceAll("\\", "/"));
  if (/^\d\d-(system|projects|robots)\//.test(given)) return path.resolve(root, given);
  return path.resolve(root, PROJECTS, /^PRJ-[^/]*\//.test(given) ? "" : project, given);
}

function projectOf(notice: Mail, projects: readonly string[]): string | undefined {
  const byPath = path.basename(fieldOf(notice, "project_path") ?? "");
  const byId = projects.filter((name) => isNameFor(fieldOf(notice, "project_id") ?? "", name));
  return byId.length === 1 ? byId[0] : projects.find((name) => name === byPath);
}

/** The notice of a task whose task.md is missing, or has no state. */
export function noticeFor(place: TaskPlace): Mail | undefined {
  const root = rootOf(place);
  if (place.notice && fs.existsSync(path.join(root, place.notice.path))) return place.notice;
  return robotsIn(root)
    .flatMap((robot) => unlessFailure(() => noticesOf(root, robot)) ?? [])
    .find((notice) => isDispatch(notice) && unlessFailure(() => taskPlaceOf(root, notice))?.id === place.id);
}

/** The absolute path in one of `LINKS`, if task.md has it. */
export function linkIn(place: TaskPlace, file: Markdown, link: keyof typeof LINKS): string | undefined {
  const given = file.field(LINKS[link])?.value;
  if (!given) return undefined;
  const home = projectFolder(place);
  if (staysWithin(realPath(home), given)) return path.resolve(home, given);
  const message = `${LINKS[link][0]} of ${place.id} leads out of its project.`;
  throw new Failure("refused", message, "Correct it in the task's task.md.");
}

/** The Markdown file that a task_path means: itself, or in a folder its task.md, README.md or only Markdown file. */
export function descriptionAt(source: string): string | undefined {
  const stats = fs.lstatSync(source, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && /\.(md|markdown|txt)$/i.test(source) ? source : undefined;
  const names = listFolder(source).filter((name) => /\.md$/i.test(name) && !/^infra\.md$/i.test(name));
  const name =
    [/^task\.md$/i, /^(readme|brief)\.md$/i].flatMap((usual) => names.filter((each) => usual.test(each)))[0] ??
    (names.length === 1 ? names[0] : undefined);
  return name && staysWithin(realPath(source), name) ? path.join(source, name) : undefined;
}

export function readDescription(place: TaskPlace, source: string | undefined): Markdown | undefined {
  const file = source && descriptionAt(source);
  return file ? readMarkdown(file, pathFrom(rootOf(place), file)) : undefined;
}
