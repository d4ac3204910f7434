import fs from "node:fs";
import path from "node:path";
import type { ScratchIndex } from "../../gate/change/trees";
import { unlessMissing } from "../../system/errors";
import type { Repository } from "../../system/git";
import { type JobResult, runJob } from "../../system/process";
import type { Hook } from "./hook-folder";
import { rewordings } from "./message";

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
    return this.git(["hook", "run", "--ignore-missing", hook, "--", ...args]);
  }

  /** The first wording of a subject that the hooks take, or else their objection to it as given. */
  async findSubject(
    subject: string,
    { mayReword, compose = String, files = [] }: Wording,
  ): Promise<{ subject: string } | { refusal: JobResult }> {
    const refusal = await this.tryMessage(compose(subject));
    if (refusal.exitCode === 0) return { subject };
    // The log keeps the first objection, which is the one that is shown.
    const unlogged = new HookRunner(this.repository, this.index, { timeoutSeconds: this.limits.timeoutSeconds });
    for (const other of mayReword && refusal.ended === "exited" ? rewordings(subject, refusal.output, files) : []) {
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
  /** Makes the whole message from a subject. */
  compose?: (subject: string) => string;
  /** What the commit changes. */
  files?: readonly string[];
}
