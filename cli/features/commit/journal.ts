import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { strayFiles } from "../../gate/commit/hooks";
import { featureTrailer } from "../../gate/commit/message";
import type { Progress } from "../../gate/verdict";
import { type Project, projectAt, requireRepository, withProjectLock } from "../../project/project";
import type { LinkedWorkstream, Session } from "../../project/session";
import { digest } from "../../system/digest";
import { asFailure } from "../../system/errors";
import { readText, removeLeftovers, writeFile } from "../../system/files";
import { git, tryGit } from "../../system/git";
import { readJson } from "../../system/json";
import { editMarkdown, readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { isAlive } from "../../system/owner";
import { clip } from "../../system/text";
import { changeList } from "../../tasks/change-list";
import { Claims } from "../../tasks/claims";
import { type Feature, STATUSES, streamsOf } from "../../tasks/feature";
import { retractLine } from "../../tasks/log";
import { Receipts } from "../../tasks/receipts";
import { deleteTaskHistory } from "../../tasks/task-history";
import { forgetPass, rememberPass } from "../../tasks/unmerged";
import { updateWorktreeState } from "../../tasks/worktree-state";
import { endTask } from "../work-in-progress";
import { firstCommitAfter, undoCommit, updateUsersIndex } from "./git-commit";
import { journalFile } from "./journal-file";
import { FeaturePlan, planTicksSchema } from "./plan-ticks";

/** A STATUS.md as it was before a pass was written into it, and after. */
const checkpointSchema = z.object({ file: z.string(), before: z.string(), after: z.optional(z.string()) });
type Checkpoint = z.infer<typeof checkpointSchema>;

/** Everything that is needed to finish or undo a pass, if foreman is killed while it records one. */
const journalSchema = z.object({
  version: z.literal(1),
  owner: z.string(),
  project: z.string(),
  feature: z.string(),
  previousStatus: z.enum(STATUSES),
  /** Only for a list that shows claims (tick.md): its text before the pass, and a digest of its text after. */
  previousList: z.optional(z.object({ text: z.string(), became: z.string() })),
  previousReceipts: z.record(z.string(), z.string()),
  receipt: z.string(),
  logLine: z.string(),
  /** Verified features that the pass sets to `needs_review`. Their receipts are among `previousReceipts`. */
  contradicted: z.prefault(
    z.array(z.object({ id: z.string(), previousNotes: z.string(), note: z.string(), logLine: z.string() })),
    [],
  ),
  head: z.nullable(z.string()),
  /** The judged tree, with the boxes in the feature's plan ticked. */
  tree: z.string(),
  plan: z.optional(planTicksSchema),
  /** Changed files that the commit leaves out. */
  leftOut: z.prefault(z.array(z.string()), []),
  /** ai/ is ignored, so the commit holds no receipt. */
  withoutState: z.optional(z.boolean()),
  checkpoints: z.prefault(z.array(checkpointSchema), []),
});
export type Journal = z.infer<typeof journalSchema>;

function readJournal(project: Project): Journal | undefined {
  return readJson(journalFile(project), journalSchema);
}

/** Completes a pass: removes the feature's claim, its history, the record of its work, and the journal. */
export function finish(project: Project, journal: Journal, committed: boolean): void {
  if (committed) updateUsersIndex(project, journal.head, journal.leftOut);
  if (committed && journal.plan && journal.leftOut.includes(journal.plan.path))
    FeaturePlan.of(project, journal.feature)?.tickInUsersIndex();
  withProjectLock(project, () => {
    new Claims(project).drop(journal.feature);
    if (committed) rememberPass(project, journal.feature, `${project.receipts.name}/${journal.receipt}`);
    for (const { id } of journal.contradicted) forgetPass(project, id);
    deleteTaskHistory(project, journal.feature);
    endTask(project, journal.leftOut);
    updateWorktreeState(project, () => ({ work: undefined }));
    fs.rmSync(journalFile(project), { force: true });
  });
}

/** Removes a pass that was not committed. Changes that others have made in the meantime are kept. */
export function undo(session: Session, project: Project, journal: Journal): void {
  withProjectLock(project, () => {
    const receipts = new Receipts(project);
    fs.rmSync(receipts.file(journal.receipt), { force: true });
    removeLeftovers(receipts.file(journal.receipt));
    for (const [name, text] of Object.entries(journal.previousReceipts))
      writeFile(receipts.file(path.basename(name)), text);
    for (const { logLine } of [journal, ...journal.contradicted]) retractLine(project, logLine);
    undoCheckpoints(journal.checkpoints);
    if (journal.plan) FeaturePlan.of(project, journal.feature)?.untickOnDisk(journal.plan);
    const list = journal.previousList && readText(project.list.file);
    if (list && digest(list.text) === journal.previousList?.became) {
      writeFile(project.list.file, { ...list, text: journal.previousList.text });
    } else if (fs.existsSync(project.list.file)) {
      changeList(
        project,
        (editor) => {
          const statusOf = (id: string) => editor.features.find((feature) => feature.id === id)?.status;
          if (statusOf(journal.feature) === "passing") editor.set(journal.feature, { status: journal.previousStatus });
          for (const { id, previousNotes } of journal.contradicted)
            if (statusOf(id) === "needs_review") editor.set(id, { status: "passing", notes: previousNotes });
        },
        { isImplementer: session.isImplementer },
      );
    }
    fs.rmSync(journalFile(project), { force: true });
  });
}

/**
 * The commit that recorded the journal's pass, if it was made. It is the first commit after the journal's HEAD, and it
 * must contain the receipt. If ai/ is ignored, it must have the feature's trailer instead.
 */
export function commitAfter(project: Project, journal: Journal): string | undefined {
  const first = firstCommitAfter(project, journal.head);
  if (!first) return undefined;
  if (journal.withoutState) {
    const lines = git(project.root, ["cat-file", "commit", first]).split("\n");
    return lines.includes(featureTrailer(journal.feature)) ? first : undefined;
  }
  const receipt = `${first}:${project.prefix}${project.receipts.name}/${journal.receipt}`;
  return tryGit(project.root, ["cat-file", "-e", receipt]) !== undefined ? first : undefined;
}

/** A process on another machine cannot be checked. It counts as dead after this time, which few hooks take. */
const ABANDONED_MS = 60 * 60 * 1000;

/** Finishes a killed `done` whose commit was made, and undoes one whose commit was not. */
export function recover(session: Session, anyProject: Project): void {
  withProjectLock(anyProject, () => {
    const journal = readJournal(anyProject);
    if (!journal) return;
    if (isAlive(journal.owner) ?? Date.now() - fs.statSync(journalFile(anyProject)).mtimeMs < ABANDONED_MS) return;

    const project = projectAt(path.resolve(requireRepository(anyProject).top, journal.project));
    const commit = commitAfter(project, journal);
    if (commit && strayFiles(project, journal.tree, commit).length === 0) {
      finish(project, journal, true);
      session.progress(`Finished recording ${journal.feature}, which an interrupted \`done\` had committed`);
      return;
    }
    if (commit) undoCommit(project, journal.head, commit);
    undo(session, project, journal);
    session.progress(
      `Undid the half-recorded pass of ${journal.feature}; the work is untouched, and \`done\` can run again`,
    );
  });
}

/**
 * Writes a pass into the STATUS.md of each workstream that the feature belongs to. `remember` is called before and
 * after each write, for the journal. A file that cannot be written causes a warning, and the pass is still recorded.
 */
export function checkpointPass(
  workstreams: readonly LinkedWorkstream[],
  feature: Feature,
  progress: Progress,
  remember: (all: Checkpoint[]) => void = () => {},
): void {
  const written: Checkpoint[] = [];
  for (const stream of workstreams.filter(({ id, archived }) => streamsOf(feature).includes(id) && !archived)) {
    const file = path.join(stream.folder, "STATUS.md");
    try {
      const before = readMarkdown(file)?.text ?? "";
      remember([...written, { file, before }]);
      stream.checkpoint(clip(`Verified ${feature.id} (${feature.description})`, 200));
      written.push({ file, before, after: readMarkdown(file)?.text });
    } catch (error) {
      progress(`Warning: the pass is not noted in ${stream.id}. ${asFailure(error).message}`);
    }
    remember(written);
  }
}

/** A file that somebody has written since is left as it is. */
function undoCheckpoints(checkpoints: readonly Checkpoint[]): void {
  for (const { file, before, after } of checkpoints)
    editMarkdown(file, (now) => (now.text === (after ?? now.text) ? new Markdown(before) : now));
}
