import { nextOrderOf } from "../features/branches/trunk";
import { atFeatureList, openList } from "../features/loaded-list";
import type { NextResult } from "../features/next";
import { next, type RoutedNextOptions } from "../features/routed";
import { findStreamsRoot } from "../project/layouts/workstreams";
import type { LinkedWorkstream, Session } from "../project/session";
import { Failure } from "../system/errors";
import { isFinished, streamsOf } from "../tasks/feature";
import { graphProblems } from "../tasks/graph";
import { Receipts } from "../tasks/receipts";
import { statsOf } from "../tasks/stats";
import { checkpoint } from "./files/checkpoint";
import { requireStreamsRoot, requireWorkstream, tagsFor, workstreamsIn } from "./files/find";

/** A workstream's full id, from its name or id. */
export function streamId(session: Session, given: string): string {
  return requireWorkstream(workstreamsIn(requireStreamsRoot(session.cwd)), given).id;
}

/** `next`, among the features of one workstream. */
export async function nextOfStream(session: Session, given: string, options: RoutedNextOptions): Promise<NextResult> {
  if (options.id !== undefined)
    throw new Failure("invalid", "Give a feature id or --stream, not both.", "Leave one out.");
  const stream = streamId(session, given);
  const loaded = await openList(atFeatureList(session));
  const { project, claims } = loaded;
  const order = nextOrderOf(loaded);
  const own = order.features.filter((feature) => streamsOf(feature).includes(stream));
  const held = own.find((feature) => feature.id === claims.mine()?.feature && !isFinished(feature));
  const chosen = held ?? order.best(own);
  if (chosen) return next(loaded.session, { ...options, id: chosen.id });
  const stats = statsOf(own, new Receipts(project));
  const common = { root: project.root, stats, problems: graphProblems(order.features) };
  return own.every(isFinished)
    ? { ...common, kind: "complete" }
    : { ...common, kind: "waiting", waiting: order.waiting(own) };
}

/** The workstreams of the workspace that a folder is in, as features/ sees them. */
export function linkedWorkstreams(folder: string): LinkedWorkstream[] {
  const root = findStreamsRoot(folder);
  return (root === undefined ? [] : workstreamsIn(root)).map((stream) => ({
    id: stream.id,
    folder: stream.folder,
    projectFolder: stream.project.folder,
    archived: stream.archived,
    tags: tagsFor(stream),
    checkpoint: (did) => checkpoint(stream, { did: [did] }),
  }));
}
