import fs from "node:fs";
import path from "node:path";
import { readConfig } from "../../project/config";
import { type Project, requireRepository } from "../../project/project";
import { setupFiles } from "../../project/state";
import { Failure } from "../../system/errors";
import { git, gitList, resolveCommit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines } from "../../system/text";
import { requireAbleToCommit } from "./commit";

/** Commits what is pending in ai/, and nothing else. Returns the commit, if there was anything. */
export async function commitState(project: Project, message: string): Promise<string | undefined> {
  const { top } = requireRepository(project);
  const state = [project.list, project.log, project.receipts].map(({ name }) => project.prefix + name);
  const ours = [...state, ...setupFiles(project)];
  const pending = gitList(top, ["status", "--porcelain", "-z", "--no-renames", "--ignored", "-uall", "--", ...ours]);
  if (pending.length === 0) return undefined;
  requireAbleToCommit(project);

  const isPending = (name: string): boolean => pending.some((line) => line.slice(3).startsWith(name));
  const paths = ours.filter(isPending);
  const present = paths.filter((name) => fs.existsSync(path.join(top, name)));
  if (present.length > 0) git(top, ["add", "--force", "--all", "--", ...present]);
  const job = await runJob({
    command: [
      "git",
      "commit",
      "--quiet",
      "--only",
      "--message",
      message,
      "--",
      ...paths.map((name) => `:(literal)${name}`),
    ],
    cwd: top,
    timeoutSeconds: readConfig(project).timeouts.check,
  });
  if (job.exitCode === 0) return resolveCommit(top);
  throw new Failure(
    "unavailable",
    `ai/ could not be committed: ${lastLines(job.output, 8)}`,
    "Mend what git or its hook reports, and commit ai/.",
  );
}
