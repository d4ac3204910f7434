import path from "node:path";
import { TIERS, type Tier } from "../../project/tiers";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { isUnset, meansNone } from "../../system/markdown/values";
import { draftFrom } from "./draft";
import { CRITERION_LABEL, RECORD, TASK, TIER_NAMES, TITLE_PREFIX } from "./labels";
import { meansWaiting, priorityIn } from "./notice";
import { linkIn, noticeFor, readDescription } from "./notice-task";
import { SLUG_WORD, type TaskPlace } from "./place";
import { setOrAdd } from "./record";
import { requestIn } from "./request";
import { isInHand, STATES, type State } from "./rules";

/** The headings of criteria in a description that is not in OCWS's form. The Chinese one means "completion criteria". */
const FREE_CRITERIA = ["Acceptance criteria", "Acceptance", "Criteria", "Done when", "Definition of done", "完成标准"];
const DEPENDENCY = new RegExp(`(?:PRJ-\\d+(?:-${SLUG_WORD})*/)?TASK-\\d+[a-z]*(?:-${SLUG_WORD})*`, "gu");

export const ADD_CRITERIA = "Write them under 验收标准 (acceptance criteria) in its task.md.";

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

export function taskFile({ folder }: TaskPlace): string {
  return `${folder}${path.sep}task.md`;
}

export function readTask(place: TaskPlace): Task {
  const file = readMarkdown(taskFile(place), `task.md of ${place.id}`);
  const written = file?.field(TASK.state)?.value ?? "";
  const isStateless = !stateIn(written) && (isUnset(written) || meansWaiting(written));
  const notice = isStateless ? noticeFor(place) : undefined;
  if (notice) {
    const draft = parseTask(place, draftFrom(notice, place, file));
    const request = draft.criteria.length === 0 && requestIn(draft.source, notice, place);
    // task.md keeps the words, so that a later edit of the description does not change the terms.
    return request ? parseTask(place, setOrAdd(draft.file, TASK.request, request)) : draft;
  }
  if (file) return parseTask(place, file);
  throw new Failure(
    "invalid",
    `${place.id} has no task.md.`,
    "Write one from 00-system/templates/, or remove the folder.",
  );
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
    criteria: criteriaOf(file, described),
    source,
  };
}

/** Whether a task is in version 1.1 of the format or later, which has a folder, a notice and a row for each attempt. */
export function isRevisedFormat({ file }: Pick<Task, "file">): boolean {
  return Boolean(file.section(RECORD.attempts) ?? (file.field(TASK.attempt) && file.field([TASK.type[0]])));
}

/** Whether the gate would refuse the task, whatever the work. `defaultTier` is that of the settings. */
export function lacksCriteria({ criteria, tier }: Task, defaultTier: Tier | undefined): boolean {
  return criteria.length === 0 && (tier ?? defaultTier) !== "light";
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

export function nextAttempt(task: Task): string {
  return `a${Number(/\d+/.exec(attemptOf(task))?.[0] ?? 1) + 1}`;
}

function dependenciesIn(file: Markdown): string[] {
  return file.fields(TASK.dependency).flatMap(({ value, line, below }) => {
    // `[TASK-001, TASK-002]` looks like a template's placeholder.
    const isNone = value !== "" && meansNone(value) && !value.startsWith("[TASK-");
    return isNone ? [] : [line, ...below].flatMap(({ text }) => text.match(DEPENDENCY) ?? []);
  });
}

/** With no criteria, what the description asked for is the only one. */
function criteriaOf(file: Markdown, described: Markdown | undefined): string[] {
  const written = described ? firstCriteria([file, described]) : criteriaIn(file);
  const request = written.length === 0 && file.field(TASK.request)?.value;
  return request ? [`It does what was asked: ${request}`] : written;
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
