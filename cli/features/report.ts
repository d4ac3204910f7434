import { findTickFile } from "../project/layouts/tick";
import { STREAM_FOLDERS } from "../project/layouts/workstreams";
import type { Project } from "../project/project";
import type { Session } from "../project/session";
import { existsIn } from "../system/files";
import { count, shellWord, someOf } from "../system/text";
import { describeHolder } from "../tasks/claims";
import { detailedStatusOf, isFinished, isOpen } from "../tasks/feature";
import { type LogEntry, recentEntries } from "../tasks/log";
import { featuresIfReadable } from "../tasks/read-list";
import { Receipts } from "../tasks/receipts";
import {
  type Backlog,
  errorNeed,
  type Faults,
  type Item,
  type Need,
  type Part,
  type State,
  type Summary,
} from "../tasks/report-model";
import { describeStats } from "../tasks/stats";
import { readTaskHistory, type TaskHistory } from "../tasks/task-history";
import { checkHiddenTasks } from "./doctor/hidden-tasks";
import { type LoadedList, openList } from "./loaded-list";
import { type FeatureView, type StatusResult, statusOf, viewer } from "./look";
import { parseNote } from "./notes";

const MAX_LOG_ENTRIES = 50_000;
const STATE_OF = { needs_review: "review", failing: "open", deprecated: "dropped" } as const;

type ListPart = Part<Backlog> & { status: StatusResult };
type Entry = { view: FeatureView; holder: string | null; state: State };

/** The part for the caller's own feature list or tick.md. */
export async function readPart(_root: string, session: Session, faults: Faults): Promise<ListPart> {
  return listPart(await openList(session), faults);
}

export function listPart(loaded: LoadedList, faults: Faults): ListPart {
  const { project, list, claims } = loaded;
  const status = statusOf(loaded);
  const receipts = new Receipts(project);
  const holders = new Map(claims.all().map((claim) => [claim.feature, describeHolder(claim)]));
  const historyOf = (view: FeatureView): TaskHistory | undefined =>
    isFinished(view) ? undefined : faults.try(() => readTaskHistory(project, view.id));
  const entries = list.features.map(viewer(loaded, receipts)).map((view): Entry => {
    const holder = isOpen(view) ? (holders.get(view.id) ?? view.claimedBy ?? null) : null;
    return { view, holder, state: stateOf(view, holder, historyOf) };
  });
  const readLog = (): LogEntry[] =>
    faults.try(() => recentEntries(project, { limit: MAX_LOG_ENTRIES, thorough: true })) ?? [];

  // The log is needed only to say why a feature needs review.
  const log = entries.some(({ state }) => state === "review") ? readLog() : undefined;
  const latest = new Map(log?.filter(({ action }) => action !== "note").map((entry) => [entry.feature, entry]));
  const needs = entries.flatMap(({ view, state }) => {
    const need = mirrorsWorkstream(project, view) ? undefined : needOf(view, state, latest.get(view.id));
    return need ? { kind: state, id: view.id, ...need } : [];
  });
  const problems = status.problems.map(({ message }) =>
    errorNeed({ message: `In the list: ${message}.`, remedy: "See how to correct it:" }),
  );

  const itemOf = async ({ view, holder, state }: Entry): Promise<Item> => {
    const { id, description, acceptance, dependsOn, tags, notes, tier } = view;
    return {
      ...{ id, description, acceptance, dependsOn, tags, notes, tier, holder, state },
      refusal: historyOf(view)?.lastRefusal?.reasons ?? [],
      receipt: (await receipts.readFor(view).catch(faults.add)) || null,
      evidenceBase: project.repository?.commonDir ?? project.root,
    };
  };
  return {
    status,
    summary: summaryOf(project.list.name, status),
    needs: [...problems, ...needs, ...unverifiedNeed(entries)],
    details: async () => {
      const items: Item[] = [];
      for (const entry of entries) items.push(await itemOf(entry));
      return { goal: status.goal, items, log: log ?? readLog() };
    },
  };
}

/** No command reaches a tick.md that is beside a feature list, so its part suggests none of its own. */
export function besideList(part: ListPart, list: Project): ListPart {
  const hidden = checkHiddenTasks({ project: list, features: featuresIfReadable(list) ?? [] }).length > 0;
  const command = `foreman import ${findTickFile(list.root)}`;
  const advice = "The feature list beside it comes first. Edit the file, or bring its tasks in:";
  return {
    ...part,
    summary: part.summary && { ...part.summary, ...(hidden ? { next: command } : { open: 0, next: "foreman status" }) },
    needs: part.needs.flatMap((need) => (hidden && need.kind !== "claimed" ? { ...need, advice, command } : [])),
  };
}

/** A row of a tick.md waits, with no reason of its own, while its workstream is blocked or paused. */
function mirrorsWorkstream({ format, root }: Project, { status, notes, module }: FeatureView): boolean {
  if (format !== "tick" || status !== "blocked" || notes !== "") return false;
  return STREAM_FOLDERS.some((folder) => existsIn(root, `${folder}/${module}`));
}

function summaryOf(name: string, { stats, awaitingMerge, nextFeature }: StatusResult): Summary {
  const open = stats.total - stats.passing - stats.deprecated;
  const idle = stats.total > 0 ? "foreman list" : 'foreman add <id> "<description>" --accept "<criterion>"';
  return {
    kind: "list",
    name,
    text: describeStats(stats, awaitingMerge),
    open,
    next: nextFeature ? "foreman next" : idle,
  };
}

/** One command verifies all unverified features, so they are listed as one entry. */
function unverifiedNeed(entries: readonly Entry[]): Need[] {
  const ids = entries.flatMap(({ view, state }) => (state === "claimed" ? view.id : []));
  if (ids.length === 0) return [];
  const detail = `${count(ids.length, "feature is", "features are")} marked passing with no receipt: ${someOf(ids)}.`;
  return [{ kind: "claimed", id: null, detail, advice: null, command: "foreman done --claimed" }];
}

function stateOf(
  view: FeatureView,
  holder: string | null,
  historyOf: (view: FeatureView) => TaskHistory | undefined,
): State {
  const status = detailedStatusOf(view);
  if (view.awaitingMerge) return "merge";
  if ((holder || status === "blocked") && historyOf(view)?.awaitsApproval) return "approval";
  if (holder) return "working";
  return status === "needs_review" || status === "failing" || status === "deprecated" ? STATE_OF[status] : status;
}

function needOf(view: FeatureView, state: State, latest: LogEntry | undefined): Omit<Need, "kind" | "id"> | undefined {
  const run = (verb: string): string => `foreman ${verb} ${shellWord(view.id)}`;
  switch (state) {
    case "failed":
    case "blocked":
      return { detail: causeOf(view), advice: "Once the cause is gone:", command: run("reopen") };
    case "approval":
      return view.status === "blocked"
        ? { detail: causeOf(view), advice: "Reopen it, restore its work, then approve:", command: run("reopen") }
        : {
            detail: "It needs a person's approval.",
            advice: "Read the change, then:",
            command: run("approve"),
          };
    case "review": {
      const why = latest?.status === "needs_review" && (latest.reason ?? latest.summary);
      return { detail: why || "It has to pass the gate again.", advice: null, command: run("next") };
    }
    case "merge": {
      const branch = view.awaitingMerge ?? "";
      return { detail: `It passes on ${branch}.`, advice: null, command: `git merge ${shellWord(branch)}` };
    }
    default:
      return undefined;
  }
}

/** The note that blocked or failed the feature, and the later notes, which say where its work is saved. */
function causeOf({ notes }: FeatureView): string {
  const lines = notes
    .split("\n")
    .map(parseNote)
    .filter(({ text }) => text);
  const cause = lines.slice(lines.findLastIndex(({ isReason }) => isReason));
  return cause.map(({ text }) => text).join("\n") || "No reason was given.";
}
