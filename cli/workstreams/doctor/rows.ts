import fs from "node:fs";
import path from "node:path";
import { about, type Finding } from "../../project/findings";
import type { Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { brief, closest } from "../../system/text";
import { type StreamProject, workstreamsOf } from "../files/find";

/** A path through `workstreams/`: in backticks, where it may hold spaces, or else as a word or a link's target. */
const POINTER =
  /`((?:[^`\s:]*[/-])?workstreams\/[^`]+)`|(?<=^|[\s(（|])((?:[^\s`()（）|:]*[/-])?workstreams\/[^\s`()（）|,，。#]+)/g;

/** The rows of a tick.md that point to a workstream that is neither active nor archived. `name` is the file's. */
export function deadRows(root: string, project: StreamProject, board: Markdown, name: string): Finding[] {
  const known = workstreamsOf(project).map((stream) => stream.name);
  const rows = board.outline.lines.filter(
    ({ text }) => text.includes("workstreams/") && (BULLET.test(text) || /^\s*[|>#]/.test(text)),
  );
  return rows.flatMap(({ text, start }) =>
    [...text.matchAll(POINTER)].flatMap(([, quoted, plain = ""]) => {
      const [, folder = "", stream = ""] = /^(.*workstreams\/([^/]+))/.exec(quoted ?? plain.replace(/\.$/, "")) ?? [];
      const exists = [project.folder, root].some((base) => fs.existsSync(path.resolve(base, folder)));
      if (exists || known.includes(stream) || /[<{*]/.test(stream)) return [];
      const line = board.text.slice(0, start).split(board.eol).length;
      const near = closest(stream, known);
      const remedy = near ? `Did you mean ${near}?` : "Correct the path, remove the row, or run `foreman stream new`.";
      const fault = `points to ${brief(folder, 100)} on line ${line}, and there is no such workstream`;
      return about(name)("dead-reference", "warning", fault, remedy);
    }),
  );
}
