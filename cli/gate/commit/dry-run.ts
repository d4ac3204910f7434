import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { resolveCommit } from "../../system/git";
import type { JobResult } from "../../system/process";
import { lastLines, plain } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import type { WorkInProgress } from "../../tasks/worktree-state";
import type { ScratchIndex } from "../change/trees";
import { KeptResults } from "../results";
import type { Submission } from "../submission";
import type { Stop } from "../verdict";
import type { StepResult } from "../work/work";
import { ensureCommitHooks, HookRunner, watchHooks } from "./hooks";
import { commitMessage, subjectOf } from "./message";
import { stageCommit, stageWithoutState, unfinishedOperation } from "./stage";
import { commitStyle } from "./style";

interface Plan {
  feature: Feature;
  work: WorkInProgress | undefined;
  /** What `-m` gave. */
  message: string | undefined;
  /** Adds the trailers to a subject. By default they are a feature's. */
  compose?: (subject: string) => string;
  /** False for `check`, which takes no `-m` and so only warns of a subject that the hooks refuse. */
  willCommit: boolean;
}

/** Tries the user's commit hooks before the slow steps, while a refusal or a reformatted file still costs little. */
export class HookDryRun {
  /** What to commit with: as planned, or as reworded for the hooks. */
  subject: string;
  private readonly isOurSubject: boolean;
  private readonly log: string;

  constructor(
    private readonly session: Session,
    private readonly submission: Submission,
    private readonly plan: Plan,
  ) {
    const given = plain(plan.message ?? "").trim();
    this.subject = given || subjectOf(plan.feature, commitStyle(requireRepository(submission.project).top));
    this.isOurSubject = !given;
    this.log = path.join(submission.logFolder, "hooks.log");
  }

  async run(tree: string): Promise<StepResult> {
    const { session, submission, plan } = this;
    const { project, timeouts, progress } = submission;
    const repository = requireRepository(project);
    // Git sets this variable for a hook, and a hook that calls foreman must not be started by it in turn.
    if (session.isImplementer || process.env.GIT_INDEX_FILE || unfinishedOperation(repository)) return {};
    const hooks = ensureCommitHooks(project);
    if (hooks.size === 0) return {};

    const kept = new KeptResults(submission, "hooks", z.string());
    const scripts = [...hooks].map(([name, file]) => [name, digest(fs.readFileSync(file))]);
    const filesKey = [tree, scripts];
    const messageKey = [...filesKey, plan.feature.id, this.subject, this.isOurSubject];
    const accepted = kept.get(messageKey);
    if (accepted) {
      this.subject = accepted;
      return {};
    }

    progress("Trying the git hooks");
    const stage = plan.work?.isAdhoc ? stageWithoutState : stageCommit;
    const index = stage(project, { tree, head: resolveCommit(repository.top) ?? null });
    try {
      const runner = new HookRunner(repository, index, { timeoutSeconds: timeouts.check, logFile: this.log });
      if (hooks.has("pre-commit") && !kept.get(filesKey)) {
        const outcome = await this.tryFiles(runner, index, tree);
        if (outcome.stop || outcome.rewritten?.length) return outcome;
        kept.put(filesKey, tree);
      }
      const found = await runner.findSubject(this.subject, {
        mayReword: this.isOurSubject,
        prefixed: subjectOf(plan.feature),
        compose: plan.compose ?? ((subject) => commitMessage(subject, plan.feature.id, [])),
        files: index.list(["diff", "--cached", "--name-only", "-z"]),
      });
      if ("refusal" in found) return { stop: this.subjectRefused(found.refusal) };
      if (found.subject !== this.subject) progress(`Reworded the subject for the git hooks: ${found.subject}`);
      this.subject = found.subject;
      kept.put(messageKey, found.subject);
      return {};
    } finally {
      index.dispose();
    }
  }

  /** A hook that fixes files and then fails is asking to be run again, so that is not treated as a refusal. */
  private async tryFiles(runner: HookRunner, index: ScratchIndex, tree: string): Promise<StepResult> {
    const rewrittenSince = watchHooks(this.submission.project, this.plan.work, tree);
    const job = await runner.run("pre-commit");
    const rewritten = rewrittenSince(index.run(["write-tree"]));
    if (job.exitCode === 0 || (rewritten.length > 0 && job.ended === "exited")) return { rewritten };
    const remedy = "Fix what the hook reports; hooks are never bypassed.";
    return { stop: this.stopFor(job, "The pre-commit hook refuses the change.", remedy) };
  }

  private subjectRefused(job: JobResult): Stop | undefined {
    const reason = `The git hooks refuse the commit message "${this.subject.split("\n")[0]}".`;
    if (!this.plan.willCommit) {
      const flag = this.plan.work?.isAdhoc ? "--adhoc" : "-m";
      this.submission.progress(`${reason} Give \`done\` another with ${flag}. See ${this.log}`);
      return undefined;
    }
    // No implementer can fix this, and every later feature would meet it too.
    if (this.isOurSubject && this.plan.work?.byLoop && job.ended === "exited") {
      throw new Failure(
        "unavailable",
        `${reason} No other wording passed either.\n${lastLines(job.output, 8)}`,
        "Finish this feature with `foreman done -m '<subject>'`. For unattended runs, have a prepare-commit-msg hook add what is required.",
      );
    }
    return this.stopFor(job, reason, "Use -m to give a message that the hooks accept; hooks are never bypassed.");
  }

  private stopFor(job: JobResult, reason: string, remedy: string): Stop {
    const shown = { step: "record", tail: lastLines(job.output, 40), log: this.log } as const;
    if (job.ended !== "timeout")
      return { ...shown, code: "hook-refused", outcome: "refused", reasons: [reason], remedy };
    return {
      ...shown,
      code: "hook-timed-out",
      outcome: "unverified",
      reasons: [`A git hook timed out after ${this.submission.timeouts.check} s.`],
      remedy: "If the hook needs longer, raise timeouts.check in ai/foreman.json.",
    };
  }
}
