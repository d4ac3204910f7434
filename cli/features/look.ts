import type { Session } from "../project/session";
import type { Tier } from "../project/tiers";
import { settingWarnings } from "../providers/setting-warnings";
import { Failure } from "../system/errors";
import type { Claim } from "../tasks/claims";
import { type EarlierRun, earlierRuns } from "../tasks/earlier-runs";
import { detailedStatusOf, type Feature, requireFeature, STATUS_FILTERS, tierOf } from "../tasks/feature";
import { type GraphProblem, graphProblems } from "../tasks/graph";
import { type LogEntry, recentEntries } from "../tasks/log";
import type { Waiting } from "../tasks/order";
import type { Receipt } from "../tasks/receipt";
import { Receipts } from "../tasks/receipts";
import { completionOf, type Stats, statsOf } from "../tasks/stats";
import type { TaskHistory } from "../tasks/task-history";
import { nextOrderOf } from "./branches/trunk";
import { heldFeature, type LoadedList, openList, openProject } from "./loaded-list";

export interface StatusResult {
  goal: string;
  updatedAt: string | null;
  stats: Stats;
  completion: number;
  recentActivity: (LogEntry & { summary: string })[];
  /** What `next` would give this caller. */
  nextFeature: Pick<Feature, "id" | "description" | "status"> | null;
  claims: (Pick<Claim, "feature" | "agent" | "folder" | "since"> & { mine: boolean; awaitsApproval?: boolean })[];
  /** Features that pass on a branch that is not merged yet, each with its status in this tree. */
  awaitingMerge: (Pick<Feature, "id" | "status"> & { branch: string })[];
  /** Filled only when work remains and none can be handed out. */
  waiting: Waiting[];
  problems: GraphProblem[];
  warnings: string[];
}

const MAX_LISTED = 20;

export async function status(session: Session): Promise<StatusResult> {
  const loaded = await openList(session);
  const result = statusOf(loaded);
  if (result.claims.length === 0) return result;
  const { readTaskHistory } = await import("../tasks/task-history");
  for (const claim of result.claims)
    claim.awaitsApproval = readTaskHistory(loaded.project, claim.feature).awaitsApproval;
  return result;
}

export function statusOf(loaded: LoadedList): StatusResult {
  const { project, config, list, claims } = loaded;
  const stats = statsOf(list.features, new Receipts(project));
  const order = nextOrderOf(loaded);
  const upNext = heldFeature(loaded) ?? order.best();
  return {
    goal: list.metadata.projectGoal,
    updatedAt: list.metadata.updatedAt ?? null,
    stats,
    completion: completionOf(stats),
    recentActivity: recentEntries(project, { limit: 5 }).map((entry) => ({ summary: "", ...entry })),
    nextFeature: upNext ? { id: upNext.id, description: upNext.description, status: upNext.status } : null,
    claims: claims.all().map((claim) => {
      const { feature, agent, folder, since } = claim;
      return { feature, agent, folder, since, mine: claims.isMine(claim) };
    }),
    awaitingMerge: list.features.flatMap(({ id, status }) => {
      const branch = order.unmerged.get(id);
      return branch ? { id, status, branch } : [];
    }),
    waiting: upNext ? [] : order.waiting().slice(0, MAX_LISTED),
    problems: graphProblems(list.features).slice(0, MAX_LISTED),
    warnings: settingWarnings(project, config),
  };
}

export type FeatureView = Feature & {
  tier: Tier;
  verified: boolean;
  /** The unmerged branch on which it passes. */
  awaitingMerge: string | null;
};

export interface ListOptions {
  status?: string;
  module?: string;
  tag?: string;
}

export async function list(
  session: Session,
  filter: ListOptions,
): Promise<{ features: FeatureView[]; problems: GraphProblem[] }> {
  const loaded = await openList(session);
  const { project, list } = loaded;
  if (filter.status !== undefined && !STATUS_FILTERS.includes(filter.status)) {
    const message = `Only a task on an OCWS board can be ${filter.status}.`;
    throw new Failure("invalid", message, `Give --status one of: ${STATUS_FILTERS.join(", ")}.`);
  }
  const statusesOf = (view: FeatureView): unknown[] => [
    view.status,
    detailedStatusOf(view),
    view.awaitingMerge && "awaiting-merge",
  ];
  const features = list.features
    .map(viewer(loaded, new Receipts(project)))
    .filter((view) => filter.status === undefined || statusesOf(view).includes(filter.status))
    .filter((view) => filter.module === undefined || view.module === filter.module)
    .filter((view) => filter.tag === undefined || view.tags.includes(filter.tag));
  return { features, problems: graphProblems(list.features) };
}

export function viewer(loaded: LoadedList, receipts: Receipts): (feature: Feature) => FeatureView {
  const { tier } = loaded.config;
  const { unmerged } = nextOrderOf(loaded);
  return (feature) => ({
    ...feature,
    tier: receipts.find(feature)?.tier ?? tierOf(feature, tier),
    verified: receipts.isVerified(feature),
    awaitingMerge: unmerged.get(feature.id) ?? null,
  });
}

export interface ShowResult {
  feature: FeatureView;
  dependants: string[];
  claim: Claim | null;
  lastRefusal: NonNullable<TaskHistory["lastRefusal"]> | null;
  receipt: Receipt | null;
  receiptFile: string | null;
  history: EarlierRun[];
}

export async function show(session: Session, id: string): Promise<ShowResult> {
  const loaded = await openList(session);
  const { project, list, claims } = loaded;
  const receipts = new Receipts(project);
  const feature = viewer(loaded, receipts)(requireFeature(list.features, id));
  const { readTaskHistory } = await import("../tasks/task-history");
  const name = receipts.find(feature)?.name;
  return {
    feature,
    dependants: list.features.filter((other) => other.dependsOn.includes(id)).map((other) => other.id),
    claim: claims.all().find((claim) => claim.feature === id) ?? null,
    lastRefusal: readTaskHistory(project, id).lastRefusal ?? null,
    receipt: (name && (await receipts.read(name))) || null,
    receiptFile: name ? `${project.receipts.name}/${name}` : null,
    history: earlierRuns(project, id),
  };
}

export async function log(
  session: Session,
  query: { limit: number; feature?: string },
): Promise<{ entries: LogEntry[] }> {
  return { entries: recentEntries(await openProject(session), { ...query, thorough: true }) };
}
