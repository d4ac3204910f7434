import { isDeepStrictEqual } from "node:util";
import { type Project, requireRepository } from "../../project/project";
import { currentBranch } from "../../system/git";
import { type Branch, branchName, featureBranches, firstRound } from "../../tasks/branches";
import { type Feature, isOpen } from "../../tasks/feature";
import { Order, type Waiting } from "../../tasks/order";
import { awaitingMerge } from "../../tasks/unmerged";
import { featuresAt } from "../gate-input/list-guard";
import { orderOf, type Workspace } from "../workspace";
import { isBranching, type Trunk, trunkOf } from "./trunk";

/** The order that a plain `next` would go by. */
export function outlookOf(workspace: Workspace): Order {
  const trunk = isBranching(workspace) ? trunkOf(workspace) : undefined;
  return trunk ? orderFrom(workspace, trunk) : orderOf(workspace);
}

/** The order on a new branch, whose list is the trunk's with the edits that are not committed here. */
export function orderFrom({ project, list, claims }: Workspace, trunk: Trunk): Order {
  const repository = requireRepository(project);
  const here = currentBranch(repository) ?? "HEAD";
  const committed = byId(featuresAt(repository, "HEAD", project));
  const edited = byId(list.features.filter((feature) => !isDeepStrictEqual(feature, committed.get(feature.id))));
  const onTrunk = featuresAt(repository, trunk.tip, project);
  const known = byId(onTrunk);
  const added = list.features.filter(({ id }) => !known.has(id) && !committed.has(id));
  const stranded = list.features.filter(({ id }) => here !== trunk.name && !known.has(id) && committed.has(id));
  const features = [
    ...onTrunk.map((feature) => edited.get(feature.id) ?? feature),
    ...added,
    ...stranded.map((feature): Feature => (feature.status === "passing" ? { ...feature, status: "failing" } : feature)),
  ];
  const heldBack = [
    ...stranded.map(({ id }) => onBranch(id, here, `is listed on ${here}, and not yet on ${trunk.name}`)),
    ...givenUp(
      project,
      features.filter(({ id }) => !edited.has(id) || branchName(project, id) !== firstRound(here)),
    ),
  ];
  return new Order(features, claims.taken(), awaitingMerge(project, features, trunk.tip), byId(heldBack));
}

/** A `block` or `fail` that was committed on the feature's branch is unknown to the trunk. */
function givenUp(project: Project, features: readonly Feature[]): Waiting[] {
  const owners = new Map(features.filter(isOpen).map(({ id }) => [branchName(project, id), id]));
  return featureBranches(project).flatMap((branch) => {
    const id = owners.get(firstRound(branch.name));
    if (id === undefined || branch.remote) return [];
    const status = statusOn(project, branch, id);
    return status === "blocked" || status === "failed"
      ? onBranch(id, branch.name, `is ${status} on ${branch.name}`)
      : [];
  });
}

export function statusOn(project: Project, { ref }: Branch, id: string): Feature["status"] | undefined {
  return featuresAt(requireRepository(project), ref, project).find((feature) => feature.id === id)?.status;
}

function onBranch(id: string, branch: string, detail: string): Waiting {
  return { id, reason: "on-branch", detail, by: [branch] };
}

function byId<T extends { id: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
