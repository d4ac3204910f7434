import type { Markdown } from "../../../system/markdown/markdown";
import { plainFields, quotedLines } from "./fields";
import type { Entry, Task } from "./task";

/** `### TASK-001` alone, then fields that only look like YAML, then the title as a quotation. */
export function untitledTask(board: Markdown, entry: Entry): Task {
  const [title = "", ...rest] = quotedLines(board, entry);
  return { dialect: "untitled", title, description: rest.join("\n").trim(), ...plainFields(board, entry) };
}
