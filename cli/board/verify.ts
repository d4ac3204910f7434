import type { Fault } from "../features/verify/fault";
import { whatReceiptLacks } from "../features/verify/receipts";
import type { Recheck, Verifiable, VerifyOptions } from "../features/verify/verify";
import { type CheckRun, checksOf } from "../gate/checks";
import { folderProject, runInFolder } from "../gate/work/folder";
import { differing, survey, type WorkFolder } from "../gate/work/folder-contents";
import { readConfig } from "../project/config";
import { projectAt } from "../project/project";
import type { Session } from "../project/session";
import { TIERS } from "../project/tiers";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { shellWord, someOf } from "../system/text";
import { readReceipt, type TaskReceipt } from "./files/audits";
import { readBoard, standingOf } from "./files/feature";
import { requireTaskPlace } from "./files/find";
import { readReport } from "./files/report";
import { readTask, type Task } from "./files/task";
import { workFolderOf } from "./work-folder";

/** A board's archived tasks and their `run:` criteria. Verifying them writes nothing on the board. */
export function verifiableBoard({ progress }: Session, root: string, { ids }: VerifyOptions): Verifiable {
  const board = ids.length === 0 ? readBoard(root) : undefined;
  const chosen =
    board?.tasks.filter((task) => ["verified", "claimed"].includes(standingOf(task))) ??
    [...new Set(ids)].map((id) => readTask(requireTaskPlace(root, id)));
  const project = projectAt(root);
  const { timeouts } = readConfig(project);
  const checksOfTask = (task: Task): Recheck[] =>
    checksOf({ checks: {}, criteria: task.criteria }).map((criterion) => {
      const check = { ...criterion, name: `${task.id} ${criterion.name}` };
      const run = async (logFolder: string): Promise<CheckRun> => {
        const setting = { project: folderProject(project, logFolder), timeouts, logFolder, progress };
        const { result, ...rest } = await runInFolder(setting, workFolderOf(root, task), check);
        return { ...rest, result: { ...result, evidence: undefined } };
      };
      return { ...check, ids: [task.id], run };
    });
  return {
    ids: chosen.map(({ id }) => id),
    receipts: chosen.map((task) => examine(task, workFolderOf(root, task))),
    faults: (board?.unreadable ?? []).map(({ place, message, remedy }) => ({
      kind: "list",
      features: [place.id],
      message,
      remedy,
    })),
    checks: chosen.filter(({ state }) => state === "archived").flatMap(checksOfTask),
    onBoard: true,
  };
}

/** The receipt that makes a task verified, or what is wrong. */
function examine(task: Task, work: WorkFolder): TaskReceipt | Fault {
  const fault = (kind: Fault["kind"], message: string, remedy = RESTORE): Fault => ({
    kind,
    features: [task.id],
    message: `${task.id} ${message}`,
    remedy,
  });
  const state = standingOf(task);
  if (state === "claimed")
    return fault(
      "claimed",
      "is unverified: it is archived, with no receipt for its present criteria",
      ALLOW_UNVERIFIED,
    );
  if (state !== "verified")
    return fault("not-passing", `is ${state}, not verified`, `foreman show ${shellWord(task.id)}`);
  try {
    const receipt = readReceipt(task);
    const givenFor = [receipt?.feature, receipt?.attempt, receipt?.criteria.map(({ text }) => text)];
    const isOfTier = task.tier === undefined || TIERS.indexOf(receipt?.tier ?? "light") >= TIERS.indexOf(task.tier);
    if (!receipt || !isOfTier || digest(givenFor) !== digest([task.id, task.attempt, task.criteria]))
      return fault("bad-receipt", "has a receipt that was given for something else");
    const lack =
      whatReceiptLacks(receipt) ?? (readReport(task, receipt.report)?.result !== "passed" && "no passing report");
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
const ALLOW_UNVERIFIED = "To accept what was archived by hand: foreman verify --allow-claimed";
