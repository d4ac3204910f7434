import fs from "node:fs";
import { type Feature, requireFeature, tierOf } from "../backlog/feature";
import { readList } from "../backlog/feature-list/read";
import { graphProblems } from "../backlog/graph";
import type { CheckResult, Receipt } from "../backlog/receipt";
import { Receipts, receiptName } from "../backlog/receipts";
import { type Check, type CheckRun, checksOf, holdsUnitTests, runCheck } from "../gate/checks";
import { isRejection } from "../gate/review/answer";
import type { Stop } from "../gate/verdict";
import { readChecks } from "../project/capabilities";
import { type Config, readConfig } from "../project/config";
import { type Project, requireProject } from "../project/project";
import { newlyFoundChecks } from "../project/scan/scan";
import { Failure } from "../system/errors";
import { withScratchFolder } from "../system/files";
import { tryGit } from "../system/git";
import { journalFile } from "./record/journal-file";
import type { Caller } from "./workspace";

export interface VerifyOptions {
  ids: string[];
  allowClaimed?: boolean;
}

export interface Fault {
  kind: "claimed" | "criteria-changed" | "bad-receipt" | "not-passing" | "list" | "red" | "could-not-run";
  features: string[];
  message: string;
  remedy: string;
  tail?: string;
}

export interface VerifyResult {
  outcome: "passed" | Stop["outcome"];
  /** How many features were looked at, and how they stand. */
  features: number;
  verified: number;
  claimed: number;
  /** Reviews are not run again: this many were taken on their receipts' word. */
  reviewsOnTrust: number;
  checks: (CheckResult & { green: boolean })[];
  faults: Fault[];
}

/** Holds passing features to their receipts, and runs their checks again. It writes nothing and asks no model. */
export async function verify(caller: Caller, options: VerifyOptions): Promise<VerifyResult> {
  const project = requireProject(caller.cwd);
  const [{ features: all }, config] = [readList(project), readConfig(project)];
  const chosen =
    options.ids.length > 0
      ? [...new Set(options.ids)].map((id) => requireFeature(all, id))
      : all.filter(({ status }) => status === "passing");
  if (fs.existsSync(journalFile(project)))
    caller.progress("A `done` is under way or was interrupted; `foreman status` settles it");

  const receipts = new Receipts(project);
  const standings = await Promise.all(chosen.map((feature) => examine(feature, receipts, config)));
  const held = standings.flatMap((standing) => ("kind" in standing ? [] : standing));
  const doubts = standings.flatMap((standing) => ("kind" in standing ? standing : []));
  const ran = await runChecks(
    project,
    config,
    chosen.filter(({ status }) => status === "passing"),
    caller,
  );
  const faults: Fault[] = [
    ...graphProblems(all).map(
      ({ ids, message }): Fault => ({ kind: "list", features: ids, message, remedy: "Correct the list." }),
    ),
    ...doubts.filter(({ kind }) => kind !== "claimed" || !options.allowClaimed),
    ...ran.flatMap(({ run, features }) => (run.stop ? faultOf(run.stop, features) : [])),
  ];
  const refused = faults.some(({ kind }) => kind !== "could-not-run");
  return {
    outcome: refused ? "refused" : faults.length > 0 ? "unverified" : "passed",
    features: chosen.length,
    verified: held.length,
    claimed: doubts.filter(({ kind }) => kind !== "not-passing").length,
    reviewsOnTrust: held.filter(({ reviews }) => reviews.length > 0).length,
    checks: ran.map(({ run }) => ({ ...run.result, green: !run.stop })),
    faults,
  };
}

/** The receipt that makes a feature verified, or what is wrong. */
async function examine(feature: Feature, receipts: Receipts, config: Config): Promise<Receipt | Fault> {
  const { id } = feature;
  const fault = (
    kind: Fault["kind"],
    message: string,
    remedy = "Put it through the gate: foreman done <id>",
  ): Fault => ({ kind, features: [id], message: `${id} ${message}`, remedy });
  if (feature.status !== "passing") return fault("not-passing", `is ${feature.status}, not passing`);
  if (receipts.namesFor(id).length === 0)
    return fault("claimed", "is only claimed: it is marked passing, with no receipt");
  if (!receipts.isVerified(feature, config.tier))
    return fault("criteria-changed", "has had its criteria or tier changed since its receipt");

  const tier = tierOf(feature, config.tier);
  const remedy = "Restore the receipt from git, or run `foreman reopen <id>` and `foreman done <id>`.";
  try {
    const receipt = await receipts.read(receiptName(feature, tier));
    const terms = JSON.stringify([receipt?.feature, receipt?.tier, receipt?.criteria.map(({ text }) => text)]);
    if (!receipt || terms !== JSON.stringify([id, tier, feature.acceptance]))
      return fault("bad-receipt", "has a receipt that was given for something else", remedy);
    const approved = receipt.reviews.length > 0 && !receipt.reviews.some(isRejection);
    return approved || tier === "light"
      ? receipt
      : fault("bad-receipt", "has a receipt with no approving review", remedy);
  } catch (error) {
    if (error instanceof Failure) return fault("bad-receipt", `has an unreadable receipt: ${error.message}`, remedy);
    throw error;
  }
}

/** Each distinct command runs once, whichever features share it. */
async function runChecks(
  project: Project,
  config: Config,
  features: readonly Feature[],
  { progress }: Caller,
): Promise<{ run: CheckRun; features: string[] }[]> {
  const tracked = tryGit(project.root, ["ls-files", "-z"])?.split("\0") ?? [];
  const checks = { ...newlyFoundChecks(project), ...readChecks(project) };
  const needsTests = holdsUnitTests(tracked, checks) ? "the project has tests" : undefined;
  const byCommand = new Map<string, { check: Check; features: string[] }>();
  const enter = (check: Check, ids: string[]): void => {
    const entry = byCommand.get(check.command) ?? { check, features: [] };
    entry.features.push(...ids);
    byCommand.set(check.command, entry);
  };
  for (const check of checksOf({ checks, criteria: [] }, needsTests)) enter(check, []);
  for (const { id, acceptance } of features) {
    for (const check of checksOf({ checks: {}, criteria: acceptance }))
      enter({ ...check, name: `${id} ${check.name}` }, [id]);
  }
  return withScratchFolder(async (logFolder) => {
    const runs = [];
    for (const { check, features } of byCommand.values()) {
      runs.push({
        features,
        run: await runCheck(check, { cwd: project.root, timeoutSeconds: config.timeouts.check, logFolder, progress }),
      });
    }
    return runs;
  });
}

function faultOf({ outcome, reasons, remedy, tail }: Stop, features: string[]): Fault {
  return { kind: outcome === "refused" ? "red" : "could-not-run", features, message: reasons.join(" "), remedy, tail };
}
