import type { Markdown, Section } from "../../system/markdown/markdown";
import { isWithin, labelled, type PlanFormat, unstyled } from "./unit";

const TASK = /^(?:task|任务)\s*(\d+(?:\.\d+)*[a-z]?)\b\s*[:：.—–-]?\s*/i;
const STEP = /^\*\*(?:step|步骤)\s*\d/i;

/**
 * A task is a feature, and waits for the one before. Its steps are a procedure ("run it and see it fail", "commit")
 * that no reviewer can confirm one by one, so together they make one criterion.
 */
export const superpowers: PlanFormat = {
  places: ["docs/superpowers/plans/*.md", "docs/plans/*.md"],
  recognises: ({ name, file }) =>
    tasksIn(file).length > 0 && (name.includes("plans/") || /\*\*(Step \d|Files:)/.test(file.text)),
  units: ({ name, file, rows }) =>
    tasksIn(file).map((task, at, tasks) => {
      const heading = unstyled(task.title);
      const own = rows.filter((row) => isWithin(task, row));
      const steps = (own.length > 0 ? own : file.body(task).filter(({ text }) => STEP.test(text))).map(
        ({ text }) => text,
      );
      const title = heading.replace(TASK, "") || heading;
      const outcome = `What "${title}" in ${name} describes is in place.`;
      const procedure = steps.length > 0 ? ` Only the result of its steps counts: ${unstyled(steps.join("; "))}` : "";
      return {
        id: idOf(task),
        title,
        criteria: [{ text: outcome + procedure, rows: own }],
        notes: labelled(file, /^files$/, task),
        dependsOn: tasks.slice(Math.max(at - 1, 0), at).map(idOf),
      };
    }),
};

/** A task inside another is part of it. */
function tasksIn(file: Markdown): Section[] {
  const all = file.outline.sections.filter(({ title }) => TASK.test(unstyled(title)));
  return all.filter((task) => !all.some(({ start, end }) => start < task.start && task.start < end));
}

function idOf({ title }: Section): string {
  return `task-${TASK.exec(unstyled(title))?.[1]}`;
}
