import type { Work } from "../backlog/ledger";
import type { Terms } from "../backlog/terms";
import type { Config } from "../project/config";
import type { Project } from "../project/project";
import type { Progress } from "./verdict";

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
  implementers: readonly string[];
  earlierRejections: readonly string[];
  timeouts: Config["timeouts"];
  logFolder: string;
  progress: Progress;
}
