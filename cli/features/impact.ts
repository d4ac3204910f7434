import { findBase } from "../gate/change/base";
import { takeSnapshot } from "../gate/change/snapshot";
import { type Project, requireRepository } from "../project/project";
import type { Session } from "../project/session";
import { setupFiles } from "../project/state";
import { someOf } from "../system/text";
import { type Feature, requireFeature, type Status } from "../tasks/feature";
import { dependantsOf } from "../tasks/graph";
import { Receipts } from "../tasks/receipts";
import { openList } from "./loaded-list";
import { markForReview } from "./move";
import { changeBetween } from "./verify/commits";
import { workToJudge } from "./work-in-progress";

export interface Affected {
  id: string;
  /** Its status before `--mark` changed it. */
  status: Status;
  /** What it depends on among the feature and the others affected. */
  dependsOn: string[];
  /** The files that its receipt shares with the feature. */
  files: string[];
  reason: string;
}

export interface Impact {
  feature: string;
  affected: Affected[];
  marked: string[];
}

/** The features that a change to this one could break: those that share its files, and all that depends on either. */
export async function impact(session: Session, options: { id: string; mark?: boolean }): Promise<Impact> {
  const { project, list, claims } = await openList(session);
  const { features } = list;
  const { id } = requireFeature(features, options.id);
  const receipts = new Receipts(project);
  const isInProgressHere = claims
    .inThisTree()
    .some((claim) => claim.project === project.prefix && claim.feature === id);
  const own = new Set([...(await receiptFiles(receipts, id)), ...(isInProgressHere ? changedFiles(project, id) : [])]);
  // The first feature always commits the setup files, so they show no real overlap.
  for (const file of setupFiles(project)) own.delete(file);

  const shared = new Map<string, string[]>();
  for (const other of own.size > 0 ? features : []) {
    if (other.id === id || other.status !== "passing") continue;
    const files = (await receiptFiles(receipts, other.id)).filter((file) => own.has(file));
    if (files.length > 0) shared.set(other.id, [...new Set(files)]);
  }
  const reached = new Set<Feature>([
    ...dependantsOf(features, [id]),
    ...features.filter((other) => shared.has(other.id)),
    ...dependantsOf(features, [id, ...shared.keys()]),
  ]);
  const ids = new Set([id, ...[...reached].map((other) => other.id)]);
  const affected = [...reached]
    .filter(({ status }) => status !== "deprecated")
    .map((other): Affected => {
      const [dependsOn, files] = [other.dependsOn.filter((each) => ids.has(each)), shared.get(other.id) ?? []];
      const reason = files.length > 0 ? `shares ${someOf(files, 3)}` : `depends on ${someOf(dependsOn, 3)}`;
      return { id: other.id, status: other.status, dependsOn, files, reason };
    });
  const toMark = affected.map((other) => ({ id: other.id, reason: `${id} affects it, as it ${other.reason}` }));
  return { feature: id, affected, marked: options.mark ? markForReview(session, project, "impact", toMark) : [] };
}

async function receiptFiles(receipts: Receipts, id: string): Promise<string[]> {
  const all = await Promise.all(receipts.namesFor(id).map((name) => receipts.read(name)));
  return all.flatMap((receipt) => Object.keys(receipt?.files ?? {}));
}

function changedFiles(project: Project, id: string): string[] {
  const work = workToJudge(project, id);
  const base = findBase(requireRepository(project), work);
  const { files } = changeBetween(project, base.tree, takeSnapshot(project, work).tree);
  return files.flatMap(({ before, path }) => [path, before?.path ?? path]);
}
