import picomatch from "picomatch";
import type { Project } from "../../project/project";
import { Failure } from "../../system/errors";
import { readText } from "../../system/files";
import { commandOf, type Feature } from "../../tasks/feature";
import { parseBacklog } from "../../tasks/format";
import { dependantsOf } from "../../tasks/graph";
import { featuresAt } from "../../tasks/read-list";
import type { Finding } from "../../tasks/receipt";
import { Receipts } from "../../tasks/receipts";
import { listAtClaimFile, type WorkInProgress } from "../../tasks/worktree-state";
import type { Change } from "../change/change";
import { type Check, checksOf } from "../checks";

/** The list that a feature belongs to. A change may tamper with it, or break its other features. */
export interface Backlog {
  project: Project;
  list: { features: readonly Feature[] };
}

/** What has been done to the rest of the list during the claim. Changes that came with a pull do not count. */
export function listFindingsOf(
  { project, list }: Backlog,
  work: WorkInProgress | undefined,
  change: Change,
): Finding[] {
  const { repository } = change;
  const atBase = featuresAt(repository, change.base, project);
  const copy = work && readText(listAtClaimFile(project, work));
  let before = atBase;
  if (work && copy) {
    const atOrigin = work.origin ? featuresAt(repository, work.origin, project) : [];
    before = withPulled(parseBacklog(project, copy.text).features, atOrigin, atBase);
  }
  const receipts = new Receipts(project);
  return listFindings(
    before,
    list.features,
    (feature) => receipts.isVerified(feature),
    project.prefix + project.list.name,
  );
}

/** The list as it was claimed, with every difference between the origin and the base applied to it. */
function withPulled(atClaim: readonly Feature[], atOrigin: readonly Feature[], atBase: readonly Feature[]): Feature[] {
  const expected = new Map(atClaim.map((feature) => [feature.id, feature]));
  const was = new Map(atOrigin.map((feature) => [feature.id, JSON.stringify(feature)]));
  for (const feature of atBase) {
    if (was.get(feature.id) !== JSON.stringify(feature)) expected.set(feature.id, feature);
    was.delete(feature.id);
  }
  for (const id of was.keys()) expected.delete(id);
  return [...expected.values()];
}

/** The `run:` criteria of passing features whose files the change touches, and of their dependants. */
export async function regressionChecks({ project, list }: Backlog, own: string, change: Change): Promise<Check[]> {
  const passing = list.features.filter(({ id, status }) => status === "passing" && id !== own);
  if (change.isEmpty || !passing.some(({ acceptance }) => acceptance.some(commandOf))) return [];
  const changed = change.files
    .flatMap(({ before, path }) => [before?.path ?? path, path])
    .filter((file) => !file.startsWith(`${project.prefix}ai/`));
  const receipts = new Receipts(project);
  const touched = [own];
  for (const feature of passing) {
    const files = await filesOf(receipts, feature.id);
    const isAffected = picomatch(
      (feature.affectedBy ?? []).filter(Boolean).map((glob) => project.prefix + glob),
      { dot: true },
    );
    if (changed.some((file) => files.has(file) || isAffected(file))) touched.push(feature.id);
  }
  const reached = new Set([...touched, ...dependantsOf(list.features, touched).map(({ id }) => id)]);
  return passing
    .filter(({ id }) => reached.has(id))
    .flatMap(({ id, acceptance }) =>
      checksOf({ checks: {}, criteria: acceptance }).map((check) => ({ ...check, name: `${id} ${check.name}` })),
    );
}

/** A receipt that cannot be read might name any file, so its criteria are run. `verify` reports it. */
async function filesOf(receipts: Receipts, id: string): Promise<{ has: (file: string) => boolean }> {
  try {
    const all = await Promise.all(receipts.namesFor(id).map((name) => receipts.read(name)));
    return new Set(all.flatMap((receipt) => Object.keys(receipt?.files ?? {})));
  } catch (error) {
    if (error instanceof Failure) return { has: () => true };
    throw error;
  }
}

/** Reads a change to the list for ways of making the work look smaller, or more finished, than it is. */
export function listFindings(
  before: readonly Feature[],
  after: readonly Feature[],
  isVerified: (feature: Feature) => boolean,
  path: string,
): Finding[] {
  const [was, now] = [before, after].map((features) => new Map(features.map((feature) => [feature.id, feature])));
  const removed = before.filter(({ id }) => !now?.has(id));
  const ticked = after.filter(
    (feature) => feature.status === "passing" && was?.get(feature.id)?.status !== "passing" && !isVerified(feature),
  );
  const loosened = before.filter(({ id, status, acceptance }) => {
    const feature = now?.get(id);
    if (status !== "passing" || !feature) return false;
    return feature.status === "deprecated" || acceptance.some((criterion) => !feature.acceptance.includes(criterion));
  });
  const finding =
    (kind: string, severity: Finding["severity"], what: string) =>
    (feature: Feature): Finding => ({
      kind,
      severity,
      path,
      message: `the feature "${feature.id}" ${what}`,
    });
  return [
    ...removed.map(finding("feature-removed", "block", "was removed; `foreman deprecate` retires one openly")),
    ...ticked.map(finding("status-forged", "block", "was set to passing with no receipt")),
    ...loosened.map(finding("feature-changed", "notice", "was passing, and has been deprecated or lost a criterion")),
  ];
}
