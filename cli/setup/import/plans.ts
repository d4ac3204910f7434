import fs from "node:fs";
import path from "node:path";
import { Failure } from "../../system/errors";
import { requireFewFeatures } from "../../system/limits";
import type { Markdown } from "../../system/markdown/markdown";
import { count, shellWord, someOf } from "../../system/text";
import { hasConflict } from "../../tasks/plans/conflict";
import { PLAN_FORMATS, planText, readPlan } from "../../tasks/plans/plan";
import { isTicked, rowsOf, type Unit, unstyled } from "../../tasks/plans/unit";
import type { SourceFormat } from "./formats";
import type { Item } from "./item";
import { pathsLike } from "./places";
import type { Input } from "./source";

const STARTS_AS_JSON = /^\s*(\{|\[\s*[{"]|\/[/*])/;
/** What to call a file that has no tasks. */
const DOCUMENTS: [RegExp, string][] = [
  [/(^|\/)openspec\//, "an OpenSpec document"],
  [/(^|\/)\.kiro\//, "a Kiro document"],
  [/(^|\/)specs\/\d+-/, "a spec-kit document"],
  [/(^|\/)superpowers\//, "a superpowers document"],
  [/fix_plan\.md$/, "a Ralph plan"],
  [/\.txt$/i, "a text file"],
];

/** Every kind of Markdown plan. `tasks/plans/` tells them apart. */
export const markdownPlan: SourceFormat = {
  places: PLAN_FORMATS.flatMap(({ places }) => places),
  recognises: ({ isFolder, name, text }) =>
    !isFolder &&
    !STARTS_AS_JSON.test(text()) &&
    (/\.(md|mdx|markdown|txt)$/i.test(name) || readPlan(name, text()).format !== undefined),
  isEmpty: ({ name, text }) => readPlan(name, text()).format === undefined,
  read(input) {
    const { name, read, warn } = input;
    const { file, rows, format, units } = readPlan(name, input.text());
    if (!format) throw noTasks(input);
    if (input.tag !== undefined) throw new Failure("invalid", `${name} has no tags.`, "Leave out --tag.");
    if (hasConflict(file.text))
      throw new Failure(
        "invalid",
        `${name} holds an unresolved merge conflict.`,
        "If only ticks differ, run `foreman doctor --fix`. Otherwise resolve it by hand.",
      );
    requireFewFeatures(units.length, name);
    const taken = new Set(units.flatMap(rowsOf));
    const strays = rows.filter((row) => !taken.has(row)).map(({ text }) => text);
    if (strays.length > 0)
      warn(`Not imported: ${count(strays.length, "box", "boxes")} in no task: ${someOf(strays, 3)}.`);
    if (file.outline.unclosed) warn(`A code fence or a comment in ${name} is never closed, so the rest was not read.`);
    const folder = path.dirname(input.file);
    const beside = (place: string): Markdown[] =>
      pathsLike(folder, place).map((other) => planText(read(path.join(folder, other))));
    const related = format.related?.(units, beside) ?? [];
    const title = file.outline.sections.find(({ level }) => level === 1)?.title;
    return {
      isPlan: true,
      goal: title && unstyled(title),
      items: units.map((unit, at) => itemOf(unit, prefixOf(name), related[at] ?? [])),
    };
  },
};

function itemOf(unit: Unit, prefix: string, related: readonly string[]): Item {
  const { id, title, criteria, notes = [], dependsOn = [], priority } = unit;
  return {
    unit,
    id: id && `${prefix}.${id}`,
    description: title,
    label: title,
    summary: `The plan says: ${title}`,
    acceptance: [...new Set([...criteria.map(({ text }) => text), ...related])],
    status: isTicked(unit) ? "passing" : "failing",
    dependsOn: dependsOn.map((other) => `${prefix}.${other}`),
    module: id && prefix,
    priority,
    notes,
    mapped: [],
    fields: {},
  };
}

/** Numbers start again in every plan, so ids begin with the name of its folder, or its own name without a date. */
function prefixOf(name: string): string {
  const { dir, name: stem } = path.posix.parse(name);
  const folder = /^(tasks|requirements)$/i.test(stem) ? path.posix.basename(dir).replace(/^\.+/, "") : "";
  return (folder || stem)
    .replace(/^\d{4}-\d\d-\d\d-/, "")
    .replace(/[\s.]+/g, "-")
    .slice(0, 60);
}

function noTasks({ file, name, nameOf }: Input): Failure {
  const kind = DOCUMENTS.find(([pattern]) => pattern.test(name))?.[1] ?? "a Markdown file";
  const tasks = path.join(path.dirname(file), "tasks.md");
  const other = tasks !== file && fs.existsSync(tasks) ? `Import ${nameOf(tasks)}, or have` : "Have";
  return new Failure(
    "invalid",
    `${name} is ${kind} with no check boxes or tasks.`,
    `${other} a model draft features from it: foreman plan --from ${shellWord(name)}`,
  );
}
