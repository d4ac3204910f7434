import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ScratchIndex } from "../../gate/change/trees";
import { type Project, requireRepository, withProjectLock } from "../../project/project";
import { setupFiles, stateFilter } from "../../project/state";
import type { JobResult } from "../../system/process";
import type { HookRunner } from "./hook-runner";

/**
 * Commits an index that holds state, of which hooks may reformat the JSON. If they do so and refuse, it is committed
 * as they want it. If they do so and stage nothing, the files go back to how they were committed.
 */
export async function commitWithState(
  project: Project,
  index: ScratchIndex,
  runner: HookRunner,
  message: string,
): Promise<JobResult> {
  let job = await runner.commit(message);
  const mended = job.exitCode !== 0 && job.ended === "exited" ? reformattedState(project, index) : [];
  if (mended.length > 0) {
    index.update([], mended);
    job = await runner.commit(message);
  }
  if (job.exitCode !== 0) return job;
  withProjectLock(project, () => {
    const unstaged = reformattedState(project, index);
    if (unstaged.length > 0) index.run(["checkout-index", "--force", "--", ...unstaged]);
  });
  return job;
}

/** Files of ours that say on disk just what they say in the index, in another layout. */
function reformattedState(project: Project, index: ScratchIndex): string[] {
  const { top } = requireRepository(project);
  const saysTheSame = (file: string): boolean => {
    const staged = index.run(["cat-file", "blob", `:0:${file}`]);
    try {
      return isDeepStrictEqual(JSON.parse(staged), JSON.parse(fs.readFileSync(path.join(top, file), "utf8")));
    } catch {
      return false;
    }
  };
  const modified = index.list([
    "ls-files",
    "-z",
    "--modified",
    "--",
    `${project.prefix}ai/`,
    project.prefix + project.list.name,
  ]);
  const [isState, setup] = [stateFilter(project), setupFiles(project)];
  return modified.filter((file) => (isState(file) || setup.includes(file)) && saysTheSame(file));
}
