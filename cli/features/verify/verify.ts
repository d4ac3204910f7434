import type { Check, CheckRun } from "../../gate/checks";
import { runChecks } from "../../gate/run-checks";
import type { Stop } from "../../gate/verdict";
import { withScratchFolder } from "../../system/files";
import type { CheckResult, Receipt } from "../../tasks/receipt";
import type { BranchSummary } from "../summary/summary";
import { type Fault, refuses } from "./fault";
import type { RangeReport } from "./range";
import type { RepeatReview } from "./review";

export interface VerifyOptions {
  ids: string[];
  allowClaimed?: boolean;
  base?: string;
  strict?: boolean;
  review?: boolean;
  mark?: boolean;
  /** `false` leaves the project's own checks to other CI. The `run:` criteria are still run. */
  checks?: boolean;
}

export interface VerifyResult {
  outcome: "passed" | Stop["outcome"];
  /** How many features were looked at, which, and how many of them are verified or not. */
  features: number;
  ids: string[];
  verified: number;
  claimed: number;
  /** Reviews that were not run again. Their receipts were trusted. */
  reviewsOnTrust: number;
  checks: (CheckResult & { green: boolean })[];
  checksLeftOut: boolean;
  range: RangeReport | null;
  /** Only with `--base`. */
  branch?: BranchSummary;
  reviewed: RepeatReview[];
  faults: Fault[];
  marked: string[];
  onBoard?: boolean;
}

/** A check to run again, and the tasks that have it as a criterion. For a project's own check, `ids` is empty. */
export interface Recheck extends Check {
  ids: string[];
  run: (logFolder: string) => Promise<CheckRun>;
}

/** What a list (list.ts) or a board (board/verify.ts) gives to `verify`. */
export interface Verifiable {
  ids: string[];
  /** For each id, the receipt that makes it verified, or what is wrong. */
  receipts: (Receipt | Fault)[];
  /** What is wrong with the backlog as a whole. */
  faults: Fault[];
  checks: Recheck[];
  range?: RangeReport;
  branch?: BranchSummary;
  review?: (valid: Receipt[], checks: CheckResult[]) => Promise<{ reviewed: RepeatReview[]; faults: Fault[] }>;
  /** Sets the broken features to `needs_review`, and returns their ids. */
  mark?: (faults: Fault[]) => string[];
  onBoard?: boolean;
}

/** Compares passing tasks with their receipts, and runs their checks again. Only `mark` changes the project. */
export async function verify(subject: Verifiable, options: VerifyOptions): Promise<VerifyResult> {
  const valid = subject.receipts.flatMap((each) => ("kind" in each ? [] : each));
  const invalid = subject.receipts.flatMap((each) => ("kind" in each ? each : []));
  const { checks, failed } = await recheck(subject.checks);
  const faults = [
    ...subject.faults,
    ...invalid.filter(({ kind }) => kind !== "claimed" || !options.allowClaimed),
    ...failed,
  ];

  // As in the gate, no model is paid to look at work that has already failed.
  const again = faults.length === 0 ? await subject.review?.(valid, checks) : undefined;
  faults.push(...(again?.faults ?? []));
  const reviewed = again?.reviewed ?? [];
  const isOnTrust = ({ feature, reviews }: Receipt): boolean =>
    reviews.length > 0 && !reviewed.some((each) => each.feature === feature);
  return {
    outcome: faults.some(refuses) ? "refused" : faults.length > 0 ? "unverified" : "passed",
    features: subject.ids.length,
    ids: subject.ids,
    verified: valid.length,
    claimed: invalid.filter(({ kind }) => kind !== "not-passing").length,
    reviewsOnTrust: valid.filter(isOnTrust).length,
    checks,
    checksLeftOut: options.checks === false,
    range: subject.range ?? null,
    branch: subject.branch,
    reviewed,
    faults,
    marked: subject.mark?.(faults) ?? [],
    onBoard: subject.onBoard,
  };
}

async function recheck(rechecks: readonly Recheck[]): Promise<{ checks: VerifyResult["checks"]; failed: Fault[] }> {
  const runs = await withScratchFolder((logFolder) =>
    runChecks(rechecks, ({ run }) => run(logFolder), { keepGoing: true }),
  );
  const failed = runs.flatMap(({ check, stop }): Fault | [] => {
    if (!stop) return [];
    const { outcome, reasons, remedy, tail } = stop;
    const kind = outcome === "refused" ? "red" : "could-not-run";
    return { kind, features: check.ids, message: reasons.join(" "), remedy, check: check.name, tail };
  });
  return { checks: runs.map(({ result, stop }) => ({ ...result, green: !stop })), failed };
}
