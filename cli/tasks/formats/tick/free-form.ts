import type { Markdown } from "../../../system/markdown/markdown";
import { plainFields } from "./fields";
import { type Entry, stateOf, type Task } from "./task";

const SUFFIX = /(?:✅|🔲|🔄|⏸|🔍)\ufe0f? *(?:COMPLETED?|DONE|TODO|IN PROGRESS|BLOCKED|(?:IN )?REVIEW)$/iu;
const OWN_FIELDS = /^(status|priority|owner|claimed by|depends on|blocks|tags|due)$/;

/** `## TASK-001: Title`, then bold fields and prose. A state at the heading's end overrides the field. */
export function freeFormTask(board: Markdown, entry: Entry): Task {
  const fields = plainFields(board, entry);
  const taken = new Set(board.fields(OWN_FIELDS, entry).flatMap(({ line, below }) => [line, ...below]));
  const prose = board.body(entry).flatMap((line) => (taken.has(line) ? [] : line.text.replace(/^> ?/, "")));
  const task: Task = { dialect: "free-form", title: entry.caption, description: prose.join("\n"), ...fields };

  const suffix = SUFFIX.exec(entry.caption);
  if (!suffix) return task;
  const start = entry.start + entry.heading.text.lastIndexOf(suffix[0]);
  return {
    ...task,
    title: entry.caption.slice(0, suffix.index).trim(),
    state: stateOf(suffix[0]),
    spans: { ...task.spans, state: { start, end: start + suffix[0].length } },
  };
}
