import fs from "node:fs";
import path from "node:path";
import { readConfig } from "../../project/config";
import { environmentFor } from "../../project/environment";
import { type Project, requireRepository } from "../../project/project";
import { digest } from "../../system/digest";
import { Failure, unlessMissing } from "../../system/errors";
import { listFolder, rename } from "../../system/files";
import { gitList } from "../../system/git";
import { INSTALL_GIT_BASH } from "../../system/launch";
import { MB } from "../../system/limits";
import { runJob } from "../../system/process";
import { lastLines, someOf } from "../../system/text";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { checkOutSubmodules } from "./submodules";
import { homeTopOf, resetWorktree } from "./worktree";

const DEPENDENCY_FILE =
  /(^|\/)(package\.json|[\w-]*lock\w*(\.\w+)?|[\w.]+\.lockb?|pyproject\.toml|requirements[\w-]*\.txt|go\.(mod|sum)|Cargo\.toml|ai\/init\.sh)$/;

/**
 * Gives a worktree what the checks need: submodules, the user's small ignored files, and installed packages. It does so
 * again only when the dependencies have changed. Returns whether it did.
 */
export async function prepareWorktree(project: Project, progress: (message: string) => void): Promise<boolean> {
  const [{ top }, homeTop] = [requireRepository(project), homeTopOf(project)];
  checkOutSubmodules(top, homeTop);
  const dependencies = digest(
    gitList(top, ["ls-files", "-z", "--stage"]).filter((entry) =>
      DEPENDENCY_FILE.test(entry.slice(entry.indexOf("\t") + 1)),
    ),
  );
  if (readWorktreeState(project).bootstrapped === dependencies) return false;

  const { small, packages } = ignoredFiles(homeTop);
  neverCommit(project, [...small, ...packages]);
  copyMissing(homeTop, top, small);
  const failure = await bootstrap(project, progress);
  const copied = copyMissing(homeTop, top, packages);
  if (failure && copied.length === 0) throw failure;
  if (failure) progress(`Warning: ai/init.sh bootstrap failed, so your own ${someOf(copied)} was copied instead`);
  resetWorktree(project, "HEAD");
  updateWorktreeState(project, () => ({ bootstrapped: dependencies }));
  return true;
}

/** The user's ignored files stay out of every commit, even if the implementer adds them or drops the ignore rule. */
function neverCommit(project: Project, paths: readonly string[]): void {
  updateWorktreeState(project, ({ choices }) => ({
    choices: [
      ...choices.filter(({ path }) => !paths.includes(path)),
      ...paths.map((path) => ({ path, include: false })),
    ],
  }));
}

/** Runs `ai/init.sh bootstrap`, and returns its failure, if any. */
async function bootstrap(project: Project, progress: (message: string) => void): Promise<Failure | undefined> {
  const script = path.join(project.root, "ai/init.sh");
  if (!fs.existsSync(script)) return undefined;
  progress("Running ai/init.sh bootstrap");
  // With core.autocrlf, git gives the script line endings that bash cannot read.
  const text = fs.readFileSync(script, "latin1");
  if (text.includes("\r\n")) fs.writeFileSync(script, text.replaceAll("\r\n", "\n"), "latin1");
  const logFile = path.join(project.local, "logs", "bootstrap.log");
  const job = await runJob({
    command: ["bash", "ai/init.sh", "bootstrap"],
    cwd: project.root,
    env: { CI: "1", ...environmentFor(project.root) },
    timeoutSeconds: readConfig(project).timeouts.check,
    logFile,
  });
  if (job.exitCode === 0) return undefined;
  if (job.ended === "missing") {
    const remedy = process.platform === "win32" ? INSTALL_GIT_BASH : "Install bash, or put it on PATH.";
    return new Failure("unavailable", "ai/init.sh bootstrap needs bash.", remedy);
  }
  const remedy = job.output.includes("Could not find an activated virtualenv")
    ? "A worktree may not install into your own Python. Give the project a venv: `python3 -m venv .venv`."
    : "Make ai/init.sh work in a fresh checkout, and commit the fix.";
  return new Failure(
    "unavailable",
    `ai/init.sh bootstrap failed in ${project.root}:\n${lastLines(job.output, 10)}`,
    `${remedy} Full log: ${logFile}`,
  );
}

/** Folders of installed packages. A Python venv is not listed: it cannot be moved, so the worktree uses the user's. */
const PACKAGES = /(^|\/)(node_modules|bower_components|vendor|vendor\/bundle|deps|Pods|\.yarn\/(cache|unplugged))$/;
/** What tools make again by themselves. A copy could be stale, or refer to the user's tree. */
const GENERATED =
  /(^|\/)(_?build|dist|out|obj|target|coverage|\.next|\.nuxt|\.turbo|\.gradle|\.?venv|__pycache__|\.\w*cache|[^/]+\.(egg-info|tsbuildinfo|log))$/;
/** An ignored file or folder counts as small if it is within both of these limits. */
const SMALL = { bytes: 5 * MB, files: 200 };

/** What git ignores in the user's tree and a worker's checks may need. Paths are from the repository's top. */
function ignoredFiles(top: string): { small: string[]; packages: string[] } {
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const entries = gitList(top, listing).map((entry) => entry.replace(/\/$/, ""));
  return {
    small: [...new Set(entries.flatMap((entry) => filesIfSmall(top, entry)))],
    packages: entries.filter((entry) => PACKAGES.test(entry)),
  };
}

/** Copies the files and folders that the other tree lacks, and returns those. */
function copyMissing(from: string, to: string, names: readonly string[]): string[] {
  const missing = names.filter((name) => !unlessMissing(() => fs.lstatSync(path.join(to, name))));
  for (const name of missing) {
    // The copy gets its name only when it is whole, so that a kill cannot leave half of a package.
    const partial = path.join(to, `${name}.foreman-copy`);
    fs.rmSync(partial, { recursive: true, force: true });
    unlessMissing(() => {
      fs.cpSync(path.join(from, name), partial, {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
        mode: fs.constants.COPYFILE_FICLONE,
      });
      rename(partial, path.join(to, name));
    });
  }
  return missing;
}

function filesIfSmall(top: string, entry: string): string[] {
  const files: string[] = [];
  let bytes = 0;
  for (const pending = [entry]; pending.length > 0; ) {
    const name = pending.pop() ?? "";
    if (/(^|\/)(\.git|pyvenv\.cfg)$/.test(name)) return [];
    if (PACKAGES.test(name) || GENERATED.test(name)) continue;
    const stats = unlessMissing(() => fs.lstatSync(path.join(top, name)));
    if (stats?.isDirectory()) pending.push(...listFolder(path.join(top, name)).map((inside) => `${name}/${inside}`));
    if (stats?.isFile() || stats?.isSymbolicLink()) {
      files.push(name);
      bytes += stats.size;
    }
    if (bytes > SMALL.bytes || files.length + pending.length > SMALL.files) return [];
  }
  return files;
}
