import { isFinished, streamsOf } from "../backlog/feature";
import { graphProblems } from "../backlog/graph";
import { Receipts } from "../backlog/receipts";
import { requireStreamsRoot, requireWorkstream, workstreamsIn } from "../memory/workstreams/find";
import { outlookOf } from "./branching/outlook";
import type { NextResult } from "./next";
import { statsOf } from "./stats";
import { atFeatureList, type Caller, openWorkspace } from "./workspace";

/** A workstream's whole id, from what the caller gave for it. */
export function streamId(caller: Caller, given: string): string {
  return requireWorkstream(workstreamsIn(requireStreamsRoot(caller.cwd)), given).id;
}

/** The feature of one workstream that `next` is to hand out, or else all that `next` has to say. */
export async function nextOfStream(caller: Caller, given: string): Promise<string | NextResult> {
  const stream = streamId(caller, given);
  const workspace = await openWorkspace(atFeatureList(caller));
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
