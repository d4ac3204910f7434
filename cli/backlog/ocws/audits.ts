import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { readJson, writeJson } from "../../system/json";
import { approvalSchema, receiptSchema } from "../receipt";
import { receiptName } from "./receipt";
import type { Task } from "./task";

export const AUDITS_FILE = "logs/audits.json";

/** What the gate remembers of a task, through all its attempts. */
const auditsSchema = v.object({
  version: v.optional(v.literal(1), 1),
  /** The reports that foreman wrote. Any other was written by hand. */
  reports: v.optional(v.array(v.string()), []),
  /** The deliverables that were refused, each by its print. */
  refused: v.optional(v.array(v.string()), []),
  rejections: v.optional(v.array(v.string()), []),
  approval: v.optional(approvalSchema),
});
export type Audits = v.InferOutput<typeof auditsSchema>;

export function readAudits(task: Task): Audits {
  return (
    readJson(path.join(task.folder, AUDITS_FILE), auditsSchema, `${AUDITS_FILE} of ${task.id}`) ??
    v.parse(auditsSchema, {})
  );
}

export function updateAudits(task: Task, change: (known: Audits) => Partial<Audits>): void {
  const known = readAudits(task);
  writeJson(path.join(task.folder, AUDITS_FILE), { ...known, ...change(known) });
}

/** `terms` is a digest, and `report` starts at the task's folder. */
const taskReceiptSchema = v.object({
  ...receiptSchema.entries,
  attempt: v.nullable(v.string()),
  auditor: v.string(),
  report: v.string(),
  terms: v.string(),
});
export type TaskReceipt = v.InferOutput<typeof taskReceiptSchema>;

export function awaitsApproval({ tier, approval }: TaskReceipt): boolean {
  return tier === "critical" && !approval;
}

export function readReceipt(task: Task): TaskReceipt | undefined {
  const read = (name: string) => readJson(path.join(task.folder, name), taskReceiptSchema, `${name} of ${task.id}`);
  return read(receiptName(task)) ?? read(pendingName(task));
}

/** One that awaits a supervisor goes by another name, so that it makes no task verified. Returns the name. */
export function writeReceipt(task: Task, receipt: TaskReceipt): string {
  const name = awaitsApproval(receipt) ? pendingName(task) : receiptName(task);
  writeJson(path.join(task.folder, name), receipt);
  for (const other of [receiptName(task), pendingName(task)])
    if (other !== name) fs.rmSync(path.join(task.folder, other), { force: true });
  return name;
}

export function voidReceipt(task: Task): void {
  for (const name of [receiptName(task), pendingName(task)]) fs.rmSync(path.join(task.folder, name), { force: true });
}

function pendingName(task: Task): string {
  return receiptName(task).replace(/\.json$/, ".pending.json");
}
