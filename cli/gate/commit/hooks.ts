import fs from "node:fs";
import path from "node:path";
import { type Project, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { findProgram } from "../../system/environment";
import { Failure, unlessMissing } from "../../system/errors";
import type { Repository } from "../../system/git";
import { git, gitList, isGitOlderThan, tryGit } from "../../system/git";
import { type JobResult, runJob } from "../../system/process";
import { readWorktreeState, updateWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { differences } from "../change/change";
import { takeSnapshot } from "../change/snapshot";
import type { ScratchIndex } from "../change/trees";
import { writeStamp } from "../change/untracked";
import { rewordings } from "./message";

/** In place of `git hook run`, which came in 2.36. As an alias, it gets git's own shell and environment. */
const RUN_HOOK =
  'alias.foreman-hook=!run() { hook="$(git rev-parse --path-format=absolute --git-path hooks)/$1" || exit; ' +
  'shift; test ! -x "$hook" || "$hook" "$@"; }; run';

/** Runs git's hooks on a scratch index, so that the user's is as it was whatever they do. */
export class HookRunner {
  constructor(
    private readonly repository: Repository,
    private readonly index: ScratchIndex,
    private readonly limits: { timeoutSeconds: number; logFile?: string },
  ) {}

  commit(message: string): Promise<JobResult> {
    return this.git(["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"], message);
  }

  /** Runs one hook as `git commit` would, but makes no commit. */
  run(hook: Hook, ...args: string[]): Promise<JobResult> {
    this.index.run(["update-index", "-q", "--refresh"]);
    if (isGitOlderThan("2.36", this.repository.top)) return this.git(["-c", RUN_HOOK, "foreman-hook", hook, ...args]);
    return this.git(["hook", "run", "--ignore-missing", hook, "--", ...args]);
  }

  /** The first wording of a subject that the hooks take, or else their objection to it as given. */
  async findSubject(
    subject: string,
    { mayReword, prefixed = subject, compose = String, files = [] }: Wording,
  ): Promise<{ subject: string } | { refusal: JobResult }> {
    const refusal = await this.tryMessage(compose(subject));
    if (refusal.exitCode === 0) return { subject };
    // The log keeps the first objection, which is the one that is shown.
    const unlogged = new HookRunner(this.repository, this.index, { timeoutSeconds: this.limits.timeoutSeconds });
    const others = new Set([subject, prefixed].flatMap((each) => [each, ...rewordings(each, refusal.output, files)]));
    others.delete(subject);
    for (const other of mayReword && refusal.ended === "exited" ? others : []) {
      if ((await unlogged.tryMessage(compose(other))).exitCode === 0) return { subject: other };
    }
    return { refusal };
  }

  /** Some hooks ignore their argument and read git's own file, so that is used, and put back afterwards. */
  private async tryMessage(message: string): Promise<JobResult> {
    const file = path.join(this.repository.gitDir, "COMMIT_EDITMSG");
    const before = unlessMissing(() => fs.readFileSync(file));
    fs.writeFileSync(file, `${message.trimEnd()}\n`);
    try {
      const prepared = await this.run("prepare-commit-msg", file, "message");
      return prepared.exitCode === 0 ? await this.run("commit-msg", file) : prepared;
    } finally {
      if (before) fs.writeFileSync(file, before);
      else fs.rmSync(file, { force: true });
    }
  }

  private git(args: readonly string[], input?: string): Promise<JobResult> {
    const env = { GIT_INDEX_FILE: this.index.file, GIT_EDITOR: ":" };
    return runJob({ command: ["git", ...args], cwd: this.repository.top, env, input, ...this.limits });
  }
}

interface Wording {
  /** Only a subject of our own is ever changed. */
  mayReword: boolean;
  /** The subject with a prefix, for hooks that ask for one although the history has none. */
  prefixed?: string;
  /** Makes the whole message from a subject. */
  compose?: (subject: string) => string;
  /** What the commit changes. */
  files?: readonly string[];
}

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg"] as const;
export type Hook = (typeof COMMIT_HOOKS)[number];

/**
 * The hooks that git would run before a commit, each with its file. In a worktree, copies them in if they are missing.
 */
export function ensureCommitHooks(project: Project): Map<Hook, string> {
  const repository = requireRepository(project);
  const folder = path.resolve(repository.top, git(repository.top, ["rev-parse", "--git-path", "hooks"]));
  if (!fs.existsSync(folder)) copyHooksFromMainTree(project, folder);
  const present = COMMIT_HOOKS.filter((name) => findProgram(`./${name}`, folder));
  return new Map(present.map((name) => [name, path.join(folder, name)]));
}

/** Where core.hooksPath names a folder that is not there, git commits with no hooks and says nothing. */
export function requireHookFolder(project: Project): void {
  const repository = requireRepository(project);
  const named = tryGit(repository.top, ["config", "--type=path", "core.hooksPath"]);
  if (!named) return;
  const folder = path.resolve(repository.top, named);
  if (fs.existsSync(folder) || copyHooksFromMainTree(project, folder)) return;
  throw new Failure(
    "unavailable",
    `core.hooksPath names ${named}, which is missing in ${repository.top}, so git would skip the hooks.`,
    "Install them there (for husky: `npx husky`). If the project no longer has any: `git config --unset core.hooksPath`.",
  );
}

/**
 * Copies a generated hooks folder, such as husky's, into a linked worktree, and returns whether it did. A folder that
 * git does not ignore belongs to the main tree's branch, so it is not copied.
 */
function copyHooksFromMainTree(project: Project, folder: string): boolean {
  const { top, gitDir, commonDir } = requireRepository(project);
  const name = path.relative(top, folder);
  if (gitDir === commonDir || path.basename(commonDir) !== ".git" || name.startsWith("..")) return false;
  const source = path.join(path.dirname(commonDir), name);
  if (!fs.statSync(source, { throwIfNoEntry: false })?.isDirectory()) return false;
  const made = fs.mkdirSync(folder, { recursive: true });
  fs.cpSync(source, folder, { recursive: true, dereference: true });
  if (gitList(top, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", name]).length === 0)
    return true;
  fs.rmSync(made ?? folder, { recursive: true });
  return false;
}

/**
 * Follows what hooks do to a judged tree. Call the result once they have run, with the tree or commit that they left
 * staged: it names the files that they rewrote, staged or not. What they merely leave lying around, such as a
 * linter's cache, becomes a by-product.
 */
export function watchHooks(
  project: Project,
  work: WorkInProgress | undefined,
  tree: string,
): (staged?: string) => string[] {
  const repository = requireRepository(project);
  const stampOf = (file: string): string => writeStamp(repository.top, file);
  const before = readWorktreeState(project).byProducts.map(([file]) => [file, stampOf(file)] as const);
  return (staged) => {
    const onDisk = differences(repository, tree, takeSnapshot(project, work).tree);
    const edited = onDisk.flatMap(({ letter, path }) => (letter === "A" ? [] : path));
    const rewritten = new Set([...(staged ? strayFiles(project, tree, staged) : []), ...edited]);
    const left = [
      ...onDisk.flatMap(({ path }) => (rewritten.has(path) ? [] : path)),
      ...before.flatMap(([file, stamp]) => (stampOf(file) === stamp ? [] : file)),
    ].map((file): [string, string] => [file, stampOf(file)]);
    if (left.length > 0)
      updateWorktreeState(project, ({ byProducts }) => ({ byProducts: [...new Map([...byProducts, ...left])] }));
    return [...rewritten];
  };
}

/** The files that a hook has staged: those in which `staged` differs from the judged tree, apart from state files. */
export function strayFiles(project: Project, tree: string, staged: string): string[] {
  const isState = stateFilter(project);
  return differences(requireRepository(project), tree, staged).flatMap(({ path }) => (isState(path) ? [] : path));
}
