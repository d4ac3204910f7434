import fs from "node:fs";
import path from "node:path";
import { projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure, unlessMissing } from "../../system/errors";
import { isFile, writeFile } from "../../system/files";
import { findRepository, isIgnored } from "../../system/git";
import { realPath, staysWithin } from "../../system/paths";
import { reportRoot } from "../layouts";

/** Every report starts with one of these. A file that does not is never overwritten. */
export const MARKDOWN_OPENING = "<!-- foreman report, version 1 -->\n";
export const OPENING = `<!doctype html>\n${MARKDOWN_OPENING}`;
const SIGNATURE = /^(<!doctype html>\r?\n)?<!-- foreman report, version /;

/** Writes the page to the file named, or else to a folder that git does not track. */
export function saveReport(
  session: Session,
  name: string | undefined,
  page: string,
): { file: string; warnings: string[] } {
  const project = name === undefined ? projectAt(reportRoot(session.cwd)) : undefined;
  const file = path.resolve(project?.local ?? session.cwd, name ?? "report.html");
  if (unlessMissing(() => fs.lstatSync(file)) && !isReport(file)) {
    const remedy = "Name another file, or move that one away.";
    throw new Failure("invalid", `${file} already exists, and is not a foreman report.`, remedy);
  }
  // Outside git, the default is in the temporary folder, which other users can read.
  writeFile(file, page, project && !project.repository ? 0o600 : undefined);
  const warning =
    "Git sees this file, so it may be judged and committed as work. Add it to .gitignore, or move it away.";
  return { file, warnings: isSeenByGit(realPath(file)) ? [warning] : [] };
}

function isReport(file: string): boolean {
  if (!isFile(file)) return false;
  const descriptor = fs.openSync(file, "r");
  try {
    const start = Buffer.alloc(OPENING.length);
    fs.readSync(descriptor, start);
    return SIGNATURE.test(start.toString("latin1"));
  } finally {
    fs.closeSync(descriptor);
  }
}

function isSeenByGit(file: string): boolean {
  const repository = findRepository(path.dirname(file));
  if (!repository || staysWithin(repository.commonDir, file)) return false;
  return !isIgnored(repository.top, file);
}
