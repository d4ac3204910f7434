import fs from "node:fs";
import path from "node:path";
import { takeSnapshot } from "../../gate/change/snapshot";
import { strayFiles, watchHooks } from "../../gate/commit/hooks";
import { verifiedBy } from "../../gate/commit/message";
import { stageCommit } from "../../gate/commit/stage";
import type { Stop } from "../../gate/verdict";
import { type Project, withProjectLock, worksOutsideGit } from "../../project/project";
import type { LinkedWorkstream, Session } from "../../project/session";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { resolveCommit, tryGit } from "../../system/git";
import { writeJson } from "../../system/json";
import { thisProcess } from "../../system/owner";
import { brief } from "../../system/text";
import { sideBranch } from "../../tasks/branch-logs";
import { changeList } from "../../tasks/change-list";
import type { Feature } from "../../tasks/feature";
import { formatOf } from "../../tasks/format";
import { appendLine, newEntry } from "../../tasks/log";
import type { Receipt } from "../../tasks/receipt";
import { Receipts } from "../../tasks/receipts";
import type { Terms } from "../../tasks/terms";
import { readWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { readmit } from "../admit";
import { type Commit, commitFailed, runGitCommit, undoCommit } from "./git-commit";
import { checkpointPass, commitAfter, finish, type Journal, undo } from "./journal";
import { journalFile } from "./journal-file";
import { FeaturePlan } from "./plan-ticks";

export interface Pass {
  receipt: Receipt;
  terms: Terms;
  work: WorkInProgress | undefined;
  /** The user keeps ai/ out of git. */
  withoutState?: boolean;
  /** Absent under `--no-commit`. */
  commit: Commit | undefined;
}

export type Recorded = { receiptFile: string; commit: string | null } | { stop: Stop } | { rewritten: string[] };

/**
 * Writes the receipt, the status and the log line, and commits them with the judged tree. A journal is written
 * first, so that a failure here, or the next command after a crash, can undo all of it.
 */
export async function recordPass(session: Session, project: Project, pass: Pass): Promise<Recorded> {
  if (worksOutsideGit(project)) return (await import("../outside-git")).recordInFolder(session, project, pass);
  const workstreams = await session.workstreams(project.root);
  const { journal, index } = withProjectLock(project, () => {
    const journal = openJournal(session, project, pass);
    try {
      writeState(session, project, journal, pass.receipt, workstreams);
      // An audit makes no commit of its own, and must leave the tree clean for the next feature.
      if (pass.commit || journal.previousStatus !== "passing") tickPlan(session, project, journal);
      return { journal, index: pass.commit && stageCommit(project, journal) };
    } catch (error) {
      undo(session, project, journal);
      throw error;
    }
  });
  const receiptFile = `${project.receipts.name}/${journal.receipt}`;
  if (!pass.commit || !index) {
    finish(project, journal, false);
    return { receiptFile, commit: null };
  }

  session.progress("Committing");
  const log = path.join(pass.commit.logFolder, "commit.log");
  const rewrittenSince = watchHooks(project, pass.work, journal.tree);
  const job = await runGitCommit(project, index, pass.commit, log);
  const commit = commitAfter(project, journal);
  // On disk, the plan may have edits that are left out, so only what a hook has staged counts.
  const staged = commit && journal.plan ? strayFiles(project, journal.tree, commit) : [];
  const rewritten = rewrittenSince(commit).filter((file) => file !== journal.plan?.path || staged.includes(file));
  if (commit && rewritten.length === 0) {
    finish(project, journal, true);
    return { receiptFile, commit };
  }
  if (commit) undoCommit(project, journal.head, commit);
  undo(session, project, journal);
  return rewritten.length > 0 ? { rewritten } : { stop: commitFailed(job, log) };
}

function tickPlan(session: Session, project: Project, journal: Journal): void {
  const plan = FeaturePlan.of(project, journal.feature);
  if (!plan || plan.isBeingEditedAtHome()) return;
  plan.tickOnDisk(session.progress, (ticks) => {
    writeJson(journalFile(project), Object.assign(journal, { plan: ticks, tree: plan.tickInTree(journal.tree) }));
  });
}

function openJournal(session: Session, project: Project, { receipt, terms, work, withoutState }: Pass): Journal {
  if (fs.existsSync(journalFile(project))) {
    throw new Failure(
      "refused",
      "Another `done` is committing in this tree.",
      "Wait for it, then run `foreman status`.",
    );
  }
  const { feature, list } = readmit(session, project, receipt.feature, terms);
  const receipts = new Receipts(project);
  const tests = receipt.checks.map(({ command }) => command).join("; ") || undefined;
  const summary = `Completed ${feature.id}, verified by ${verifiedBy(receipt.reviews)}`;
  const snapshot = receipt.leftOut.length > 0 ? takeSnapshot(project, work) : undefined;
  const contradicted = contradictedBy(receipt, list.features);
  const oldReceipts = [feature, ...contradicted].flatMap(({ id }) => receipts.namesFor(id));
  const journal: Journal = {
    version: 1,
    owner: thisProcess(),
    project: project.prefix,
    feature: feature.id,
    previousStatus: feature.status,
    previousReceipts: Object.fromEntries(
      oldReceipts.map((name) => [name, fs.readFileSync(receipts.file(name), "utf8")]),
    ),
    receipt: receipts.nameForPass(feature, terms.tier),
    logLine: newEntry("STEP", { feature: feature.id, status: "passing", tests, summary }),
    contradicted,
    head: resolveCommit(project.root) ?? null,
    tree: receipt.tree,
    leftOut: snapshot ? [...snapshot.aside, ...snapshot.untracked.excluded] : [],
    withoutState,
    checkpoints: [],
  };
  writeJson(journalFile(project), journal);
  return journal;
}

/** The passing features that a reviewer found to be no longer true. */
function contradictedBy({ feature: by, reviews }: Receipt, features: readonly Feature[]): Journal["contradicted"] {
  const reasons = new Map(reviews.flatMap(({ contradicts }) => contradicts).map((each) => [each.feature, each.reason]));
  return features
    .filter(({ id, status }) => status === "passing" && reasons.has(id))
    .map(({ id, notes }) => {
      const note = `Needs review: ${by} contradicts it. ${brief(reasons.get(id) ?? "", 400)}`.trim();
      const fields = { feature: id, status: "needs_review", action: "contradicted", summary: note } as const;
      return { id, previousNotes: notes, note, logLine: newEntry("CHANGE", fields) };
    });
}

function writeState(
  session: Session,
  project: Project,
  journal: Journal,
  receipt: Receipt,
  workstreams: readonly LinkedWorkstream[],
): void {
  const receipts = new Receipts(project);
  for (const name of Object.keys(journal.previousReceipts)) fs.rmSync(receipts.file(name));
  const feature = changeList(
    project,
    (editor) => {
      const { text } = editor;
      const passed = editor.set(journal.feature, { status: "passing" });
      for (const { id, note } of journal.contradicted) {
        editor.note(id, note);
        editor.set(id, { status: "needs_review" });
      }
      // In such a list, a pass also changes the claim, the history, and the tasks that waited for it.
      if (formatOf(project).showsClaims) {
        writeJson(
          journalFile(project),
          Object.assign(journal, { previousList: { text, became: digest(editor.text) } }),
        );
      }
      return passed;
    },
    session,
  );
  writeJson(receipts.file(journal.receipt), receipt);
  for (const { logLine } of [journal, ...journal.contradicted]) appendLine(project, logLine);
  // Work in a worktree is added to STATUS.md only after it lands. Otherwise each landing would conflict with the last.
  if (readWorktreeState(project).route) return;
  // Two branches that both add to a tracked STATUS.md would conflict too.
  const isTracked = ({ folder }: LinkedWorkstream): boolean => Boolean(tryGit(folder, ["ls-files", "STATUS.md"]));
  const noted = sideBranch(project) ? workstreams.filter((stream) => !isTracked(stream)) : workstreams;
  checkpointPass(noted, feature, session.progress, (checkpoints) =>
    writeJson(journalFile(project), Object.assign(journal, { checkpoints })),
  );
}
