import type { Config } from "../project/config";
import type { Project } from "../project/project";
import type { Approval, Rejection } from "../tasks/receipt";
import type { Terms } from "../tasks/terms";
import type { Progress } from "./verdict";

/** The id under which an ad hoc change goes through the gate. No command takes it, so no message may name it. */
export const ADHOC_ID = "(ad hoc)";

/** What the gate is asked: a task, its terms, and what happened to it so far. */
export interface Submission {
  project: Project;
  /** With none, only the guard and the checks run. */
  feature: { id: string; description: string } | undefined;
  /** The terms as the first claim fixed them, and as the working files now have them. */
  fixed: Terms;
  terms: Terms;
  /** The claim's own reviewers, if none is installed and `fixed` has others in their place. */
  replacedReviewers?: Terms["reviewers"];
  /** Asks the reviewer to accept the `block` findings, or to withdraw a defect. */
  explanation?: string;
  /** A person's earlier approval. It counts only for the same files and the same terms. */
  approval?: Approval;
  /** The person who is approving now. */
  approver?: string;
  /** The gate ends before the review, because somebody else will ask for it. */
  withoutReview?: boolean;
  /** The vendors of those who did the work. */
  implementers: readonly string[];
  /** The project's goal, and the corrections that apply to all work in it. */
  goal?: string;
  corrections: readonly string[];
  /** The reasons of all rejections by reviewers, and the details of the last one. */
  earlierRejections: readonly string[];
  lastRejection?: Rejection;
  /** `review.runTests` */
  runReviewerTests: boolean;
  timeouts: Config["timeouts"];
  logFolder: string;
  resultsSalt: string;
  progress: Progress;
}

/** How the gate differs between layouts. */
export interface Policy {
  /** What must show that a light task is done, since no reviewer looks at it. */
  lightNeeds: "nothing" | "command" | "command-or-test";
  /** How many vendors must approve a critical task, unless a person does. */
  criticalVendors: number;
}

export const POLICIES = {
  repository: { lightNeeds: "command-or-test", criticalVendors: 2 },
  /** A folder has no earlier version, so no test in it can be shown to be new. */
  folder: { lightNeeds: "command", criticalVendors: 2 },
  /** On a board a person reads the audit, and a supervisor approves a critical task when it is closed. */
  board: { lightNeeds: "nothing", criticalVendors: 1 },
} satisfies Record<string, Policy>;
