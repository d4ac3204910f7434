import fs from "node:fs";
import path from "node:path";
import { requireWithin } from "../../project/workspace";
import { asFailure, Failure } from "../../system/errors";
import { withLock } from "../../system/lock";
import { editMarkdown, readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import type { Workstream } from "./find";

/** Reads one of a workstream's files. A missing file is read as empty. */
export function readStreamFile({ id, folder }: Workstream, name: string): Markdown {
  return readMarkdown(path.join(folder, name), `${name} of ${id}`) ?? new Markdown("");
}

/** The same, but a file that cannot be read is also empty, and the reason is added to `faults`. */
export function readOrEmpty(stream: Workstream, name: string, faults: string[] = []): Markdown {
  try {
    return readStreamFile(stream, name);
  } catch (error) {
    faults.push(asFailure(error).message);
    return new Markdown("");
  }
}

export function editStreamFile(stream: Workstream, name: string, edit: (before: Markdown) => Markdown): Markdown {
  const file = path.join(stream.folder, name);
  requireWithin(stream.project.folder, file);
  return editMarkdown(file, edit, `${name} of ${stream.id}`);
}

/** Locks a workstream. The lock is in its project's folder, since archiving moves the workstream's own folder. */
export function withStreamLock<T>({ id, folder, project }: Workstream, step: () => T): T {
  return withLock(path.join(project.folder, ".workstreams.lock"), () => {
    if (fs.existsSync(folder)) return step();
    throw new Failure("refused", `${id} was moved just now.`, "`foreman stream list --all` shows where it is.");
  });
}
