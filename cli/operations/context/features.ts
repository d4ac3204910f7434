import { readDossier } from "../../backlog/dossier";
import { type Feature, isOpen, tierOf } from "../../backlog/feature";
import { clip, oneLine, shellWord } from "../../system/text";
import { type StatusResult, statusOf } from "../look";
import { describeStats } from "../stats";
import type { Workspace } from "../workspace";
import type { Section } from "./budget";

const brief = (text: string, limit: number): string => clip(oneLine(text), limit);

/** Where the feature list stands. The limits add up to under 2,000 characters, whatever the list holds. */
export function featureSections(workspace: Workspace): Section[] {
  const status = statusOf(workspace);
  const heldId = workspace.claims.mine()?.feature;
  const held = workspace.list.features.find((feature) => feature.id === heldId && isOpen(feature));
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
    ...(held ? claimSections(workspace, held) : [outlook(status)]),
    {
      name: "log",
      priority: 9,
      heading: "Lately:",
      lines: activity.map(({ timestamp, summary }) => `${timestamp.slice(0, 10)} ${brief(summary, 65)}`),
      keep: "last",
      source: "foreman log",
    },
    { name: "next step", priority: 0, lines: [nextStep(status, held)], source: "foreman status" },
  ];
}

function claimSections({ project, config }: Workspace, feature: Feature): Section[] {
  const source = `foreman show ${feature.id.length > 40 ? "<id>" : shellWord(oneLine(feature.id))}`;
  const refusal = readDossier(project, feature.id).lastRefusal;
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
  if (waiting.length > 0) return "Next: `foreman status` says what would free the rest.";
  return stats.total === 0 ? "Next: add features with `foreman add`." : "Next: `foreman verify`.";
}
