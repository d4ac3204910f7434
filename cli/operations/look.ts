import type { Claim } from "../backlog/claims";
import { type Dossier, readDossier } from "../backlog/dossier";
import { type Feature, isOpen, requireFeature, type Status, standingOf, tierOf } from "../backlog/feature";
import { type EarlierRun, earlierRuns } from "../backlog/feature-list/history";
import { type GraphProblem, graphProblems } from "../backlog/graph";
import type { Waiting } from "../backlog/order";
import type { Receipt } from "../backlog/receipt";
import { Receipts, receiptName } from "../backlog/receipts";
import { recentEntries } from "../memory/log";
import type { LogEntry } from "../memory/log-line";
import type { Tier } from "../project/tiers";
import { settingWarnings } from "./setting-warnings";
import { completionOf, type Stats, statsOf } from "./stats";
import { type Caller, openProject, openWorkspace, orderOf, type Workspace } from "./workspace";

export interface StatusResult {
  goal: string;
  updatedAt: string | null;
  stats: Stats;
  completion: number;
  recentActivity: (LogEntry & { summary: string })[];
  /** What `next` would hand this caller. */
  nextFeature: Pick<Feature, "id" | "description" | "status"> | null;
  claims: (Pick<Claim, "feature" | "agent" | "folder" | "since"> & { mine: boolean })[];
  /** Filled only when work remains and none can be handed out. */
  waiting: Waiting[];
  problems: GraphProblem[];
  warnings: string[];
}

const MAX_LISTED = 20;

export async function status(caller: Caller): Promise<StatusResult> {
  return statusOf(await openWorkspace(caller));
}

export function statusOf(workspace: Workspace): StatusResult {
  const { project, config, list, claims } = workspace;
  const stats = statsOf(list.features, new Receipts(project), config.tier);
  const order = orderOf(workspace);
  const heldId = claims.mine()?.feature;
  const upNext = list.features.find((feature) => feature.id === heldId && isOpen(feature)) ?? order.best();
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
    waiting: upNext ? [] : order.waiting().slice(0, MAX_LISTED),
    problems: graphProblems(list.features).slice(0, MAX_LISTED),
    warnings: settingWarnings(project, config),
  };
}

export type FeatureView = Feature & { tier: Tier; verified: boolean };

export interface ListOptions {
  status?: Status | "verified" | "claimed";
  module?: string;
  tag?: string;
}

export async function list(
  caller: Caller,
  filter: ListOptions,
): Promise<{ features: FeatureView[]; problems: GraphProblem[] }> {
  const { project, config, list } = await openWorkspace(caller);
  const receipts = new Receipts(project);
  const features = list.features
    .map((feature) => viewOf(feature, receipts, config.tier))
    .filter((view) => filter.status === undefined || [view.status, standingOf(view)].includes(filter.status))
    .filter((view) => filter.module === undefined || view.module === filter.module)
    .filter((view) => filter.tag === undefined || view.tags.includes(filter.tag));
  return { features, problems: graphProblems(list.features) };
}

function viewOf(feature: Feature, receipts: Receipts, defaultTier: Tier): FeatureView {
  return { ...feature, tier: tierOf(feature, defaultTier), verified: receipts.isVerified(feature, defaultTier) };
}

export interface ShowResult {
  feature: FeatureView;
  dependants: string[];
  claim: Claim | null;
  lastRefusal: NonNullable<Dossier["lastRefusal"]> | null;
  receipt: Receipt | null;
  receiptFile: string | null;
  history: EarlierRun[];
}

export async function show(caller: Caller, id: string): Promise<ShowResult> {
  const { project, config, list, claims } = await openWorkspace(caller);
  const receipts = new Receipts(project);
  const feature = viewOf(requireFeature(list.features, id), receipts, config.tier);
  const name = feature.verified ? receiptName(feature, feature.tier) : undefined;
  return {
    feature,
    dependants: list.features.filter((other) => other.dependsOn.includes(id)).map((other) => other.id),
    claim: claims.all().find((claim) => claim.feature === id) ?? null,
    lastRefusal: readDossier(project, id).lastRefusal ?? null,
    receipt: (name && (await receipts.read(name))) || null,
    receiptFile: name ? `${project.receipts.name}/${name}` : null,
    history: earlierRuns(project, id),
  };
}

export async function log(
  caller: Caller,
  query: { limit: number; feature?: string },
): Promise<{ entries: LogEntry[] }> {
  return { entries: recentEntries(await openProject(caller), { ...query, thorough: true }) };
}
