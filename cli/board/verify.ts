import { type Fault, refuses } from "../features/verify/fault";
import { lackOf } from "../features/verify/receipts";
import type { VerifyOptions, VerifyResult } from "../features/verify/verify";
import { checksOf } from "../gate/checks";
import { runInFolder } from "../gate/deliverables";
import { differing, survey, type WorkFolder } from "../gate/work/folder-contents";
import { readConfig } from "../project/config";
import { projectAt } from "../project/project";
import type { Session } from "../project/session";
import { TIERS } from "../project/tiers";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { withScratchFolder } from "../system/files";
import { shellWord, someOf } from "../system/text";
import { readReceipt, type TaskReceipt } from "./files/audits";
import { detailedState, readBoard } from "./files/feature";
import { requireTaskPlace } from "./files/find";
import { readReport } from "./files/report";
import { readTask, type Task } from "./files/task";
import { workFolderOf } from "./work-folder";

/** Holds archived tasks to their receipts, and runs their `run:` criteria again. It writes nothing on the board. */
export async function verify(
  session: Session,
  root: string,
  { ids, allowClaimed }: VerifyOptions,
): Promise<VerifyResult> {
  const board = ids.length === 0 ? readBoard(root) : undefined;
  const chosen =
    board?.tasks.filter((task) => ["verified", "claimed"].includes(detailedState(task))) ??
    [...new Set(ids)].map((id) => readTask(requireTaskPlace(root, id)));
  const faults: Fault[] = (board?.unreadable ?? []).map(({ place, message, remedy }) => ({
    kind: "list",
    features: [place.id],
    message,
    remedy,
  }));
  const [held, checks]: [TaskReceipt[], VerifyResult["checks"]] = [[], []];
  const setting = { home: root, timeouts: readConfig(projectAt(root)).timeouts, progress: session.progress };

  for (const task of chosen) {
    const work = workFolderOf(root, task);
    const found = run(task, work);
    if (!("kind" in found)) held.push(found);
    else if (found.kind !== "claimed" || !allowClaimed) faults.push(found);
    for (const check of task.state === "archived" ? checksOf({ checks: {}, criteria: task.criteria }) : []) {
      const name = `${task.id} ${check.name}`;
      const { result, stop } = await withScratchFolder((scratch) =>
        runInFolder({ ...setting, work, keptIn: scratch, logFolder: scratch }, { ...check, name }),
      );
      checks.push({ ...result, evidence: undefined, green: !stop });
      if (!stop) continue;
      const { outcome, reasons, remedy, tail } = stop;
      const kind = outcome === "refused" ? "red" : "could-not-run";
      faults.push({ kind, features: [task.id], message: reasons.join(" "), remedy, check: name, tail });
    }
  }
  return {
    outcome: faults.some(refuses) ? "refused" : faults.length > 0 ? "unverified" : "passed",
    features: chosen.length,
    ids: chosen.map(({ id }) => id),
    verified: held.length,
    claimed: chosen.filter((task) => ["verified", "claimed"].includes(detailedState(task))).length - held.length,
    reviewsOnTrust: held.filter(({ reviews }) => reviews.length > 0).length,
    checks,
    checksLeftOut: false,
    range: null,
    reviewed: [],
    faults,
    marked: [],
    onBoard: true,
  };
}

/** The receipt that makes a task verified, or what is wrong. */
function run(task: Task, work: WorkFolder): TaskReceipt | Fault {
  const fault = (kind: Fault["kind"], message: string, remedy = RESTORE): Fault => ({
    kind,
    features: [task.id],
    message: `${task.id} ${message}`,
    remedy,
  });
  const standing = detailedState(task);
  if (standing === "claimed")
    return fault("claimed", "is only claimed: it is archived, with no receipt for its present criteria", LET_BY);
  if (standing !== "verified")
    return fault("not-passing", `is ${standing}, not verified`, `foreman show ${shellWord(task.id)}`);
  try {
    const receipt = readReceipt(task);
    const givenFor = [receipt?.feature, receipt?.attempt, receipt?.criteria.map(({ text }) => text)];
    const isOfTier = task.tier === undefined || TIERS.indexOf(receipt?.tier ?? "light") >= TIERS.indexOf(task.tier);
    if (!receipt || !isOfTier || digest(givenFor) !== digest([task.id, task.attempt, task.criteria]))
      return fault("bad-receipt", "has a receipt that was given for something else");
    const lack = lackOf(receipt) ?? (readReport(task, receipt.report)?.result !== "passed" && "no passing report");
    if (lack) return fault("bad-receipt", `has a receipt with ${lack}`);
    const changed = differing(receipt.files, survey(work, work.output));
    return changed.length > 0
      ? fault("bad-receipt", `has deliverables that changed since: ${someOf(changed)}`)
      : receipt;
  } catch (error) {
    if (error instanceof Failure) return fault("bad-receipt", `has an unreadable receipt: ${error.message}`);
    throw error;
  }
}

const RESTORE = "Restore the task's folder as it was archived, and put further work in a new task.";
const LET_BY = "To accept what was archived by hand: foreman verify --allow-claimed";
