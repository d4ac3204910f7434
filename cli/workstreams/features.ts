import { outlookOf } from "../features/branches/outlook";
import type { NextResult } from "../features/next";
import { atFeatureList, openWorkspace } from "../features/workspace";
import type { Session } from "../project/session";
import { isFinished, streamsOf } from "../tasks/feature";
import { graphProblems } from "../tasks/graph";
import { Receipts } from "../tasks/receipts";
import { statsOf } from "../tasks/stats";
import { requireStreamsRoot, requireWorkstream, workstreamsIn } from "./files/find";

/** A workstream's whole id, from what the caller gave for it. */
export function streamId(session: Session, given: string): string {
  return requireWorkstream(workstreamsIn(requireStreamsRoot(session.cwd)), given).id;
}

/** The feature of one workstream that `next` is to hand out, or else all that `next` has to say. */
export async function nextOfStream(session: Session, given: string): Promise<string | NextResult> {
  const stream = streamId(session, given);
  const workspace = await openWorkspace(atFeatureList(session));
  const { project, config, claims } = workspace;
  const order = outlookOf(workspace);
  const own = order.features.filter((feature) => streamsOf(feature).includes(stream));
  const held = own.find((feature) => feature.id === claims.mine()?.feature && !isFinished(feature));
  const chosen = held ?? order.best(own);
  if (chosen) return chosen.id;
  const stats = statsOf(own, new Receipts(project), config.tier);
  const common = { root: project.root, stats, problems: graphProblems(order.features) };
  return own.every(isFinished)
    ? { ...common, kind: "complete" }
    : { ...common, kind: "waiting", waiting: order.waiting(own) };
}
