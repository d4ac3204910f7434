import fs from "node:fs";
import type { Stop } from "../../gate/verdict";
import { readChecks } from "../../project/capabilities";
import { readConfig } from "../../project/config";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { requireFeature } from "../../tasks/feature";
import { graphProblems } from "../../tasks/graph";
import { readList } from "../../tasks/read-list";
import type { CheckResult } from "../../tasks/receipt";
import { Receipts } from "../../tasks/receipts";
import { journalFile } from "../commit/journal-file";
import { markForReview } from "../move";
import { openProject } from "../workspace";
import { runChecks } from "./checks";
import { type Fault, refuses } from "./fault";
import { guardRange, type RangeReport } from "./range";
import { examine } from "./receipts";
import { type RepeatReview, reviewAgain } from "./review";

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
  /** How many features were looked at, which, and how they stand. */
  features: number;
  ids: string[];
  verified: number;
  claimed: number;
  /** Reviews that were not run again, but taken on their receipts' word. */
  reviewsOnTrust: number;
  checks: (CheckResult & { green: boolean })[];
  checksLeftOut: boolean;
  range: RangeReport | null;
  reviewed: RepeatReview[];
  faults: Fault[];
  marked: string[];
  onBoard?: boolean;
}

const BROKEN: readonly Fault["kind"][] = ["criteria-changed", "bad-receipt", "red", "rejected"];

/** Holds passing features to their receipts, and runs their checks again. Only `mark` changes the project. */
export async function verify(session: Session, options: VerifyOptions): Promise<VerifyResult> {
  if (options.base === undefined && (options.review || options.strict)) {
    const flag = options.review ? "--review" : "--strict";
    throw new Failure("invalid", `${flag} needs a range.`, `Name its start: foreman verify ${flag} --base origin/main`);
  }
  const project = options.mark ? await openProject(session) : session.requireProject();
  const { features: all } = readList(project);
  const chosen =
    options.ids.length > 0
      ? [...new Set(options.ids)].map((id) => requireFeature(all, id))
      : all.filter(({ status }) => status === "passing");
  const passing = chosen.filter(({ status }) => status === "passing");
  if (fs.existsSync(journalFile(project)))
    session.progress("A `done` is under way or was interrupted; `foreman status` settles it");

  const present = { config: readConfig(project), checks: readChecks(project) };
  const range =
    options.base === undefined ? undefined : guardRange(project, options.base, present, options.strict === true);
  const settings = range?.settings ?? present;
  const receipts = new Receipts(project);
  const standings = await Promise.all(chosen.map((feature) => examine(feature, receipts, settings.config.tier)));
  const held = standings.flatMap((standing) => ("kind" in standing ? [] : standing));
  const doubts = standings.flatMap((standing) => ("kind" in standing ? standing : []));
  const ran = await runChecks(project, settings, passing, options.checks !== false, session.progress);
  const faults: Fault[] = [
    ...graphProblems(all).map(
      ({ ids, message }): Fault => ({ kind: "list", features: ids, message, remedy: "Correct the list." }),
    ),
    ...(range?.faults ?? []),
    ...doubts.filter(({ kind }) => kind !== "claimed" || !options.allowClaimed),
    ...ran.faults,
  ];

  // As in the gate, no model is paid to look at work that has already failed.
  const again =
    range && options.review && faults.length === 0
      ? await reviewAgain({ project, range, passing, held, checks: ran.checks, progress: session.progress })
      : { reviewed: [], faults: [] };
  faults.push(...again.faults);
  const heard = new Set(again.reviewed.map(({ feature }) => feature));
  const broken = faults
    .filter(({ kind }) => options.mark && BROKEN.includes(kind))
    .flatMap(({ features, message }) => features.map((id) => ({ id, reason: message })));
  return {
    outcome: faults.some(refuses) ? "refused" : faults.length > 0 ? "unverified" : "passed",
    features: chosen.length,
    ids: chosen.map(({ id }) => id),
    verified: held.length,
    claimed: doubts.filter(({ kind }) => kind !== "not-passing").length,
    reviewsOnTrust: held.filter(({ feature, reviews }) => reviews.length > 0 && !heard.has(feature)).length,
    checks: ran.checks,
    checksLeftOut: options.checks === false,
    range: range?.report ?? null,
    reviewed: again.reviewed,
    faults,
    marked: markForReview(session, project, "verify", broken),
  };
}
