import picomatch from "picomatch";
import type { Change } from "../../gate/change/change";
import { type Check, checksOf } from "../../gate/checks";
import { Failure } from "../../system/errors";
import { readText } from "../../system/files";
import { commandOf, type Feature } from "../../tasks/feature";
import { parseBacklog } from "../../tasks/format";
import { dependantsOf } from "../../tasks/graph";
import type { Finding } from "../../tasks/receipt";
import { Receipts } from "../../tasks/receipts";
import type { Work } from "../../tasks/worktree-state";
import type { Workspace } from "../workspace";
import { featuresAt, listFindings } from "./list-guard";
import { listAtClaimFile } from "./work";

/** What has been done to the rest of the list during the claim. What came with a pull is not the claim's doing. */
export function listFindingsOf(
  { project, list, config }: Workspace,
  work: Work | undefined,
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
    (feature) => receipts.isVerified(feature, config.tier),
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
export async function regressionChecks({ project, list }: Workspace, own: string, change: Change): Promise<Check[]> {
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

/** A receipt that cannot be read might name any file, but `verify` is the one to complain of it. */
async function filesOf(receipts: Receipts, id: string): Promise<{ has: (file: string) => boolean }> {
  try {
    const all = await Promise.all(receipts.namesFor(id).map((name) => receipts.read(name)));
    return new Set(all.flatMap((receipt) => Object.keys(receipt?.files ?? {})));
  } catch (error) {
    if (error instanceof Failure) return { has: () => true };
    throw error;
  }
}
