import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { readJson, writeJson } from "../../system/json";
import { approvalSchema, modelCallSchema, receiptSchema, rejectionSchema } from "../../tasks/receipt";
import { receiptName } from "./feature";
import type { Task } from "./task";

export const AUDITS_FILE = "logs/audits.json";

/** The history of a task's audits, over all its attempts. */
const auditsSchema = z.object({
  version: z.prefault(z.literal(1), 1),
  /** The reports that foreman wrote. Any other was written by hand. */
  reports: z.prefault(z.array(z.string()), []),
  /** The deliverables that were refused, each by its hash. */
  refused: z.prefault(z.array(z.string()), []),
  /** The reasons that reviewers gave. */
  rejections: z.prefault(z.array(z.string()), []),
  lastRejection: z.optional(rejectionSchema),
  approval: z.optional(approvalSchema),
  /** The vendors of the implementers that `foreman run` has put on it. */
  implementers: z.optional(z.array(z.string())),
  calls: z.optional(z.array(modelCallSchema)),
});
export type Audits = z.infer<typeof auditsSchema>;

export function readAudits(task: Task): Audits {
  return (
    readJson(path.join(task.folder, AUDITS_FILE), auditsSchema, `${AUDITS_FILE} of ${task.id}`) ??
    z.parse(auditsSchema, {})
  );
}

export function updateAudits(task: Task, change: (known: Audits) => Partial<Audits>): void {
  const known = readAudits(task);
  writeJson(path.join(task.folder, AUDITS_FILE), { ...known, ...change(known) });
}

/** `terms` is a digest, and `report` is a path from the task's folder. */
const taskReceiptSchema = z.object({
  ...receiptSchema.shape,
  attempt: z.nullable(z.string()),
  auditor: z.string(),
  report: z.string(),
  terms: z.string(),
  /** A digest of the corrections and the dependencies' output at the audit. Older receipts have none. */
  context: z.optional(z.string()),
});
export type TaskReceipt = z.infer<typeof taskReceiptSchema>;

export function awaitsApproval({ tier, approval }: TaskReceipt): boolean {
  return tier === "critical" && !approval;
}

export function readReceipt(task: Task): TaskReceipt | undefined {
  const read = (name: string) => readJson(path.join(task.folder, name), taskReceiptSchema, `${name} of ${task.id}`);
  return read(receiptName(task)) ?? read(pendingName(task));
}

/** A receipt that awaits approval gets another file name, so that the task is not yet verified. Returns the name. */
export function writeReceipt(task: Task, receipt: TaskReceipt): string {
  const name = awaitsApproval(receipt) ? pendingName(task) : receiptName(task);
  removeReceipt(task);
  writeJson(path.join(task.folder, name), receipt);
  return name;
}

export function removeReceipt(task: Task): void {
  for (const name of [receiptName(task), pendingName(task)]) fs.rmSync(path.join(task.folder, name), { force: true });
}

function pendingName(task: Task): string {
  return receiptName(task).replace(/\.json$/, ".pending.json");
}
