import path from "node:path";
import { gitList } from "../../system/git";
import { whyShellCannotRun } from "../../system/launch";
import { LONGEST_CMD_LINE } from "../../system/windows";
import type { WorkInProgress } from "../../tasks/worktree-state";
import { findBase } from "../change/base";
import type { Change } from "../change/change";
import type { TreeEntry } from "../change/trees";
import { type CheckRun, ranNoTest } from "../checks";
import type { Progress } from "../verdict";
import { fileWords, whyUnsafe } from "./file-words";

const MAX_COMMAND = process.platform === "win32" ? LONGEST_CMD_LINE : 30_000;
/** Files that affect every test, though no test imports them. */
const GLOBAL = /(^|\/)(package\.json|[\w-]*lock[\w.-]*|tsconfig[\w.]*\.json|[\w.-]+\.config\.\w+|pyproject\.toml)$/;
const NOTHING_SELECTED = /^\s*(No projects matched the filters|No tasks were executed|NX\s+No tasks were run)/m;

/** Fills in a command for only what the change affects. `undefined` where that could miss something. */
export function affectedCommand(
  template: string,
  change: Change,
  prefix: string,
  work: WorkInProgress | undefined,
  progress: Progress,
): string | undefined {
  const { head, ownCommits } = findBase(change.repository, work);
  const base = ownCommits.length > 0 ? ownCommits[0]?.parents[0] : head;
  if (!base || change.isEmpty) return undefined;
  const files = change.files.filter((file) => !file.path.startsWith(`${prefix}ai/`));
  const isListable = files.every(
    ({ path, before, after }) => after && (before?.path ?? path) === path && !GLOBAL.test(path),
  );
  if (template.includes("{files}") ? !isListable : /\bpnpm\b.*\[/.test(template) && hidesFromPnpm(change))
    return undefined;
  const names = files.map((file) => path.posix.relative(`/${prefix}`, `/${file.path}`));
  const unsafe = template.includes("{files}") && whyUnsafe(template, names);
  if (unsafe) {
    progress(`The full check runs in place of the command for what is affected: ${unsafe}.`);
    return undefined;
  }
  const command = template.replace(/\{(base|files)\}/g, (_, name) =>
    name === "base" ? base : (fileWords(names) ?? ""),
  );
  return command.length > MAX_COMMAND || whyShellCannotRun(command) ? undefined : command;
}

export function selectedNothing({ result, output }: CheckRun): boolean {
  return ranNoTest(result) || NOTHING_SELECTED.test(output);
}

/** pnpm asks `git diff`, which knows nothing of a package whose only changes are untracked files. */
function hidesFromPnpm(change: Change): boolean {
  const tracked = new Set(gitList(change.repository.top, ["ls-files", "-z"]));
  const packageOf = nearestPackage(change);
  const seen = new Set(change.files.filter(({ path, before }) => before?.path === path || tracked.has(path)));
  const packages = new Set([...seen].map(({ path }) => packageOf(path)?.path));
  return change.files.some(({ path }) => !packages.has(packageOf(path)?.path));
}

/** Finds the package.json of the judged tree that a file belongs to. */
function nearestPackage(change: Change): (file: string) => TreeEntry | undefined {
  const manifests = change
    .entries("tree")
    .filter((entry) => path.posix.basename(entry.path) === "package.json")
    .sort((a, b) => b.path.length - a.path.length);
  return (file) => manifests.find((entry) => file.startsWith(entry.path.slice(0, -"package.json".length)));
}
