import type { ContextPart, ContextRequest, Section } from "../project/context";
import { findListProject } from "../project/project";
import { userDay } from "../project/zone";
import { asFailure, rethrowIfBug } from "../system/errors";
import { pathFrom } from "../system/paths";
import { brief, oneLine, shellWord } from "../system/text";
import { type Feature, isFinished, streamsOf, tierOf } from "../tasks/feature";
import { Receipts } from "../tasks/receipts";
import { describeStats } from "../tasks/stats";
import { nextOrderOf } from "./branches/trunk";
import { heldFeature, type LoadedList, openList } from "./loaded-list";
import { type StatusResult, statusOf } from "./look";

export async function contextPart(root: string, { session, stream }: ContextRequest): Promise<ContextPart> {
  try {
    const loaded = await openList(session.with({ cwd: root }));
    if (stream) {
      const isNearest = findListProject(session.cwd)?.root === root;
      const where = isNearest ? "" : ` -C ${shellWord(oneLine(pathFrom(session.cwd, root)))}`;
      const sections = [...(await streamSections(loaded, stream, where)), ...(await lastVerified(loaded, stream))];
      return { sections: sections.map((section) => ({ ...section, source: section.source + where })) };
    }
    const hidden = stream === null ? loaded.list.features.filter((each) => streamsOf(each).length > 0) : [];
    return { sections: await listSections(loaded, new Set(hidden.map(({ id }) => id))) };
  } catch (error) {
    if (!stream) throw error;
    const lines = [`Features are not loaded: ${brief(asFailure(error).message, 300)}`];
    return { sections: [{ name: "features", priority: 5, lines, source: "foreman doctor" }] };
  }
}

/** Only the features that carry the workstream's tag. `where` is the flag that makes a command find their list. */
async function streamSections(loaded: LoadedList, stream: string, where: string): Promise<Section[]> {
  const own = loaded.list.features.filter((each) => !isFinished(each) && streamsOf(each).includes(stream));
  if (own.length === 0) return [];
  const order = nextOrderOf(loaded);
  const held = heldFeature(loaded);
  const lines = own.map((feature) => {
    const reason = order.obstacle(feature)?.reason;
    const state = reason === "dependencies" ? "waiting" : (reason ?? feature.status);
    return `- ${brief(feature.id, 90)}: ${brief(feature.description, 110)} (${state})`;
  });
  const heading = `=== Open features (foreman next --stream ${shellWord(oneLine(stream))}${where}) ===`;
  return [
    { name: "features", priority: 5, heading, lines, limit: 1200, source: "foreman list" },
    ...(held && streamsOf(held).includes(stream) ? await claimSections(loaded, held) : []),
  ];
}

/** From the receipts, since a pass on a branch is not noted in a tracked STATUS.md. */
async function lastVerified({ project, list }: LoadedList, stream: string): Promise<Section[]> {
  const receipts = new Receipts(project);
  const own = list.features.filter((each) => streamsOf(each).includes(stream));
  const read = await Promise.all(own.map((each) => receipts.readFor(each).catch(rethrowIfBug)));
  const lines = read
    .flatMap((receipt) => receipt || [])
    .sort((a, b) => Date.parse(b.verifiedAt) - Date.parse(a.verifiedAt))
    .slice(0, 3)
    .map(
      ({ feature, description, verifiedAt }) =>
        `- ${brief(feature, 90)}: ${brief(description, 110)} (${userDay(project.root, verifiedAt)})`,
    );
  const heading = "=== Last verified features ===";
  return lines.length > 0 ? [{ name: "verified", priority: 7, heading, lines, source: "foreman list" }] : [];
}

/** `hidden` holds the features of other workstreams, which this conversation must not see. */
function statusWithout(loaded: LoadedList, status: StatusResult, hidden: ReadonlySet<string>): StatusResult {
  const bestOfTheRest = (): Feature | null => {
    const order = nextOrderOf(loaded);
    return order.best(order.features.filter(({ id }) => !hidden.has(id))) ?? null;
  };
  return {
    ...status,
    nextFeature: hidden.has(status.nextFeature?.id ?? "") ? bestOfTheRest() : status.nextFeature,
    claims: status.claims.filter(({ feature }) => !hidden.has(feature)),
    waiting: status.waiting.filter(({ id, by }) => ![id, ...by].some((each) => hidden.has(each))),
    recentActivity: status.recentActivity.filter(({ feature }) => !hidden.has(feature ?? "")),
  };
}

/** The state of the feature list. The limits add up to under 2,000 characters, whatever the list holds. */
async function listSections(loaded: LoadedList, hidden: ReadonlySet<string>): Promise<Section[]> {
  const whole = statusOf(loaded);
  const status = statusWithout(loaded, whole, hidden);
  const mine = heldFeature(loaded);
  const held = mine && !hidden.has(mine.id) ? mine : undefined;
  const activity = status.recentActivity.slice(-3);
  return [
    {
      name: "goal",
      priority: 1,
      lines: [
        `This project's work is tracked by foreman. Goal: ${brief(status.goal, 140) || "not stated"}`,
        `${describeStats(status.stats, status.awaitingMerge)}.`,
      ],
      source: "foreman status",
    },
    ...(held ? await claimSections(loaded, held) : [outlook(status)]),
    {
      name: "log",
      priority: 9,
      heading: "Recently:",
      lines: activity.map(
        ({ timestamp, summary }) => `${userDay(loaded.project.root, timestamp)} ${brief(summary, 65)}`,
      ),
      keep: "last",
      source: "foreman log",
    },
    { name: "next step", priority: 0, lines: [nextStep(whole, held)], source: "foreman status" },
  ];
}

async function claimSections({ project, config }: LoadedList, feature: Feature): Promise<Section[]> {
  const { readTaskHistory } = await import("../tasks/task-history");
  const source = `foreman show ${feature.id.length > 40 ? "<id>" : shellWord(oneLine(feature.id))}`;
  const refusal = readTaskHistory(project, feature.id).lastRefusal;
  const notes = feature.notes.split("\n").filter((line) => line.trim());
  const title = `You hold ${brief(feature.id, 60)} (${tierOf(feature, config.tier)}): ${brief(feature.description, 110)}`;
  const criteria = feature.acceptance.map((criterion, at) => `${at + 1}. ${brief(criterion, 160)}`);
  return [
    { name: "feature", priority: 2, lines: [title], source },
    { name: "criteria", priority: 5, lines: criteria, limit: 340, source },
    {
      name: "notes",
      priority: 4,
      heading: "Notes:",
      lines: notes.map((line) => brief(line, 200)),
      keep: "last",
      limit: 330,
      source,
    },
    {
      name: "refusal",
      priority: 3,
      heading: `Last refusal (${refusal?.step}):`,
      lines: refusal?.reasons.map((reason) => brief(reason, 190)) ?? [],
      limit: 240,
      source,
    },
  ];
}

function outlook({ nextFeature, claims, waiting }: StatusResult): Section {
  const lines = [
    ...(nextFeature ? [`Up next: ${nextFeature.id}: ${nextFeature.description}`] : []),
    ...claims.map(({ feature, agent, folder }) => `${feature} is held by ${agent ?? folder}`),
    ...waiting.filter(({ reason }) => reason !== "taken").map(({ id, detail }) => `${id} ${detail}`),
  ];
  return {
    name: "outlook",
    priority: 2,
    lines: lines.map((line) => brief(line, 160)),
    limit: 800,
    source: "foreman status",
  };
}

function nextStep({ nextFeature, waiting, stats }: StatusResult, held: Feature | undefined): string {
  if (held) return "Next: `foreman next` resumes it; only `foreman done` marks it passing.";
  if (nextFeature) return "Next: `foreman next` claims a feature; only `foreman done` marks it passing.";
  if (waiting.length > 0) return "Next: `foreman status` says what the rest is waiting for.";
  return stats.total === 0 ? "Next: add features with `foreman add`." : "Next: `foreman verify`.";
}
