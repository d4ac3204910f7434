import { ScratchIndex } from "../../gate/change/trees";
import { readConfig } from "../../project/config";
import { type Project, requireRepository } from "../../project/project";
import { isStateIgnored, setupFiles } from "../../project/state";
import { Failure } from "../../system/errors";
import { git, gitList, resolveCommit } from "../../system/git";
import { lastLines } from "../../system/text";
import { requireAbleToCommit } from "./commit";
import { commitHooks } from "./hook-folder";
import { HookRunner } from "./hook-runner";
import { commitWithState } from "./reformatted";

const OUR_PREFIX = "chore(foreman): ";

/** Commits what is pending in ai/, and nothing else. Returns the commit, if there was anything. */
export async function commitState(project: Project, message: string): Promise<string | undefined> {
  const repository = requireRepository(project);
  const { top } = repository;
  const state = [project.list, project.log, project.receipts].map(({ name }) => project.prefix + name);
  const ours = [...state, ...setupFiles(project)];
  const listed = gitList(top, ["status", "--porcelain", "-z", "--no-renames", "--ignored", "-uall", "--", ...ours]);
  const isIgnored = listed.some((line) => line.startsWith("!!")) && isStateIgnored(project);
  const pending = listed.filter((line) => !(isIgnored && line.startsWith(`${project.prefix}ai/`, 3)));
  if (pending.length === 0) return undefined;
  requireAbleToCommit(project);

  const files = pending.map((line) => line.slice(3));
  const index = new ScratchIndex(repository).copyUsers();
  try {
    const head = resolveCommit(top);
    index.run(["read-tree", ...(head ? ["--reset", "-i", head] : ["--empty"])]);
    index.update(["--add", "--replace", "--remove"], files);
    const changes = index.list(["diff", "--cached", "--name-only", "-z"]).length > 0;
    if (changes) await commitIndex(project, index, message);
    // The user's index follows for these files alone.
    git(top, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { input: files.join("\0") });
    return changes ? resolveCommit(top) : undefined;
  } finally {
    index.dispose();
  }
}

async function commitIndex(project: Project, index: ScratchIndex, message: string): Promise<void> {
  const repository = requireRepository(project);
  const runner = new HookRunner(repository, index, { timeoutSeconds: readConfig(project).timeouts.check });
  const mayReword = message.startsWith(OUR_PREFIX) && commitHooks(project).has("commit-msg");
  const found = mayReword ? await runner.findSubject(message, { mayReword }) : { subject: message };
  const job = "refusal" in found ? found.refusal : await commitWithState(project, index, runner, found.subject);
  if (job.exitCode === 0) return;
  throw new Failure(
    "unavailable",
    `ai/ could not be committed: ${lastLines(job.output, 8)}`,
    "Mend what git or its hook reports, and commit ai/.",
  );
}
