import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { readLedger, updateLedger } from "../../backlog/ledger";
import { readConfig } from "../../project/config";
import { environmentFor } from "../../project/environment";
import { lendVenv } from "../../project/environment/venv";
import { type Project, projectAt, requireRepository, withProjectLock } from "../../project/project";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { currentBranch, git, gitList, tryGit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines, slug } from "../../system/text";

const DEPENDENCY_FILE =
  /(^|\/)(package\.json|[\w-]*lock\w*(\.\w+)?|[\w.]+\.lockb?|pyproject\.toml|requirements[\w-]*\.txt|go\.(mod|sum)|Cargo\.toml|ai\/init\.sh)$/;
const INSTALLED = ["node_modules", ".venv", "venv", "*.egg-info"];

/**
 * Worktrees live outside the project, where its tools neither find them nor lend them its packages, and outside the
 * temporary folder, since one may hold a night's work.
 */
export function worktreeFolder(home: Project, name: string): string {
  const { top, commonDir } = requireRepository(home);
  const cache = process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache");
  return path.join(
    cache,
    "foreman",
    `${slug(path.basename(top))}-${digest([commonDir, top, home.prefix]).slice(0, 8)}`,
    name,
  );
}

/** The project in a worktree of that name, which is made if it is not there. */
export function openWorktree(home: Project, name: string): Project {
  const folder = worktreeFolder(home, name);
  const branch = `foreman/${name}-${path.basename(path.dirname(folder)).slice(-8)}`;
  const project = (): Project => projectAt(path.join(fs.realpathSync(folder), home.prefix));
  withProjectLock(home, () => {
    // One with no route yet was being made when its maker was killed, and holds nothing.
    if (fs.existsSync(folder) && project().repository && readLedger(project()).route) return;
    fs.rmSync(folder, { recursive: true, force: true });
    tryGit(home.root, ["worktree", "remove", "--force", "--force", folder]);
    git(home.root, ["worktree", "add", "--quiet", "--force", "-B", branch, folder, "HEAD"]);
    lendVenv(home.root, requireRepository(home), requireRepository(project()));
  });
  return project();
}

export function removeWorktree(home: Project, project: Project): void {
  const repository = requireRepository(project);
  const branch = currentBranch(repository);
  withProjectLock(home, () => {
    git(home.root, ["worktree", "remove", "--force", "--force", repository.top]);
    if (branch?.startsWith("foreman/")) tryGit(home.root, ["branch", "--quiet", "-D", branch]);
  });
}

/** Makes a worktree of ours exactly that commit, keeping what is installed in it. */
export function resetWorktree(project: Project, commit: string): void {
  const { top } = requireRepository(project);
  git(top, ["reset", "--quiet", "--hard", commit]);
  git(top, ["clean", "--quiet", "-fd", ...INSTALLED.flatMap((name) => ["-e", name])]);
}

/** Runs `ai/init.sh bootstrap` where it has not run yet, or the dependencies have changed. Returns whether it did. */
export async function bootstrap(project: Project, progress: (message: string) => void): Promise<boolean> {
  const { top } = requireRepository(project);
  const print = digest(
    gitList(top, ["ls-files", "-z", "--stage"]).filter((entry) =>
      DEPENDENCY_FILE.test(entry.slice(entry.indexOf("\t") + 1)),
    ),
  );
  if (readLedger(project).bootstrapped === print || !fs.existsSync(path.join(project.root, "ai/init.sh"))) return false;
  progress("Running ai/init.sh bootstrap");
  const logFile = path.join(project.local, "logs", "bootstrap.log");
  const job = await runJob({
    command: ["bash", "ai/init.sh", "bootstrap"],
    cwd: project.root,
    env: { CI: "1", ...environmentFor(project.root) },
    timeoutSeconds: readConfig(project).timeouts.check,
    logFile,
  });
  if (job.ended === "missing")
    throw new Failure("unavailable", "ai/init.sh bootstrap needs bash.", "Install it, or put it on PATH.");
  if (job.exitCode !== 0) {
    const remedy = job.output.includes("Could not find an activated virtualenv")
      ? "A worktree may not install into your own Python. Give the project a venv: `python3 -m venv .venv`."
      : "Make it work in a fresh checkout, and commit it.";
    throw new Failure(
      "unavailable",
      `ai/init.sh bootstrap failed in ${top}:\n${lastLines(job.output, 10)}`,
      `${remedy} Full log: ${logFile}`,
    );
  }
  resetWorktree(project, "HEAD");
  updateLedger(project, () => ({ bootstrapped: print }));
  return true;
}
