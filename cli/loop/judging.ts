import { type DoneResult, done } from "../features/done";
import { type Stop, stopFrom, type Verdict } from "../gate/verdict";
import { Failure } from "../system/errors";
import { readTaskHistory } from "../tasks/task-history";
import { backOff, type RunContext, type WorkerContext } from "./context";

/** How often a reviewer whose answers cannot be read is asked again. */
const UNREADABLE_ROUNDS = 3;

export type Judgement = { commit: string } | { stop: Stop } | undefined;

/** `undefined` where the run has to stop. */
export async function judgeWork(run: RunContext, context: WorkerContext): Promise<Judgement> {
  const result = await untilAnswered(run, context, () => tryGate(context));
  if (result?.kind === "already")
    throw new Failure(
      "unavailable",
      `${context.feature} was passed by another process.`,
      "Leave this tree to the loop, and run it again.",
    );
  if (result?.kind === "passed") return { commit: result.commit ?? "" };
  return result && { stop: result.kind === "sent-back" ? result.stop : result.verdict.stop };
}

/** Runs a gate, waiting out reviewers' limits and outages. `undefined` where the run has to stop. */
export async function untilAnswered<T extends { kind: string; verdict?: Verdict }>(
  run: RunContext,
  context: WorkerContext,
  gate: () => Promise<T>,
): Promise<T | undefined> {
  const charged = new Set<string>();
  for (let round = 0; ; round++) {
    const result = await gate();
    if (!result.verdict) return result;
    const { stop, passedOver, reviews } = result.verdict;
    for (const review of reviews.filter(({ reviewer }) => !charged.has(reviewer))) {
      run.budget.charge(review);
      charged.add(review.reviewer);
    }
    if (stop?.outcome !== "unverified" || stop.step !== "review") return result;
    const whys = passedOver.map(({ why }) => why);
    const mayRecover =
      whys.some((why) => ["limit", "down", "timeout"].includes(why)) ||
      (round < UNREADABLE_ROUNDS && whys.some((why) => ["unreadable", "empty"].includes(why)));
    if (!mayRecover && reviews.length === 0 && whys.length > 0)
      throw new Failure("unavailable", stop.reasons.join("\n"), stop.remedy, stop.code);
    if (!mayRecover) return result;
    if (!(await backOff(run, context, round, stop.reasons.slice(1).join("; ")))) return undefined;
  }
}

/** Whatever the implementer has left that the gate cannot even read is a refusal like any other. */
async function tryGate({
  session,
  project,
  feature,
}: WorkerContext): Promise<DoneResult | { kind: "sent-back"; stop: Stop }> {
  try {
    return await done(session, { id: feature, commit: true, explain: readTaskHistory(project, feature).explanation });
  } catch (error) {
    if (!(error instanceof Failure) || error.kind === "unavailable") throw error;
    return {
      kind: "sent-back",
      stop: stopFrom(error, "refused"),
    };
  }
}
