import path from "node:path";
import { gitList } from "../../system/git";
import type { WorkInProgress } from "../../tasks/worktree-state";
import { findBase } from "../change/base";
import type { Change } from "../change/change";
import { readBlobs, type TreeEntry } from "../change/trees";
import { type CheckRun, ranNoTest } from "../checks";
import { isTestFile } from "../test-files";
import type { Progress } from "../verdict";
import { fileWords, whyUnsafe } from "./file-words";

const MAX_FILES = 200;
/** One runner that takes test files as further arguments, and nothing after it. */
const TAKES_FILES =
  /^(?:\w+=\S* )*(?:[\w./-]+ ){0,3}?(?:[\w./-]*\/)?(?:vitest|jest|pytest|playwright test|node(?: --?[\w=./-]+)* --test)(?: [\w=.,:/ -]*)?$/;
const RUNS_SCRIPT = /^(npm|pnpm|yarn) (?:(?:-r|--recursive|--no-bail) )*(?:run )?([\w:-]+)(?: --workspaces.*)?$/;
const EVERYWHERE = / (-r|--recursive|--workspaces)\b/;

/** The suite's command for these test files alone, where its runner allows. Paths are from the repository's top. */
export function narrowedCommand(
  command: string,
  files: readonly string[],
  change: Change,
  prefix: string,
): string | undefined {
  const isPlainTest = (file: string): boolean => isTestFile(file) && file.startsWith(prefix);
  if (files.length === 0 || files.length > MAX_FILES || !files.every(isPlainTest)) return undefined;
  if (fileWords(files) === undefined) return undefined;
  if (TAKES_FILES.test(command)) return `${command} ${wordsFor(files, prefix)}`;
  const [, manager, script] = RUNS_SCRIPT.exec(command) ?? [];
  if (!manager || !script) return undefined;

  const packageOf = nearestPackage(change);
  const root = packageOf(`${prefix}.`);
  const isEverywhere = [command, scriptOf(change, root, script)].some(
    (text) => RUNS_SCRIPT.exec(text)?.[2] === script && EVERYWHERE.test(text),
  );
  const ownerOf = isEverywhere ? packageOf : () => root;
  const steps = [...new Set(files.map(ownerOf))].map((owner) => {
    if (!owner || !TAKES_FILES.test(scriptOf(change, owner, script))) return undefined;
    const folder = owner.path.slice(0, -"package.json".length);
    const own = files.filter((file) => ownerOf(file) === owner);
    const step = `${manager} run ${script}${manager === "npm" ? " --" : ""} ${wordsFor(own, folder)}`;
    return folder === prefix ? step : `(cd ${wordsFor([folder], prefix)} && ${step})`;
  });
  return steps.every(Boolean) ? steps.join(" && ") : undefined;
}

/** Finds the package.json of the judged tree that a file belongs to. */
export function nearestPackage(change: Change): (file: string) => TreeEntry | undefined {
  const manifests = change
    .entries("tree")
    .filter((entry) => path.posix.basename(entry.path) === "package.json")
    .sort((a, b) => b.path.length - a.path.length);
  return (file) => manifests.find((entry) => file.startsWith(entry.path.slice(0, -"package.json".length)));
}

function scriptOf({ repository }: Change, manifest: TreeEntry | undefined, name: string): string {
  const text = manifest && readBlobs(repository, [manifest.id]).get(manifest.id)?.toString();
  try {
    return String(JSON.parse(text ?? "{}").scripts?.[name] ?? "");
  } catch {
    return "";
  }
}

function wordsFor(files: readonly string[], folder: string): string {
  return fileWords(files.map((file) => file.slice(folder.length))) ?? "";
}

const MAX_COMMAND = 30_000;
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
  return command.length > MAX_COMMAND ? undefined : command;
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
