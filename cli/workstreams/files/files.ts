import fs from "node:fs";
import path from "node:path";
import { asFailure, Failure } from "../../system/errors";
import { withLock } from "../../system/lock";
import { editMarkdown, readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { realPath, staysWithin } from "../../system/paths";
import type { Workstream } from "./find";

/** A missing file is an empty one. */
export function readIn({ id, folder }: Workstream, name: string): Markdown {
  return readMarkdown(path.join(folder, name), `${name} of ${id}`) ?? new Markdown("");
}

export function editIn(stream: Workstream, name: string, edit: (before: Markdown) => Markdown): Markdown {
  const file = path.join(stream.folder, name);
  requireWithin(stream.project.folder, file);
  return editMarkdown(file, edit, `${name} of ${stream.id}`);
}

export function requireWithin(folder: string, file: string): void {
  if (staysWithin(realPath(folder), file)) return;
  throw new Failure("invalid", `${file} leads out of ${folder}.`, "Replace the link with a real file or folder.");
}

/** Locks a workstream. The lock is in its project's folder, since archiving moves the workstream's own folder. */
export function withStream<T>({ id, folder, project }: Workstream, step: () => T): T {
  return withLock(path.join(project.folder, ".workstreams.lock"), () => {
    if (fs.existsSync(folder)) return step();
    throw new Failure("refused", `${id} was moved just now.`, "`foreman stream list --all` shows where it is.");
  });
}

/** Runs a step, and returns the message of its failure instead of throwing it. */
export function faultsOf(step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    return [asFailure(error).message];
  }
}
