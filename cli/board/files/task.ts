import fs from "node:fs";
import path from "node:path";
import { TIERS, type Tier } from "../../project/tiers";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { asValue, inert, inline, isUnset, meansNone } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { fieldOf, type Mail, meansWaiting, priorityIn, TRAY_STATES } from "./notice";
import { LINKS, linkIn, noticeFor, pathIn, readDescription } from "./notice-task";
import { projectFolder, rootOf, SLUG_WORD, type TaskPlace } from "./place";
import { type Actor, isInHand, STATES, type State } from "./rules";

/** The labels in task.md, which OCWS defines in Chinese. Foreman writes the first of each list, and reads all. */
export const TASK = {
  state: ["当前状态", "status"], // "current state"
  priority: ["优先级", "priority"],
  assignee: ["责任机器人", "assignee"], // "responsible robot"
  updated: ["最近更新时间"], // "last updated"
  attempt: ["执行批次"], // "execution attempt"
  type: ["分配类型", "任务类型"], // "assignment type", "task type"
  tier: ["任务等级", "任务级别", "tier"], // "task grade", "task level"
  closure: ["closure_reason"],
  blocked: ["block_reason"],
  dependency: ["依赖任务 ID", "依赖", "depends_on"], // "depends on task ID", "depends on"
  goal: ["任务目标"], // "task goal"
  criteria: ["验收标准"], // "acceptance criteria"
} as const;

/** "Light task", "standard task" and "critical task". */
export const TIER_NAMES: Record<Tier, string> = { light: "轻任务", standard: "标准任务", critical: "关键任务" };

/** "Task:", in Chinese or English. */
const TITLE_PREFIX = /^(任务|Task)\s*[:：]\s*/;
/** "Acceptance item 1", "Acceptance item 2" and so on. */
export const CRITERION_LABEL = /^验收项\d*$/;
/** The headings of criteria in a description that is not in OCWS's form. The Chinese one means "completion criteria". */
const FREE_CRITERIA = ["Acceptance criteria", "Acceptance", "Criteria", "Done when", "Definition of done", "完成标准"];
const DEPENDENCY = new RegExp(`(?:PRJ-\\d+(?:-${SLUG_WORD})*/)?TASK-\\d+[a-z]*(?:-${SLUG_WORD})*`, "gu");

/** The labels and headings of task.md that moves write to. Each key translates its label. */
export const RECORD = {
  assignedTo: ["分配给"],
  assignedAt: ["分配时间"],
  startedAt: ["开始时间"],
  finishedAt: ["完成时间"],
  conclusion: ["当前结论"],
  attempts: ["执行批次记录"],
  changes: ["变更记录"],
} as const;

/** What a task.md says. */
export interface Task extends TaskPlace {
  file: Markdown;
  title: string;
  state: State;
  /** 0 to 3, and 0 goes first. */
  priority: number;
  assignee: string | undefined;
  /** Such as `a1`. The oldest version of the format has none. */
  attempt: string | undefined;
  type: string | undefined;
  tier: Tier | undefined;
  closure: string | undefined;
  /** Why it waits for the owner. A task that an executor has, or an archived one, is never blocked. */
  blocked: string | undefined;
  /** When it last changed, as written. */
  updated: string | undefined;
  /** As written: a task of the same project, unless it names another. */
  dependencies: string[];
  criteria: string[];
  /** The file or folder that describes it, if it began as a notice. An absolute path. */
  source: string | undefined;
}

export type Values = [labels: readonly string[], value: string][];

export function taskFile({ folder }: TaskPlace): string {
  return `${folder}${path.sep}task.md`;
}

export function readTask(place: TaskPlace): Task {
  const file = readMarkdown(taskFile(place), `task.md of ${place.id}`);
  const written = file?.field(TASK.state)?.value ?? "";
  const isStateless = !stateIn(written) && (isUnset(written) || meansWaiting(written));
  const notice = isStateless ? noticeFor(place) : undefined;
  if (notice) return parseTask(place, draftFrom(notice, place, file));
  if (file) return parseTask(place, file);
  throw new Failure(
    "invalid",
    `${place.id} has no task.md.`,
    "Write one from 00-system/templates/, or remove the folder.",
  );
}

/** The task.md that a notice stands for, with whatever the file already holds. The first move writes it. */
function draftFrom(notice: Mail, place: TaskPlace, existing: Markdown | undefined): Markdown {
  const root = rootOf(place);
  const source = pathIn(root, place.project, notice, "task_path");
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
  return file.section(RECORD.changes) ? file : file.append(["", `## ${RECORD.changes[0]}`]);
}

export function stateIn(text = ""): State | undefined {
  return STATES.find((each) => each === text.toLowerCase());
}

export function parseTask(place: TaskPlace, file: Markdown): Task {
  const source = linkIn(place, file, "source");
  const described = readDescription(place, source);
  const value = (labels: readonly string[]): string | undefined => {
    const text = (file.field(labels) ?? described?.field(labels))?.value;
    return text === undefined || isUnset(text) ? undefined : text;
  };
  const written = value(TASK.state);
  const state = stateIn(written);
  if (!state) {
    const message = `${place.id} has ${written ? `the unknown state "${written}"` : "no state"}.`;
    throw new Failure(
      "invalid",
      message,
      `Set ${TASK.state[0]} in its task.md to one of ${STATES.join(", ")}.`,
      "illegal-state",
    );
  }
  const tier = value(TASK.tier);
  const heading = file.outline.sections[0]?.level === 1 ? file.outline.sections[0].title : "";
  // A spread would make this several times slower, and a board reads thousands.
  const { id, project, name, folder } = place;
  return {
    id,
    project,
    name,
    folder,
    file,
    title:
      heading
        .replace(TITLE_PREFIX, "")
        .replace(place.name, "")
        .replace(/^\s*[:：—–-]\s*/, "")
        .trim() ||
      (file.list(TASK.goal)[0] ?? place.name),
    state,
    priority: priorityIn(value(TASK.priority)),
    assignee: [value(TASK.assignee)].find((robot) => robot && !meansNone(robot)),
    attempt: value(TASK.attempt),
    type: value(TASK.type),
    tier: TIERS.find((each) => tier === each || tier === TIER_NAMES[each]),
    closure: value(TASK.closure),
    blocked: state === "archived" || isInHand({ state }) ? undefined : value(TASK.blocked),
    updated: file.value(TASK.updated),
    dependencies: dependenciesIn(described && !file.field(TASK.dependency) ? described : file),
    criteria: described ? firstCriteria([file, described]) : criteriaIn(file),
    source,
  };
}

/** Whether a task is in version 1.1 of the format or later, which has a folder, a notice and a row for each attempt. */
export function isRevisedFormat({ file }: Pick<Task, "file">): boolean {
  return Boolean(file.section(RECORD.attempts) ?? (file.field(TASK.attempt) && file.field([TASK.type[0]])));
}

export function attemptOf(task: Task): string {
  return task.attempt ?? "a1";
}

/** Where this attempt's files go in `output`, `workspace` or `logs`, from the task's folder. */
export function attemptFolder(task: Task, name: string): string {
  return isRevisedFormat(task) ? `${name}/att-${attemptOf(task).replace(/\W/g, "")}/` : `${name}/`;
}

/** What follows `NOTICE-` or an event's type in a file's name. */
export function mailStem(task: Task): string {
  return isRevisedFormat(task) ? `${task.project}-${task.name}-${attemptOf(task).replace(/\W/g, "")}` : task.name;
}

export function nameOf(actor: Actor): string {
  return actor.name ?? "owner";
}

/** Sets only the fields that the file already has. */
export function setExisting(file: Markdown, values: Values): Markdown {
  return values.reduce((edited, [labels, value]) => {
    const field = edited.field(labels);
    return field && field.value !== value ? edited.setField(field, value) : edited;
  }, file);
}

/** Sets a required field, adding it below the state if it is missing. */
export function setOrAdd(file: Markdown, labels: readonly [string, ...string[]], value: string): Markdown {
  const state = file.field(TASK.state);
  return state && !file.field(labels) ? file.addField(state, labels[0], value) : setExisting(file, [[labels, value]]);
}

export function setConclusion(file: Markdown, text: string): Markdown {
  return file.set(RECORD.conclusion, text) ?? file.append(["", `## ${RECORD.conclusion[0]}`, "", inert(text)]);
}

/** Adds a dated line to the task's history, if it has one. */
export function logChange(file: Markdown, at: string, actor: Actor, text: string): Markdown {
  const section = file.section(RECORD.changes);
  return section ? file.addLines(section, [`- ${at.slice(0, 10)} ${nameOf(actor)}: ${inline(text)}`]) : file;
}

/** The same for a line that must not be lost, such as the reason for an exception. It starts a history if needed. */
export function logAlways(file: Markdown, at: string, actor: Actor, text: string): Markdown {
  return logChange(file.section(RECORD.changes) ? file : file.append(["", `## ${RECORD.changes[0]}`]), at, actor, text);
}

export function nextAttempt(task: Task): string {
  return `a${Number(/\d+/.exec(attemptOf(task))?.[0] ?? 1) + 1}`;
}

/** Adds a row to the table of attempts, if the task has one. Rows are never changed. */
export function logAttempt(file: Markdown, task: Task, at: string, result: string): Markdown {
  const section = file.section(RECORD.attempts);
  if (!section) return file;
  const started = file.field(RECORD.startedAt)?.value ?? "-";
  const cells = [attemptOf(task), task.assignee, started, at, result, attemptFolder(task, "output")];
  const last = file.body(section).findLast(({ text }) => text.trimStart().startsWith("|"));
  const row = [`| ${cells.join(" | ")} |`];
  return last ? file.insertAfter(last, row) : file.addLines(section, row);
}

/** A new notice or event: a title, and sections of fields. Those with no value are left out. */
export function mailText(title: string, sections: Record<string, Record<string, string | undefined>>): string {
  const blocks = Object.entries(sections).flatMap(([heading, fields]) => {
    const lines = Object.entries(fields).flatMap(([key, value]) =>
      value === undefined ? [] : `- ${key}: ${asValue(value, { wrapping: "", inFrontMatter: false })}`,
    );
    return lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [];
  });
  return `${[`# ${title}`, ...blocks].join("\n\n")}\n`;
}

function dependenciesIn(file: Markdown): string[] {
  return file.fields(TASK.dependency).flatMap(({ value, line, below }) => {
    // `[TASK-001, TASK-002]` looks like a template's placeholder.
    const isNone = value !== "" && meansNone(value) && !value.startsWith("[TASK-");
    return isNone ? [] : [line, ...below].flatMap(({ text }) => text.match(DEPENDENCY) ?? []);
  });
}

function firstCriteria(files: readonly Markdown[]): string[] {
  return files.flatMap((file) => [criteriaIn(file), file.list(FREE_CRITERIA)]).find(({ length }) => length > 0) ?? [];
}

/** Numbered fields, or a plain list. */
function criteriaIn(file: Markdown): string[] {
  const section = file.section(TASK.criteria);
  const numbered = section ? file.fields(CRITERION_LABEL, section) : [];
  const texts = numbered.map(({ value, below }) => [value, ...below.map(({ text }) => text.trim())].join(" ").trim());
  return numbered.length > 0 ? texts.filter((text) => !isUnset(text)) : file.list(TASK.criteria);
}
