import fs from "node:fs";
import path from "node:path";
import { Markdown } from "../../system/markdown/markdown";
import { inline, isUnset } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { RECORD, TASK, TITLE_PREFIX } from "./labels";
import { fieldOf, type Mail, priorityIn, TRAY_STATES } from "./notice";
import { descriptionAt, LINKS, pathIn, readDescription } from "./notice-task";
import { projectFolder, rootOf, type TaskPlace } from "./place";
import { setExisting, setOrAdd, withSection } from "./record";

/** The task.md that a notice stands for, with whatever the file already holds. The first move writes it. */
export function draftFrom(notice: Mail, place: TaskPlace, existing: Markdown | undefined): Markdown {
  const root = rootOf(place);
  const given = pathIn(root, place.project, notice, "task_path");
  // The task's own folder is about to get a task.md, which would then be taken for the description.
  const source = (given === place.folder && !existing && descriptionAt(given)) || given;
  const heading = readDescription(place, source)?.outline.sections[0];
  const title = heading?.level === 1 ? heading.title.replace(TITLE_PREFIX, "") : place.name;
  const at = (fs.statSync(path.join(root, notice.path), { throwIfNoEntry: false })?.mtime ?? new Date()).toISOString();
  const state = TRAY_STATES[notice.tray];
  const values: [readonly [string, ...string[]], string][] = [
    [TASK.priority, `P${priorityIn(fieldOf(notice, "priority"))}`],
    [TASK.assignee, notice.robot],
    [TASK.updated, at],
    [RECORD.startedAt, "-"],
    [RECORD.finishedAt, state === "done" || state === "failed" ? at : "-"],
    [LINKS.source, pathFrom(projectFolder(place), source) || "."],
  ];
  const start = existing ?? new Markdown(`# 任务：${inline(title)}\n`);
  // The title starts with "Task:", and this heading is "Execution record".
  const headed = start.field(TASK.state) ? start : start.append(["", "## 执行记录", "", `- ${TASK.state[0]}：\`-\``]);
  const file = values.reduceRight(
    (each, [labels, value]) => (isUnset(each.field(labels)?.value ?? "") ? setOrAdd(each, labels, value) : each),
    setExisting(headed, [[TASK.state, state]]),
  );
  return withSection(file, RECORD.changes);
}
