import fs from "node:fs";
import path from "node:path";
import { readText, writeFile } from "../files";
import { withFileLock } from "../lock";
import { Markdown } from "./markdown";

export function readMarkdown(file: string, name = file): Markdown | undefined {
  const content = readText(file, name);
  return content && new Markdown(content.text);
}

/**
 * Lock, read, change, write. A missing file is an empty one, and nothing is written where nothing changed. The lock
 * is beside the file, since these folders need not be in git and may be shared between machines.
 */
export function editMarkdown(file: string, edit: (before: Markdown) => Markdown, name = file): Markdown {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  return withFileLock(file, () => {
    const before = readText(file, name) ?? { text: "", bom: false };
    const after = edit(new Markdown(before.text));
    if (after.text !== before.text) writeFile(file, { ...before, text: after.text });
    return after;
  });
}
