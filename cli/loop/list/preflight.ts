import fs from "node:fs";
import path from "node:path";
import { judge } from "../../features/check";
import { loadList } from "../../features/loaded-list";
import { prepareWorktree } from "../../features/worktrees/prepare";
import { openWorktree, resetWorktree, setRoute } from "../../features/worktrees/worktree";
import { requireAbleToCommit } from "../../gate/commit/stage";
import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { SETUP_FILES } from "../../project/state";
import { Failure } from "../../system/errors";
import { emptyTree, git, headOf, tryGit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines } from "../../system/text";
import type { Target } from "../../tasks/worktree-state";
import { holdsWork } from "./worker-trees";

const SIGNING_SECONDS = 30;

// The preflight looks for problems that would make every feature fail, and stops the run before any model is called.

/** Makes a worker's tree, and tries a commit and the checks in it. The checks are skipped if it has unfinished work. */
export async function preflightWorktree(home: Project, session: Session, name: string, target: Target): Promise<void> {
  if (target.remote) requireFullAddress(home, target.remote);
  const project = openWorktree(home, name);
  setRoute(project, target, true);
  if (holdsWork(project)) return preflightCommit(project);
  resetWorktree(project, headOf(home.root));
  copyPendingState(home, project);
  await prepareWorktree(project, session.progress);
  await preflightCommit(project);
  await preflightChecks(project, session.with({ cwd: project.root, agent: undefined }), "In a fresh worktree");
}

/** From a worktree, a relative path leads somewhere else. The run would take that for an outage, and wait all night. */
function requireFullAddress({ root }: Project, remote: string): void {
  const relative = [[], ["--push"]]
    .map((flags) => git(root, ["remote", "get-url", ...flags, remote]))
    .find((url) => !/^~|:/.test(url) && !path.isAbsolute(url));
  if (relative === undefined) return;
  throw new Failure(
    "unavailable",
    `The address of ${remote} is a relative path, ${relative}, which a worktree cannot follow.`,
    "Give it the full path, with `git remote set-url`.",
  );
}

/** The user's ai/ may not be committed yet. This commits it in the worker's tree alone, which is reset before any work. */
function copyPendingState(home: Project, project: Project): void {
  const names = [home.list.name, home.receipts.name, ...SETUP_FILES.map((name) => `ai/${name}`)];
  const present = names.filter((name) => fs.existsSync(path.join(home.root, name)));
  for (const name of names) fs.rmSync(path.join(project.root, name), { recursive: true, force: true });
  for (const name of present) fs.cpSync(path.join(home.root, name), path.join(project.root, name), { recursive: true });
  git(project.root, ["add", "--all", "--force", "--", "ai"]);
  const tree = git(project.root, ["write-tree"]);
  resetWorktree(project, git(project.root, ["commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "preflight", tree]));
}

export async function preflightCommit(project: Project): Promise<void> {
  try {
    requireAbleToCommit(project);
  } catch (error) {
    throw error instanceof Failure ? new Failure("unavailable", error.message, error.remedy) : error;
  }
  const { top } = requireRepository(project);
  if (tryGit(top, ["config", "--type=bool", "commit.gpgsign"]) !== "true") return;
  const job = await runJob({
    command: ["git", "commit-tree", "--gpg-sign", "-m", "preflight", emptyTree(top)],
    cwd: top,
    timeoutSeconds: SIGNING_SECONDS,
  });
  if (job.exitCode === 0) return;
  throw new Failure(
    "unavailable",
    `Git cannot sign a commit without a prompt: ${lastLines(job.stderr, 4) || `no answer in ${SIGNING_SECONDS} s`}`,
    "Unlock the key in ssh-agent or gpg-agent for as long as the run lasts, or turn commit.gpgsign off.",
  );
}

export async function preflightChecks(project: Project, session: Session, where: string): Promise<void> {
  const { stop } = (await judge(loadList(project, session), session, undefined, {})).verdict;
  if (!stop) return;
  throw new Failure(
    "unavailable",
    `${where}, ${[...stop.reasons, stop.tail ?? []].flat().join("\n")}`,
    `Every feature would fail in the same way. ${stop.remedy}`,
  );
}
