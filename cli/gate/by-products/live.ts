import path from "node:path";
import { openFiles } from "../../system/owner";
import type { WorktreeState } from "../../tasks/worktree-state";
import { isSqlite, mainFile } from "./names";

const FOR_DEVELOPMENT = /(^|[._-])(dev|development|local)[._-]/i;
const FOR_TESTS = /(^|[/._-])(test(s|ing)?|e2e)[/._-]/i;

/** The databases, of these files, of which a running program holds some part open. */
export function heldOpen(top: string, files: readonly string[]): Set<string> {
  if (files.length === 0) return new Set();
  const open = new Set([...openFiles()].map(mainFile));
  return new Set(files.map(mainFile).filter((file) => open.has(path.join(top, file))));
}

/**
 * Might a server write to this untracked database, though none holds it open now? Many open theirs for each request,
 * and a write that found the file away would go to a new one.
 */
export function mayBeLive(file: string, isIgnored: boolean, { data, route, work }: WorktreeState): boolean {
  if (!isSqlite(file) || route?.disposable) return false;
  if (FOR_DEVELOPMENT.test(path.posix.basename(file))) return true;
  return isIgnored && !work?.byLoop && !data.left.includes(file) && !FOR_TESTS.test(file);
}
