import { commitMessage } from "../gate/commit/message";
import { requireAbleToCommit } from "../gate/commit/stage";
import { keepsChanging } from "../gate/gate";
import type { Stop, Verdict } from "../gate/verdict";
import { receiptOf } from "../gate/verdict";
import { legacyReviewers } from "../project/legacy-environment";
import { logFolder, worksOutsideGit } from "../project/project";
import type { Session } from "../project/session";
import { isStateIgnored } from "../project/state";
import { Failure } from "../system/errors";
import { clip, someOf } from "../system/text";
import type { Feature } from "../tasks/feature";
import { record } from "../tasks/log";
import type { Receipt } from "../tasks/receipt";
import { Receipts } from "../tasks/receipts";
import { updateTaskHistory } from "../tasks/task-history";
import { admit, requireTreeToItself } from "./admit";
import { type GateOptions, type Judged, judge, rememberRefusal } from "./check";
import { recordPass } from "./commit/record";
import { type LoadedList, loadList, openList } from "./loaded-list";
import { note } from "./move";

export interface DoneOptions extends GateOptions {
  commit: boolean;
  message?: string;
  notes?: string;
}

export type DoneResult =
  | { kind: "already"; feature: Feature }
  /** It passed, but could not land, and is in progress again. */
  | { kind: "sent-back"; feature: Feature; stop: Stop }
  | { kind: "stopped"; feature: Feature; verdict: Verdict & { stop: Stop } }
  | {
      kind: "passed";
      feature: Feature;
      verdict: Verdict;
      receipt: Receipt;
      receiptFile: string;
      commit: string | null;
      landedOn?: string;
      /** There is no repository to commit to. */
      outsideGit?: boolean;
      /** The user keeps ai/ out of git. */
      withoutState?: boolean;
    };

/** Runs the gate, and records a pass: receipt, status, log line and one commit, all or nothing. */
export async function done(session: Session, options: DoneOptions): Promise<DoneResult> {
  if (session.isImplementer)
    throw new Failure(
      "refused",
      "The loop runs the gate when you have ended.",
      "Try it with `foreman check`, then end.",
    );
  const loaded = await openList(session);
  const { project } = loaded;
  const feature = admit(loaded, options.id);
  if (new Receipts(project).isVerified(feature)) return { kind: "already", feature };
  requireTreeToItself(loaded, feature);
  if (options.commit && !worksOutsideGit(project)) requireAbleToCommit(project);

  if (options.notes?.trim()) await note(session, { id: feature.id, text: options.notes });

  let result = await attempt(loaded, session, feature, options);
  if (result.kind === "rewritten") {
    session.progress(`A git hook rewrote ${someOf(result.files)}: going once more`);
    const again = loadList(project, session);
    result = await attempt(again, session, admit(again, feature.id), options);
  }
  if (result.kind === "rewritten") {
    result = {
      kind: "stopped",
      feature,
      verdict: { ...result.verdict, stop: keepsChanging("the git hooks", result.files) },
    };
  }
  if (result.kind === "stopped") {
    const awaitsApproval = result.verdict.stop.code === "needs-approval" || undefined;
    updateTaskHistory(project, feature.id, () => ({ awaitsApproval }));
  }
  if (result.kind === "stopped" && result.verdict.stop.outcome === "refused") {
    const { stop } = result.verdict;
    rememberRefusal(project, feature.id, stop, result.verdict);
    const summary = `Refused ${feature.id} at ${stop.step}: ${clip(stop.reasons[0] ?? "", 300)}`;
    record(project, "VERIFY", { feature: feature.id, action: "refused", summary });
  }
  return result;
}

type Attempt = DoneResult | { kind: "rewritten"; files: string[]; verdict: Verdict };

async function attempt(loaded: LoadedList, session: Session, feature: Feature, options: DoneOptions): Promise<Attempt> {
  const { project, config } = loaded;
  const judged = await judge(loaded, session, feature, options);
  const { verdict, subject } = judged;
  if (verdict.stop) return { kind: "stopped", feature, verdict: { ...verdict, stop: verdict.stop } };

  const receipt = { ...receiptFor(feature, judged, session.agent), reviewerOrder: legacyReviewers(project) };
  const withoutState = isStateIgnored(project);
  const recorded = await recordPass(session, project, {
    receipt,
    terms: judged.terms,
    work: judged.work,
    withoutState,
    commit: subject
      ? {
          message: commitMessage(subject, feature.id, receipt.reviews),
          timeoutSeconds: config.timeouts.check,
          logFolder: logFolder(project, feature.id),
        }
      : undefined,
  });
  if ("stop" in recorded) return { kind: "stopped", feature, verdict: { ...verdict, stop: recorded.stop } };
  if ("rewritten" in recorded) return { kind: "rewritten", files: recorded.rewritten, verdict };
  return {
    kind: "passed",
    feature: { ...feature, status: "passing" },
    verdict,
    receipt,
    outsideGit: worksOutsideGit(project),
    withoutState,
    ...recorded,
  };
}

function receiptFor(feature: Feature, { terms, history, verdict }: Judged, agent: string | undefined): Receipt {
  const implementer = { agent: agent ?? null, vendors: history.implementers };
  return receiptOf(feature, terms, verdict, { implementer, attempts: history.refusals + 1, calls: history.calls });
}
