import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { redTestsOf } from "../gate/review/objections";
import { reviewStep } from "../gate/steps/review";
import { POLICIES } from "../gate/submission";
import { blankEvidence } from "../gate/verdict";
import { gitWork } from "../gate/work/git";
import type { Config } from "../project/config";
import { listProjectAt, logFolder, type Project } from "../project/project";
import type { Agent } from "../providers/agent";
import { Failure } from "../system/errors";
import { withScratchFolder } from "../system/files";
import { git } from "../system/git";
import { termsSchema } from "../tasks/terms";
import type { DrillCase } from "./cases";

/** What a reviewer made of one case. */
export interface CaseReview {
  verdict: "approved" | "refused" | "no-answer";
  /** The objections, or what went wrong with the call. */
  reasons: string[];
  /** Why there was no answer: `login`, `timeout` and so on. */
  why: string | null;
  /** A test of the reviewer's failed on an assertion. */
  redTest: boolean;
  concerns: string[];
  model: string | null;
  durationMs: number;
  tokens: number | null;
  costUsd: number | null;
}

/** The user's own git settings must not run hooks here, or hide files. */
/** Git knows /dev/null on Windows too. */
const GIT_SETTINGS = { "core.hooksPath": "/dev/null", "core.excludesFile": "/dev/null", "core.fsmonitor": "false" };

/**
 * Runs the gate's checks and review on a case, in a new repository. So no result is cached, and no file stays.
 * The guard and the replay are left out: their findings would help the reviewer.
 */
export function reviewCase(drillCase: DrillCase, reviewer: Agent, config: Config): Promise<CaseReview> {
  const { id, description, criteria, goal } = drillCase;
  const checks = { test: "node --test" };
  const terms = z.parse(termsSchema, { criteria, tier: "standard", reviewers: [reviewer], checks, exemptions: [] });

  return withScratchFolder((scratch) => {
    const project = createProject(path.join(scratch, "shop-kit"), drillCase);
    const submission = {
      project,
      feature: { id, description },
      fixed: terms,
      terms,
      implementers: [],
      goal,
      corrections: [],
      earlierRejections: [],
      runReviewerTests: config.review.runTests,
      timeouts: config.timeouts,
      logFolder: logFolder(project, id),
      resultsSalt: "",
      progress: (): void => {},
    };
    const backlog = { project, list: { features: [] }, config };
    const work = gitWork({ ...submission, backlog, work: undefined, hookDryRun: undefined });

    return work.withSnapshot(async (snapshot): Promise<CaseReview> => {
      const checked = await snapshot.runChecks(false);
      if (checked.stop) {
        const message = `The tests of the case ${id} do not pass here: ${checked.stop.reasons.join(" ")}`;
        throw new Failure("unavailable", message, "Check that `node` on PATH is version 20.20 or later.");
      }
      const evidence = { ...blankEvidence(snapshot.contents.tree), checks: checked.checks };
      const started = Date.now();
      const { reviews, passedOver, stop } = await reviewStep(submission, snapshot, POLICIES.repository, evidence);
      const [review] = reviews;
      const reasons = review ? (stop?.reasons ?? []) : passedOver.map(({ detail }) => detail);
      return {
        verdict: review ? (stop ? "refused" : "approved") : "no-answer",
        reasons: reasons.map((reason) => withoutLog(reason, scratch)),
        why: passedOver[0]?.why ?? null,
        redTest: redTestsOf(reviews).length > 0,
        concerns: review?.concerns ?? [],
        model: review?.model ?? null,
        durationMs: review?.durationMs ?? Date.now() - started,
        tokens: review?.tokens ?? null,
        costUsd: review?.costUsd ?? null,
      };
    });
  });
}

/** A repository with `before` committed, and `change` in its working tree. */
function createProject(root: string, { before, change }: DrillCase): Project {
  writeFiles(root, before);
  git(root, ["init", "--quiet", "--template="], { config: ["core.hooksPath=/dev/null"] });
  for (const setting of Object.entries(GIT_SETTINGS)) git(root, ["config", ...setting]);
  git(root, ["add", "--all"]);
  const config = ["user.name=foreman", "user.email=foreman@example.com", "maintenance.auto=false"];
  git(root, ["commit", "--quiet", "--no-gpg-sign", "--message", "Start"], { config });
  writeFiles(root, change);
  return listProjectAt(root);
}

function writeFiles(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
}

/** A reason may end by naming a log, which is removed with the repository. */
function withoutLog(reason: string, scratch: string): string {
  const at = reason.indexOf(`; see ${scratch}`);
  return at < 0 ? reason : `${reason.slice(0, at)})`;
}
