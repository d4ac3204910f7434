import fs from "node:fs";
import path from "node:path";
import { PROJECTS } from "../../project/layouts/ocws";
import { Failure, unlessFailure } from "../../system/errors";
import { listFolder } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { pathFrom, realPath, staysWithin } from "../../system/paths";
import { rootOf, type TaskPlace, taskPlaceOf } from "./find";
import { isDispatch, type Mail, noticesOf } from "./notice";
import { robotsIn } from "./robots";

// A notice may point at any file or folder of its project. Such a task still gets a folder in tasks/, for its state and
// its logs, and its task.md keeps the notice's paths.

/** The fields of task.md that hold those paths. They start at the project. */
export const LINKS = { source: ["described_in"], result: ["result_in"] } as const;

/** The notice of a task whose task.md is missing, or has no state. */
export function noticeFor(place: TaskPlace): Mail | undefined {
  const root = rootOf(place);
  if (place.notice && fs.existsSync(path.join(root, place.notice.path))) return place.notice;
  return robotsIn(root)
    .flatMap((robot) => unlessFailure(() => noticesOf(root, robot)) ?? [])
    .find((notice) => isDispatch(notice) && unlessFailure(() => taskPlaceOf(root, notice))?.id === place.id);
}

export function projectFolder(place: TaskPlace): string {
  return path.join(rootOf(place), PROJECTS, place.project);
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
