import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { type Project, withProjectLock } from "../project/project";
import { digest } from "../system/digest";
import { readJson, writeJson } from "../system/json";
import { maskStrings } from "../system/secrets";
import { joinCalls, reviewCalls } from "./model-calls";
import { approvalSchema, modelCallSchema, type Receipt, rejectionSchema } from "./receipt";
import { termsSchema } from "./terms";

/** What is remembered about a feature from its first claim until it passes, even if it is released in between. */
const taskHistorySchema = z.object({
  version: z.prefault(z.literal(1), 1),
  terms: z.optional(termsSchema),
  /** None of the reviewers in `terms` has been found installed. */
  noReviewer: z.optional(z.literal(true)),
  /** The digest of the reviewers that were named in their place. */
  standIns: z.optional(z.string()),
  /** The vendors of all who have worked on it. */
  implementers: z.prefault(z.array(z.string()), []),
  lastRefusal: z.optional(z.object({ at: z.string(), step: z.string(), reasons: z.array(z.string()) })),
  approval: z.optional(approvalSchema),
  /** The last `done` stopped because it needs an approval. */
  awaitsApproval: z.optional(z.boolean()),
  /** `done --claimed` has taken it up, and has not yet judged it by itself, as when a check of the whole project was red. */
  awaitsAudit: z.optional(z.boolean()),
  /** What an unattended implementer gave to `check --explain`, for the loop to pass on. */
  explanation: z.optional(z.string()),
  refusals: z.prefault(z.number(), 0),
  /** The reviewers' reasons for rejecting it so far. */
  rejections: z.prefault(z.array(z.string()), []),
  lastRejection: z.optional(rejectionSchema),
  calls: z.optional(z.array(modelCallSchema)),
});
export type TaskHistory = z.infer<typeof taskHistorySchema>;

export function readTaskHistory(project: Project, id: string): TaskHistory {
  return readJson(taskHistoryFile(project, id), taskHistorySchema) ?? emptyTaskHistory();
}

export function emptyTaskHistory(): TaskHistory {
  return z.parse(taskHistorySchema, {});
}

export function updateTaskHistory(
  project: Project,
  id: string,
  edit: (history: TaskHistory) => Partial<TaskHistory>,
): TaskHistory {
  return withProjectLock(project, () => {
    const before = readTaskHistory(project, id);
    const after = {
      ...before,
      ...maskStrings(edit(before), ["terms", "standIns", "approval", "lastRejection", "calls"]),
    };
    if (JSON.stringify(after) !== JSON.stringify(before)) writeJson(taskHistoryFile(project, id), after);
    return after;
  });
}

/** Keeps what these reviews cost, for the receipt. */
export function rememberReviews(project: Project, id: string, verdict: Pick<Receipt, "files" | "reviews">): void {
  if (verdict.reviews.length > 0)
    updateTaskHistory(project, id, ({ calls }) => ({ calls: joinCalls(calls, reviewCalls(verdict)) }));
}

export function deleteTaskHistory(project: Project, id: string): void {
  fs.rmSync(taskHistoryFile(project, id), { force: true });
}

function taskHistoryFile(project: Project, id: string): string {
  return path.join(project.shared, "features", `${digest([project.prefix, id])}.json`);
}
