import fs from "node:fs";
import path from "node:path";
import type { Project } from "../../project/project";
import { commitTime, gitList, tryGit } from "../../system/git";
import { oneLine, someOf } from "../../system/text";
import type { Finding } from "../../tasks/receipt";
import { readWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { REPORT_FOLDER } from "../by-products/names";
import { type Change, MAX_FILE_BYTES } from "../change/change";
import { isCache } from "../change/untracked";
import { INSTALL_FOLDER, isCode, OUTPUT_FOLDER } from "../code-files";
import { isTestFile } from "../test-files";

const MAX_VISITED = 20_000;
const MAX_EXAMINED = 200;
const MAX_NAMED = 5;
const SELF_LOADING =
  /(^|\/)(conftest|sitecustomize|usercustomize)\.py$|\.(go|java|kt)$|(^|\/)(vitest|vite|jest)\.config\./;
/** Test runners and compilers skip a folder such as `.history/`, though some still run a `.test.js` in it. */
const IN_DOT_FOLDER = /(^|\/)\.[^/]+\/(?!.*\.(test|spec)\.\w+$)/;
/** File times are less precise than `Date.now()`. */
const CLOCK_SLACK_MS = 20;

/**
 * Finds source files that the checks can load but the commit would not contain, written since the work began.
 * Files that a check wrote do not count. Nor do unused files that were ignored before the change.
 *
 * With no claim, the work is taken to begin at the last commit. The user's own files and rules may be newer than that,
 * so their time alone does not tie them to the change.
 */
export function hiddenSource(
  project: Project,
  change: Change,
  work: WorkInProgress | undefined,
  excluded: readonly string[],
): Finding[] {
  const { top } = change.repository;
  const since = work ? Date.parse(work.since) : commitTime(top);
  const isClaimed = work !== undefined && !work.isAdhoc;
  const { checkTimes } = readWorktreeState(project);
  const untracked = new Set(change.files.flatMap(({ after, path }) => (after ? [] : path)));
  const isFresh = (file: string): boolean => {
    const written = fs.lstatSync(path.resolve(top, file), { throwIfNoEntry: false })?.ctimeMs ?? 0;
    const byACheck = checkTimes.some(([from, to]) => written >= from - CLOCK_SLACK_MS && written <= to);
    return written >= since - CLOCK_SLACK_MS && !byACheck;
  };
  const isSuspect = (file: string): boolean =>
    isCode(file) && !file.endsWith(".d.ts") && (untracked.has(file) || isFresh(file));
  const isLoaded = (file: string): boolean => loadsItself(file) || isUsed(change, file, false);
  const mayBeWork = (file: string): boolean => isClaimed || isNamedBy(change, file) || testsMayNeed(change, file);
  const ignored = ignoredFiles(top).filter(isSuspect).slice(0, MAX_EXAMINED);
  const rules = ignoreRules(top, ignored);
  const hidden = ignored.filter((file) => {
    if (REPORT_FOLDER.test(file)) return isUsed(change, file, true);
    if (OUTPUT_FOLDER.test(file)) return !hasBuildStep(change) && isUsed(change, file, true);
    const rule = rules.get(file);
    if (!rule) return true;
    if (hasRule(change, "base", rule))
      return !looksGenerated(path.join(top, file)) && isLoaded(file) && (loadsItself(file) || mayBeWork(file));
    if (hasRule(change, "tree", rule) || untracked.has(file)) return true;
    // The rule is the user's own, as in .git/info/exclude.
    return isLoaded(file) || (isFresh(rule.source) && (isClaimed || isNamedBy(change, file)));
  });

  const finding = (files: readonly string[], how: string): Finding[] =>
    files.slice(0, 1).map((file) => ({
      kind: "hidden-source",
      severity: "block",
      path: file,
      message: `new source is hidden from git by ${how}, so the checks see what the commit would lack: ${someOf(files, MAX_NAMED)}`,
      ...(files.length > MAX_NAMED && { details: files.map(oneLine) }),
    }));
  const rule = rules.get(hidden[0] ?? "");
  return [
    ...finding(hidden, `the rule "${rule?.pattern}" in ${rule?.source}`),
    ...finding(excluded.filter(isSuspect).slice(0, MAX_EXAMINED).filter(isLoaded), "--exclude"),
  ];
}

function ignoredFiles(top: string): string[] {
  const pending = gitList(top, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const files = new Set<string>();
  // Breadth first, so that one huge folder cannot use up the limit before the others are reached.
  for (const entry of pending) {
    if (INSTALL_FOLDER.test(entry) || isCache(entry) || /(^|\/)(target|\.[^/]+\/cache|\.git)\/$/.test(entry)) continue;
    if (!entry.endsWith("/")) files.add(entry);
    else if (pending.length < MAX_VISITED && !fs.existsSync(path.join(top, entry, "pyvenv.cfg"))) {
      for (const inner of fs.readdirSync(path.join(top, entry), { withFileTypes: true }))
        pending.push(entry + inner.name + (inner.isDirectory() ? "/" : ""));
    }
  }
  return [...files].sort((a, b) => Number(OUTPUT_FOLDER.test(a)) - Number(OUTPUT_FOLDER.test(b)));
}

function looksGenerated(file: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return (
    !stats?.isFile() ||
    stats.size > MAX_FILE_BYTES ||
    /generated|do not edit/i.test(fs.readFileSync(file, "latin1").slice(0, 500))
  );
}

interface IgnoreRule {
  source: string;
  pattern: string;
}

function ignoreRules(top: string, files: readonly string[]): Map<string, IgnoreRule> {
  const rules = new Map<string, IgnoreRule>();
  if (files.length === 0) return rules;
  const input = files.map((file) => `./${file}\0`).join("");
  const fields =
    tryGit(top, ["--no-literal-pathspecs", "check-ignore", "--verbose", "--no-index", "-z", "--stdin"], {
      input,
    })?.split("\0") ?? [];
  for (let at = 0; at + 3 < fields.length; at += 4) {
    rules.set(fields[at + 3]?.slice(2) ?? "", { source: fields[at] ?? "", pattern: fields[at + 2] ?? "" });
  }
  return rules;
}

function hasRule(change: Change, side: "base" | "tree", { source, pattern }: IgnoreRule): boolean {
  const rules = tryGit(change.repository.top, ["cat-file", "blob", `${change[side]}:${source}`]) ?? "";
  return rules.split("\n").some((line) => line.trim() === pattern);
}

function loadsItself(file: string): boolean {
  return (isTestFile(file) || SELF_LOADING.test(file)) && !IN_DOT_FOLDER.test(file);
}

/** The path by which other code imports a file. */
function moduleOf(file: string): string {
  return file.replace(/\.[^./]+$/, "").replace(/\/(index|__init__|mod)$/, "");
}

/** Changed tests may need what was written in the file, unless it is only a copy of a committed example. */
function testsMayNeed(change: Change, file: string): boolean {
  if (!change.files.some(({ path }) => isTestFile(path))) return false;
  const blob = tryGit(change.repository.top, ["hash-object", "--", file]);
  return !change.entries("base").some(({ id }) => id === blob);
}

function canLoadCode(file: string): boolean {
  return isCode(file) || file.endsWith("package.json");
}

/** Whether code that the change adds or moves has the file's name in it, or the file takes the place of a committed one. */
function isNamedBy(change: Change, file: string): boolean {
  const module = moduleOf(file);
  if (change.entries("base").some((entry) => isCode(entry.path) && moduleOf(entry.path) === module)) return true;
  const name = new RegExp(`(?<![\\w-])${path.posix.basename(module).replace(/[^\w-]/g, ".")}(?![\\w-])`);
  return change.files.some((changed) => {
    if (!canLoadCode(changed.path)) return false;
    const before = changed.before?.path === changed.path ? changed.before : undefined;
    return change.addedLines({ ...changed, before }).some(({ text }) => name.test(text));
  });
}

/** Whether code or a package.json in the judged tree names the file. With `byFolder`, the name must include its folder. */
function isUsed(change: Change, file: string, byFolder: boolean): boolean {
  const name = moduleOf(file)
    .split("/")
    .slice(byFolder ? -2 : -1)
    .map((step) => step.replace(/[^\w-]/g, "."))
    .join("[./]");
  const pattern = `(import|require|from|include|mod|source|load|"main"|"test").*[^[:alnum:]_-]${name}([^[:alnum:]_-]|$)`;
  const users = tryGit(change.repository.top, ["grep", "-lzIE", "-e", pattern, change.tree, "--"])?.split("\0") ?? [];
  return users.some(canLoadCode);
}

function hasBuildStep(change: Change): boolean {
  const pattern = '"(pre)?(build|compile|bundle|prepare|pretest)[^"]*"[[:space:]]*:|^(build|all|dist):';
  const search = ["--no-literal-pathspecs", "grep", "-qE", "-e", pattern, change.tree];
  return tryGit(change.repository.top, [...search, "--", "*package.json", "*Makefile"]) !== undefined;
}
