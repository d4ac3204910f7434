import type { Session } from "../project/session";
import { count, shellWord, someOf } from "../system/text";
import { describeHolder } from "../tasks/claims";
import { detailedStatusOf, isFinished, isOpen } from "../tasks/feature";
import { type LogEntry, recentEntries } from "../tasks/log";
import { Receipts, receiptName } from "../tasks/receipts";
import type { Backlog, Item, Need, State, TryRead } from "../tasks/report-model";
import { readTaskHistory, type TaskHistory } from "../tasks/task-history";
import { type FeatureView, viewer } from "./look";
import { parseNote } from "./move";
import { openWorkspace } from "./workspace";

const MAX_LOG_ENTRIES = 50_000;
const STATE_OF = { needs_review: "review", failing: "open", deprecated: "dropped" } as const;

/** The part of the report for a feature list or a tick.md. */
export async function reportPart(_root: string, session: Session, tryRead: TryRead): Promise<Backlog> {
  const workspace = await openWorkspace(session);
  const { project, list, claims } = workspace;
  const receipts = new Receipts(project);
  const log = (await tryRead(() => recentEntries(project, { limit: MAX_LOG_ENTRIES, thorough: true }))) ?? [];
  const latest = new Map(log.filter(({ action }) => action !== "note").map((entry) => [entry.feature, entry]));
  const holders = new Map(claims.all().map((claim) => [claim.feature, describeHolder(claim)]));

  const backlog: Backlog = { goal: list.metadata.projectGoal, items: [], needs: [], log };
  for (const view of list.features.map(viewer(workspace, receipts))) {
    const { id, description, acceptance, dependsOn, tags, notes, tier } = view;
    const holder = isOpen(view) ? (holders.get(id) ?? view.claimedBy ?? null) : null;
    const history = isFinished(view) ? undefined : await tryRead(() => readTaskHistory(project, id));
    const item: Item = {
      ...{ id, description, acceptance, dependsOn, tags, notes, tier, holder },
      state: stateOf(view, holder, history),
      refusal: history?.lastRefusal?.reasons ?? [],
      receipt: (view.verified && (await tryRead(() => receipts.read(receiptName(view, tier))))) || null,
      evidenceBase: project.repository?.commonDir ?? project.root,
    };
    backlog.items.push(item);
    const need = needOf(view, item.state, latest.get(id));
    if (need) backlog.needs.push({ kind: item.state, id, ...need });
  }
  return { ...backlog, needs: [...backlog.needs, ...unverifiedNeed(backlog.items)] };
}

/** One command verifies all unverified features, so they are listed as one entry. */
function unverifiedNeed(items: readonly Item[]): Need[] {
  const ids = items.flatMap(({ id, state }) => (state === "claimed" ? id : []));
  if (ids.length === 0) return [];
  const detail = `${count(ids.length, "feature is", "features are")} marked passing with no receipt: ${someOf(ids)}.`;
  return [{ kind: "claimed", id: null, detail, advice: null, command: "foreman done --claimed" }];
}

function stateOf(view: FeatureView, holder: string | null, history: TaskHistory | undefined): State {
  const status = detailedStatusOf(view);
  if (view.awaitingMerge) return "merge";
  if (history?.awaitsApproval && (holder || status === "blocked")) return "approval";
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
