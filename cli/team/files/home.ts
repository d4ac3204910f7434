import fs from "node:fs";
import path from "node:path";
import { findTeamRoot } from "../../project/layouts/team";
import { findProject } from "../../project/project";
import { findRepository } from "../../system/git";

/**
 * Where memory is kept for a folder: in its team, or else in its project. A linked worktree comes and goes and lacks
 * what is not committed, so it shares the memory of the main one.
 */
export function findMemoryRoot(folder: string): string | undefined {
  const root = findTeamRoot(folder) ?? findProject(folder)?.root;
  const repository = root === undefined ? undefined : findRepository(root);
  if (!root || !repository || repository.gitDir === repository.commonDir) return root;
  const main = path.join(path.dirname(repository.commonDir), path.relative(repository.top, root));
  return path.basename(repository.commonDir) === ".git" && fs.existsSync(main) ? (findTeamRoot(main) ?? main) : root;
}
