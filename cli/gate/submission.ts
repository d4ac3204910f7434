import type { Config } from "../project/config";
import type { Project } from "../project/project";
import type { Approval, Finding } from "../tasks/receipt";
import type { Terms } from "../tasks/terms";
import type { Work } from "../tasks/worktree-state";
import type { Change } from "./change/change";
import type { Check } from "./checks";
import type { Progress, Stop } from "./verdict";

/** A feature's terms and the working tree that claims to meet them. */
export interface Submission {
  project: Project;
  /** With none, only the guard and the checks run. */
  feature: { id: string; description: string } | undefined;
  /** With none, the change is whatever differs from HEAD. */
  work: Work | undefined;
  /** The terms as the first claim fixed them, and as the working files now have them. */
  fixed: Terms;
  terms: Terms;
  /** Puts the `block` findings to the reviewer. */
  explanation: string | undefined;
  /** A person's earlier approval, which counts if it is of this very tree and these terms. */
  approval: Approval | undefined;
  /** The person who is approving now. */
  approver: string | undefined;
  /** The gate ends before the review, which is somebody else's to ask for. */
  withoutReview: boolean;
  /** What the caller knows of the rest of the backlog: how it was tampered with, and what the change may break. */
  listFindings: (change: Change) => Finding[];
  regressions: (change: Change) => Promise<Check[]>;
  /** Tries the user's git hooks on a judged tree before the slow steps. They may refuse, or rewrite judged files. */
  tryHooks?: (tree: string) => Promise<{ stop?: Stop; rewritten: string[] }>;
  implementers: readonly string[];
  earlierRejections: readonly string[];
  timeouts: Config["timeouts"];
  logFolder: string;
  resultsSalt: string;
  progress: Progress;
}
