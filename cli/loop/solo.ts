import { readLedger } from "../backlog/ledger";
import { park } from "../operations/landing/park";
import { next } from "../operations/next";
import { commitState } from "../operations/record/state-commit";
import { type Caller, openWorkspace } from "../operations/workspace";
import { Failure } from "../system/errors";
import { shellWord } from "../system/text";
import { workOn } from "./attempts";
import type { Queue } from "./queue";
import { mustStop, type Shift } from "./shift";

/** One worker, in the user's own tree. */
export async function workAlone(shift: Shift, queue: Queue, given: Caller): Promise<void> {
  const { home: project, emit } = shift;
  await parkLeftover(shift, given);
  await requireNoOtherWork(queue.only, given);
  while (!mustStop(shift) && queue.hasRoom()) {
    const caller = { ...given };
    if (!readLedger(project).work?.byLoop) await commitState(project, "chore(foreman): update the feature list");
    const handed = await next(caller, { id: queue.only, byLoop: true });
    if (handed.kind !== "claimed") return;
    const feature = handed.feature.id;
    queue.begin(feature);
    emit({ type: "claimed", worker: 1, feature, description: handed.feature.description });
    const ending = await workOn(shift, { worker: 1, caller, project, feature }, handed, async (commit) => ({ commit }));
    if (!ending) return;
    queue.end(1, ending);
  }
}

/** Its half-done files would be committed as part of the feature that was asked for. */
async function requireNoOtherWork(asked: string | undefined, caller: Caller): Promise<void> {
  const { project, claims } = await openWorkspace(caller);
  const held = claims.mine()?.feature;
  if (asked === undefined || held === undefined || held === asked || !readLedger(project).work?.byLoop) return;
  throw new Failure(
    "unavailable",
    `An earlier run left ${held} unfinished in this tree.`,
    `Finish it first: \`foreman run ${shellWord(held)}\`.`,
  );
}

/** A run that was killed while giving a feature up leaves work that no claim covers. */
async function parkLeftover({ home, emit }: Shift, caller: Caller): Promise<void> {
  const { work } = readLedger(home);
  if (!work?.byLoop || !work.released || (await openWorkspace(caller)).claims.mine()) return;
  const parked = park(home, work.released.feature);
  if (parked)
    emit({ type: "warning", message: `What the last run left of ${work.released.feature} is parked on ${parked}.` });
}
