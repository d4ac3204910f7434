import type { Failure } from "../system/errors";
import type { Waiting } from "../tasks/order";
import type { RunContext } from "./context";
import type { RunOptions, Summary } from "./events";
import type { Queue } from "./queue";

const MAX_WAITING = 20;

export function summaryOf(
  { budget }: RunContext,
  queue: Queue,
  { id, dryRun = false }: RunOptions,
  { error, remaining, waiting }: { error: Failure | undefined; remaining: number; waiting: Waiting[] },
): Summary {
  const capped = id === undefined && !queue.hasRoom() && waiting.length < remaining ? "max-features" : "stuck";
  return {
    stopped: error ? "fatal" : dryRun || remaining === 0 ? "complete" : (budget.reached() ?? capped),
    dryRun,
    error: error ? { message: error.message, remedy: error.remedy } : null,
    endings: queue.endings,
    remaining,
    waiting: waiting.slice(0, MAX_WAITING),
    spent: budget.spent,
    durationMs: Date.now() - budget.startedAt,
  };
}
