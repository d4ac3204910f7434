// Changes to what a task.md asks for. Lines that say the same as before are left as they are.

import type { Markdown, Section } from "../../system/markdown/markdown";
import { asValue, inert, inline, itemText, meansNone } from "../../system/markdown/values";
import { CRITERION_LABEL, NONE, TASK } from "./labels";
import { withSection } from "./record";
import { parseTask, type Task } from "./task";

/** The goal follows the title only where it repeated it. */
export function setTitle(task: Task, title: string): Markdown {
  const file = (task.file.value(TASK.goal) === task.title && task.file.set(TASK.goal, title)) || task.file;
  const [first] = file.outline.sections;
  const heading = `# 任务：${inline(title)}`; // "Task:"
  if (first?.level === 1) return file.splice(first.heading, heading);
  const start = first?.start ?? file.text.length;
  return file.splice({ start, end: start }, heading + file.eol.repeat(2));
}

/** Keeps the section's style: numbered fields, or a plain list. */
export function setCriteria(task: Task, criteria: readonly string[]): Markdown {
  let file = withSection(task.file, TASK.criteria);
  const section = (): Section => file.section(TASK.criteria) as Section;
  const numbered = file.fields(CRITERION_LABEL, section());
  if (numbered.length === 0 && file.list(TASK.criteria).length > 0) {
    const dropped = task.criteria.filter((text) => !criteria.includes(text));
    for (const line of file.body(section()).reverse())
      if (dropped.includes(itemText(line.text))) file = file.removeLine(line);
    const added = criteria.filter((text) => !task.criteria.includes(text));
    return file.addLines(
      section(),
      added.map((text) => `- ${inert(text)}`),
    );
  }
  // The numbers must stay in order, so all lines from the first change on are written again.
  const kept = numbered.findIndex(({ value, below }, at) => below.length > 0 || value !== criteria[at]);
  const from = kept < 0 ? numbered.length : kept;
  for (const { line, below } of numbered.slice(from).reverse())
    for (const each of [line, ...below].reverse()) file = file.removeLine(each);
  return file.addLines(section(), criteriaLines(criteria).slice(from));
}

export function setDependencies(task: Task, dependencies: readonly string[]): Markdown {
  let { file } = task;
  for (const { line, value, below } of file.fields(TASK.dependency).reverse()) {
    const lines = [line, ...below];
    const named = task.dependencies.filter((id) => lines.some(({ text }) => text.includes(id)));
    if (meansNone(value) || named.some((id) => !dependencies.includes(id)))
      file = lines.reduceRight((each, gone) => each.removeLine(gone), file);
  }
  const present = file.field(TASK.dependency) ? parseTask(task, file).dependencies : [];
  const missing = dependencies.length > 0 ? dependencies.filter((id) => !present.includes(id)) : [NONE];
  const heading = [TASK.dependency[1]] as const;
  file = withSection(file, heading);
  return file.addLines(file.section(heading) as Section, dependencyFields(missing));
}

/** "Acceptance item 1: …" */
export function criteriaLines(criteria: readonly string[]): string[] {
  return criteria.map((text, at) => `- 验收项 ${at + 1}：${asValue(text)}`);
}

export function dependencyFields(ids: readonly string[]): string[] {
  return ids.map((id) => `- ${TASK.dependency[0]}：\`${id}\``);
}
