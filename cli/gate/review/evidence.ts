import path from "node:path";
import type { Change } from "../change/change";
import { readBlobs } from "../change/trees";
import type { Expectation } from "./answer";

/** Looks citations up in the judged tree, never in the copy, where a reviewer could have made them true. */
export function evidenceLocator(change: Change, copy: string, prefix: string): Expectation["locate"] {
  const blobs = new Map(change.entries("tree").map((entry) => [entry.path, entry.id]));
  const lineCount = (id: string): number =>
    readBlobs(change.repository, [id]).get(id)?.toString("latin1").replace(/\n$/, "").split("\n").length ?? 0;

  return ({ path: cited, line }) => {
    const named = cited.replaceAll("\\", "/");
    const spellings = named.startsWith("/")
      ? [path.posix.relative(copy, named)]
      : [path.posix.join(prefix, named), path.posix.normalize(named)];
    const file = spellings.find((spelling) => blobs.has(spelling));
    const id = file && blobs.get(file);
    if (!id || (line !== null && (line < 0 || line > lineCount(id)))) return undefined;
    return { path: file, line: line || null };
  };
}
