import { type Project, projectAt, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { brief, oneLine, shellWord } from "../system/text";
import { changeList, writeClaimToBacklog } from "../tasks/change-list";
import { describeHolder } from "../tasks/claims";
import { type Feature, isFinished, type Status } from "../tasks/feature";
import { record } from "../tasks/log";
import { updateTaskHistory } from "../tasks/task-history";
import { forgetPass } from "../tasks/unmerged";
import { readWorktreeState } from "../tasks/worktree-state";
import { chosenFeature, type LoadedList, loadList, openProject } from "./loaded-list";
import { REASON_LABELS } from "./notes";
import { surveyTree, suspendWork } from "./work-in-progress";

/** The status changes that do not go through the gate. */
const MOVES = {
  fail: { status: "failed", label: REASON_LABELS.fail, type: "VERIFY" },
  block: { status: "blocked", label: REASON_LABELS.block, type: "CHANGE" },
  deprecate: { status: "deprecated", label: "Deprecated", type: "CHANGE" },
  reopen: { status: "failing", label: "Reopened", type: "CHANGE" },
} as const satisfies Record<string, { status: Status; label: string; type: string }>;
export type Move = keyof typeof MOVES;

export interface Moved {
  feature: Feature;
  from: Status;
  /** Whether the claim's work is still in the tree. If so, the next `done` will ask about it. */
  workLeft: boolean;
  /** Unfinished features that depend on this one. */
  dependants: string[];
}

export async function move(session: Session, options: { move: Move; id?: string; reason?: string }): Promise<Moved> {
  const project = await openProject(session);
  const { status, label, type } = MOVES[options.move];
  const reason = options.reason && oneLine(options.reason);
  if (options.reason !== undefined && !reason) throw new Failure("invalid", "The reason is empty.", 'Say why: -r "…"');

  return withProjectLock(project, () => {
    const loaded = loadList(project, session);
    const { id, status: from } = chosenFeature(loaded, options.id);
    const holder = loaded.claims.taken().get(id);
    if (holder && (options.move === "fail" || options.move === "block") && !mayOverrule(loaded, id))
      throw heldByAnother(id, holder);

    const feature = changeList(
      project,
      (editor) => {
        if (reason) editor.note(id, `${label}: ${reason}`);
        return editor.set(id, { status });
      },
      session,
    );
    forgetPass(project, id);
    if (options.move === "reopen") updateTaskHistory(project, id, () => ({ awaitsApproval: undefined }));
    if (from !== status || reason) {
      record(project, type, {
        feature: id,
        status,
        action: options.move,
        reason,
        summary: `${label} ${id}${reason ? `: ${reason}` : ""}`,
      });
    }
    const dependants = loaded.list.features.filter((other) => other.dependsOn.includes(id) && !isFinished(other));
    return {
      feature,
      from,
      workLeft: status !== "failing" && dropClaim(loaded, id),
      dependants: dependants.map((other) => other.id),
    };
  });
}

/** A person may stop a feature that the unattended loop is building. The loop notices at the end of the turn. */
function mayOverrule({ session, claims }: LoadedList, id: string): boolean {
  const claim = claims.all().find(({ feature }) => feature === id);
  const tree = claim && !session.isImplementer ? projectAt(claim.folder) : undefined;
  return tree?.repository !== undefined && readWorktreeState(tree).work?.byLoop === true;
}

export interface Released {
  /** `null` where there was no claim to release. */
  released: { feature: string; holder: string; mine: boolean } | null;
  workLeft: boolean;
}

/** Gives up a claim. A named feature is released even if another agent holds it, such as one that crashed. */
export async function release(session: Session, id: string | undefined): Promise<Released> {
  const project = await openProject(session);
  return withProjectLock(project, () => {
    const loaded = loadList(project, session);
    const { claims } = loaded;
    const claim = id === undefined ? claims.mine() : claims.all().find(({ feature }) => feature === id);
    if (!claim) {
      const holder = id === undefined ? undefined : chosenFeature(loaded, id).claimedBy;
      if (id === undefined || holder === undefined) return { released: null, workLeft: false };
      writeClaimToBacklog(project, "release", id, session);
      return { released: { feature: id, holder, mine: !claims.taken().has(id) }, workLeft: false };
    }
    const released = { feature: claim.feature, holder: describeHolder(claim), mine: claims.isMine(claim) };
    if (id !== undefined || !claims.taken().has(claim.feature))
      writeClaimToBacklog(project, "release", claim.feature, session);
    return { released, workLeft: dropClaim(loaded, claim.feature) };
  });
}

export async function note(
  session: Session,
  options: { text: string; id?: string },
): Promise<{ feature: string | null; text: string }> {
  const project = await openProject(session);
  const text = options.text.trim();
  if (!oneLine(text)) throw new Failure("invalid", "The note is empty.", 'Give it some text: foreman note "…"');
  return withProjectLock(project, () => {
    const { claims } = loadList(project, session);
    const id = options.id ?? claims.mine()?.feature;
    if (id !== undefined) changeList(project, (editor) => editor.note(id, text), session);
    record(project, "CHANGE", { feature: id, action: "note", summary: text });
    if (claims.mine()) claims.touch();
    return { feature: id ?? null, text };
  });
}

export function heldByAnother(id: string, holder: string): Failure {
  const remedy = `If that is you, pass the same --as, or run this in that tree. If they have gone: foreman release ${shellWord(id)}`;
  return new Failure("refused", `${id} is in progress, held by ${holder}.`, remedy);
}

function dropClaim({ project, claims }: LoadedList, id: string): boolean {
  const here = claims.inThisTree();
  if (!claims.all().some(({ feature }) => feature === id)) return false;
  claims.drop(id);
  const wasLastHere = project.repository !== undefined && here.length > 0 && claims.inThisTree().length === 0;
  return wasLastHere && suspendWork(project, id, surveyTree(project));
}

/** Sets the passing ones among these features to `needs_review`, which removes their receipts. Returns their ids. */
export function markForReview(
  { isImplementer }: Session,
  project: Project,
  action: string,
  toMark: readonly { id: string; reason: string }[],
): string[] {
  if (toMark.length === 0) return [];
  return withProjectLock(project, () => {
    const marked = changeList(
      project,
      (editor) =>
        toMark.flatMap(({ id, reason }) => {
          if (editor.get(id).status !== "passing") return [];
          const summary = `Needs review: ${brief(reason, 400)}`;
          editor.note(id, summary);
          editor.set(id, { status: "needs_review" });
          return { id, summary };
        }),
      { isImplementer },
    );
    for (const { id, summary } of marked) {
      forgetPass(project, id);
      record(project, "CHANGE", { feature: id, status: "needs_review", action, summary });
    }
    return marked.map(({ id }) => id);
  });
}
