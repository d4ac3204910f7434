import fs from "node:fs";
import path from "node:path";
import { Failure } from "../../system/errors";
import { isFile, listFolder } from "../../system/files";
import { requireFewFeatures } from "../../system/limits";
import { outline } from "../../system/markdown/parse";
import { someOf } from "../../system/text";
import { backlogTask, TASK_FILE, taskUnit } from "../../tasks/plans/backlog-task";
import { linkNote } from "../../tasks/plans/link";
import { readPlan } from "../../tasks/plans/plan";
import { type Fields, normalizeKey, textOf } from "./fields";
import type { SourceFormat } from "./formats";
import { issueItem, unboxedCriteriaIn, withoutComments } from "./issue";
import type { Item } from "./item";
import type { Input } from "./source";
import { frontMatter, splitFrontMatter } from "./task-files";

/** People's names are written as `@name`, with no quotes, which is not valid YAML. They are not needed. */
const PEOPLE = /^(?:assignee|reporter):.*\n(?:[ \t-].*\n)*/gm;
const CANCELLED = ["wontfix", "won'tfix", "wontdo", "won'tdo"];

interface Task {
  id: string;
  name: string;
  head: Fields;
  body: string;
  text: string;
}

/** A folder of Backlog.md, with one Markdown file for each task; or one of those files. */
export const backlogMd: SourceFormat = {
  places: ["backlog/tasks", ".backlog/tasks"],
  recognises: ({ file, name, isFolder, text }) =>
    isFolder
      ? listFolder(tasksFolder(file)).some((each) => TASK_FILE.test(each))
      : /(^|\/)tasks\/[^/]+\.md$/i.test(name) && readPlan(name, text()).format === backlogTask,
  read(input) {
    const folder = input.isFolder ? tasksFolder(input.file) : path.dirname(input.file);
    const tasks = readTasks(folder, input);
    const ids = new Map(tasks.map(({ id }) => [numberOf(id), id]));
    const completed = new Set(listFolder(path.join(folder, "../completed")).map(numberOf));
    const items = tasks.map(({ id, name, head, body, text }) => {
      const { title, priority, labels, milestone } = head;
      const status = CANCELLED.includes(normalizeKey(textOf(head.status) ?? "")) ? "cancelled" : head.status;
      // A task in completed/ is finished, so nothing has to wait for it.
      const waits = dependenciesIn(head.dependencies).flatMap(
        (other) => ids.get(numberOf(other)) ?? (completed.has(numberOf(other)) ? [] : other),
      );
      const children = tasks.filter((other) => numberOf(textOf(other.head.parent_task_id) ?? "") === numberOf(id));
      const unit = taskUnit(readPlan(name, text));
      const item = issueItem({
        ...{ id, title, status, priority: textOf(priority) ?? "medium" },
        dependencies: waits,
        acceptance_criteria: [...unit.criteria.map((criterion) => criterion.text), ...unboxedCriteriaIn(body)],
        ...{ labels, milestone, description: descriptionOf(body) },
      });
      // Sub-tasks come before their parent, unless they say that they wait for it.
      const first = children.filter(
        (child) => !dependenciesIn(child.head.dependencies).map(numberOf).includes(numberOf(id)),
      );
      if (item.status !== "passing") item.dependsOn.push(...first.map((child) => child.id));
      // The link to the file lets `done` tick its boxes, and a later import take up its changes.
      const linked = { ...unit, title: item.description };
      return { ...item, unit: linked, plan: name, notes: [linkNote(name, linked, item.acceptance), ...item.notes] };
    });
    return { name: input.nameOf(folder), items: input.isFolder ? items : withDependencies(input.name, items) };
  },
};

/** The task in one file, and all that it waits for. */
function withDependencies(file: string, items: readonly Item[]): Item[] {
  const wanted = new Set(items.filter(({ plan }) => plan === file));
  for (const { dependsOn } of wanted)
    for (const item of items) if (item.id !== undefined && dependsOn.includes(item.id)) wanted.add(item);
  return items.filter((item) => wanted.has(item));
}

function tasksFolder(folder: string): string {
  return fs.existsSync(path.join(folder, "tasks")) ? path.join(folder, "tasks") : folder;
}

/** In the order of the board: by `ordinal`, and then by number. completed/, archive/ and drafts/ are not read. */
function readTasks(folder: string, { read, nameOf, warn }: Input): Task[] {
  const files = listFolder(folder)
    .filter((name) => /\.md$/i.test(name) && !/^readme\.md$/i.test(name))
    .map((name) => path.join(folder, name))
    .filter(isFile);
  requireFewFeatures(files.length, nameOf(folder));
  const strays: string[] = [];
  const tasks = files.flatMap((file) => {
    const name = nameOf(file);
    const text = read(file);
    const { head: yaml, body } = splitFrontMatter(text.trimStart(), name);
    // Every value is read as text, so that the id 1.10 does not become 1.1.
    const head = frontMatter(yaml.replace(PEOPLE, ""), name, "failsafe");
    const id = textOf(head.id);
    if (id === undefined) strays.push(path.basename(file));
    return id === undefined ? [] : { id, name, head, body, text };
  });
  const lack = "no front matter with an id";
  if (tasks.length === 0) {
    const remedy = "Import one file as a checklist, or make features of it with `foreman plan --from <file>`.";
    throw new Failure("invalid", `The files in ${nameOf(folder)} have ${lack}.`, remedy);
  }
  if (strays.length > 0) warn(`Not imported, with ${lack}: ${someOf(strays)}.`);
  const place = ({ head }: Task): number => Number(textOf(head.ordinal) ?? Number.MAX_VALUE);
  return tasks.sort(
    (a, b) => place(a) - place(b) || numberOf(a.id).localeCompare(numberOf(b.id), "en", { numeric: true }),
  );
}

/** A project can change the prefix of its ids, or pad their numbers, and older references stay as they were. */
function numberOf(id: string): string {
  return /^(?:\p{L}+-)?(\d+(?:\.\d+)*)/u.exec(id)?.[1]?.replace(/\b0+(?=\d)/g, "") ?? id;
}

function dependenciesIn(value: unknown): string[] {
  return [value].flat().flatMap((each) => textOf(each)?.split(/(?<=\d)[\s,]+(?=[\w-]*\d)/) ?? []);
}

function descriptionOf(body: string): string {
  const marked = /<!-- SECTION:DESCRIPTION:BEGIN -->(.*?)(?:<!-- SECTION:DESCRIPTION:END -->|$)/s.exec(body)?.[1];
  const section = outline(body).sections.find(({ key }) => key === "description");
  return withoutComments(marked ?? (section ? body.slice(section.heading.end, section.end) : ""));
}
