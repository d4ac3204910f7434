import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { isCancelled } from "./feature";
import type { Task } from "./task";

/** From the task's folder. The name holds all that the receipt is for, so one look says whether there is one. */
export function receiptName({ attempt, criteria, tier, type }: Task): string {
  return `logs/receipt-${digest([attempt, criteria, tier, type])}.json`;
}

/** `archived` proves nothing: the task may have been called off, or closed with no receipt. */
export function standingOf(task: Task): Exclude<Task["state"], "archived"> | "verified" | "claimed" | "cancelled" {
  if (task.state !== "archived") return task.state;
  if (isCancelled(task)) return "cancelled";
  return fs.existsSync(path.join(task.folder, receiptName(task))) ? "verified" : "claimed";
}
