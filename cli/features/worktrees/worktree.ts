import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { lendVenv } from "../../project/environment";
import { type Project, projectAt, requireRepository, withProjectLock } from "../../project/project";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { git, headOf, tryGit } from "../../system/git";
import { slug } from "../../system/text";
import { type Route, readWorktreeState, type Target, updateWorktreeState } from "../../tasks/worktree-state";
import { checkOutSubmodules, removeSubmodules } from "./submodules";

const INSTALLED = ["node_modules", ".venv", "venv", "*.egg-info"];

/**
 * Worktrees are in the user's cache folder. Inside the project, its tools would scan them, and they would resolve its
 * packages. In the temporary folder, a reboot could delete unfinished work.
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
  const project = (): Project => projectAt(path.join(fs.realpathSync.native(folder), home.prefix));
  withProjectLock(home, () => {
    // A worktree with no route was only half made when foreman was killed. It holds no work, and is made again.
    if (fs.existsSync(folder) && project().repository && readWorktreeState(project()).route) return;
    fs.rmSync(folder, { recursive: true, force: true });
    tryGit(home.root, ["worktree", "remove", "--force", "--force", folder]);
    git(home.root, ["worktree", "add", "--quiet", "--force", "-B", branchOf(folder), folder, "HEAD"]);
    lendVenv(home.root, requireRepository(home), requireRepository(project()));
  });
  return project();
}

export function removeWorktree(home: Project, project: Project): void {
  const repository = requireRepository(project);
  withProjectLock(home, () => {
    removeSubmodules(repository.top, requireRepository(home).top);
    git(home.root, ["worktree", "remove", "--force", "--force", repository.top]);
    tryGit(home.root, ["branch", "--quiet", "-D", branchOf(repository.top)]);
  });
}

function branchOf(folder: string): string {
  return `foreman/${path.basename(folder)}-${path.basename(path.dirname(folder)).slice(-8)}`;
}

/** Resets one of foreman's worktrees to exactly that commit, but keeps its installed packages. */
export function resetWorktree(project: Project, commit: string): void {
  const { top } = requireRepository(project);
  git(top, ["reset", "--quiet", "--hard", commit]);
  git(top, ["clean", "--quiet", "-ffd", ...INSTALLED.flatMap((name) => ["-e", name])]);
  checkOutSubmodules(top, homeTopOf(project));
}

/** The top of the user's tree, from which this worktree was made. */
export function homeTopOf(project: Project): string {
  return requireRepository(projectAt(routeOf(project).target.home)).top;
}

/** From now on, what is finished in this tree lands on the target. `disposable`: the tree is foreman's own. */
export function setRoute(project: Project, target: Target, disposable: boolean): void {
  const onto = headOf(project.root);
  updateWorktreeState(project, ({ route }) => ({
    route: route?.feature
      ? { ...route, target }
      : { target, disposable, holder: route?.holder ?? randomUUID(), onto, feature: null, lease: null },
  }));
}

export function routeOf(project: Project): Route {
  const { route } = readWorktreeState(project);
  if (!route)
    throw new Failure(
      "invalid",
      `${project.root} has nowhere to land.`,
      "Run `foreman next --worktree` or `--remote`.",
    );
  return route;
}

export function updateRoute(project: Project, fields: Partial<Route>): void {
  updateWorktreeState(project, () => ({ route: { ...routeOf(project), ...fields } }));
}
