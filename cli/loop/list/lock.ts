import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { type Project, requireRepository, withProjectLock } from "../../project/project";
import { Failure } from "../../system/errors";
import { listFolder } from "../../system/files";
import type { Repository } from "../../system/git";
import { readJson, writeJson } from "../../system/json";
import { startHeartbeat, writtenAfterHeartbeat } from "../../system/lock";
import { isAlive, thisProcess } from "../../system/owner";

const WAIT_FOR_GIT_MS = 3000;

/** Allows one run for a tree. Returns the function that frees the tree again. */
export async function lockRun(project: Project): Promise<() => void> {
  const repository = requireRepository(project);
  const file = path.join(repository.gitDir, "foreman", "run.json");
  const isNewer = writtenAfterHeartbeat(file);
  const crashed = withProjectLock(project, () => {
    const earlier = readJson(file, z.object({ version: z.literal(1), owner: z.string() }));
    if (earlier && isAlive(earlier.owner))
      throw new Failure(
        "unavailable",
        `Another \`foreman run\` is working in this tree, as process ${earlier.owner.split("-")[1]}.`,
        "Wait for that run to finish, or stop it.",
      );
    writeJson(file, { version: 1, owner: thisProcess() });
    return earlier !== undefined;
  });
  const stopHeartbeat = startHeartbeat(file);
  if (crashed) await clearGitLocks(repository, isNewer);
  return () => {
    stopHeartbeat();
    fs.rmSync(file, { force: true });
  };
}

/**
 * A git that was killed with the last run leaves locks that would stop every later one. A lock that is newer than that
 * run is the user's, and stays.
 */
async function clearGitLocks({ gitDir, commonDir }: Repository, isNewer: (file: string) => boolean): Promise<void> {
  const inside = (folder: string): string[] => listFolder(folder).map((name) => path.join(folder, name));
  const workers = inside(path.join(commonDir, "worktrees")).filter((folder) => /^worker-/.test(path.basename(folder)));
  const refs = fs
    .readdirSync(path.join(commonDir, "refs"), { recursive: true, encoding: "utf8" })
    .map((name) => path.join(commonDir, "refs", name));
  const isLock = (file: string): boolean => file.endsWith(".lock");
  const locks = [
    ...workers.flatMap(inside).filter(isLock),
    ...[...inside(gitDir), ...inside(commonDir), ...refs].filter((file) => isLock(file) && !isNewer(file)),
  ];
  const deadline = Date.now() + WAIT_FOR_GIT_MS;
  while (Date.now() < deadline && locks.some((file) => fs.existsSync(file))) await sleep(100);
  for (const file of locks) fs.rmSync(file, { force: true });
}
