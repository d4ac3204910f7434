import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { contentHash } from "../../gate/change/untracked";
import { type Project, requireRepository, withProjectLock } from "../../project/project";
import type { Session } from "../../project/session";
import { digest } from "../../system/digest";
import { readText, removeLeftovers, writeFile } from "../../system/files";
import { git, gitList, tryGit } from "../../system/git";
import { readJson } from "../../system/json";
import { changeList } from "../../tasks/change-list";
import { Claims } from "../../tasks/claims";
import { STATUSES } from "../../tasks/feature";
import { retractLine } from "../../tasks/log";
import { Receipts } from "../../tasks/receipts";
import { deleteTaskHistory } from "../../tasks/task-history";
import { rememberPass } from "../../tasks/unmerged";
import { updateWorktreeState } from "../../tasks/worktree-state";
import { lastingChoices, onlyFiles } from "../gate-input/work";
import { checkpointSchema, undoCheckpoints } from "./checkpoints";
import { journalFile } from "./journal-file";

/** All that is needed to finish or undo a pass whose recording was cut short. */
const journalSchema = z.object({
  version: z.literal(1),
  owner: z.string(),
  project: z.string(),
  feature: z.string(),
  previousStatus: z.enum(STATUSES),
  /** A backlog that shows claims, as it was, and a digest of what the pass made of it. */
  previousList: z.optional(z.object({ text: z.string(), became: z.string() })),
  previousReceipts: z.record(z.string(), z.string()),
  receipt: z.string(),
  logLine: z.string(),
  head: z.nullable(z.string()),
  tree: z.string(),
  /** Changed files that the commit leaves out. */
  leftOut: z.prefault(z.array(z.string()), []),
  /** ai/ is ignored, so the commit holds no receipt. */
  withoutState: z.optional(z.boolean()),
  checkpoints: z.prefault(z.array(checkpointSchema), []),
});
export type Journal = z.infer<typeof journalSchema>;

export function readJournal(project: Project): Journal | undefined {
  return readJson(journalFile(project), journalSchema);
}

/** The pass stands: the feature's claim, terms and body of work are over. */
export function finish(project: Project, journal: Journal, committed: boolean): void {
  const { top } = requireRepository(project);
  const leftOut = new Set(journal.leftOut);
  if (committed) followCommit(top, leftOut);
  withProjectLock(project, () => {
    new Claims(project, undefined).drop(journal.feature);
    if (committed) rememberPass(project, journal.feature, `${project.receipts.name}/${journal.receipt}`);
    deleteTaskHistory(project, journal.feature);
    updateWorktreeState(project, ({ choices, left }) => ({
      work: undefined,
      task: undefined,
      choices: lastingChoices(choices),
      left: onlyFiles(left, leftOut),
      leftOut: journal.leftOut.map((file) => [file, contentHash(top, file)]),
    }));
    fs.rmSync(journalFile(project), { force: true });
  });
}

/**
 * The commit was made from a scratch index. The user's now follows it, but keeps its entries for the files that were
 * left out: what is staged there may be nowhere else. One write does it, so a kill cannot lose them.
 */
function followCommit(top: string, leftOut: ReadonlySet<string>): void {
  if (leftOut.size === 0) git(top, ["read-tree", "--reset", "-i", "HEAD"]);
  else {
    const stale = gitList(top, [
      "diff-index",
      "--cached",
      "-z",
      "--name-only",
      "--ignore-submodules=none",
      "HEAD",
      "--",
    ]);
    const input = stale.filter((file) => !leftOut.has(file)).join("\0");
    if (input) git(top, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { input });
  }
  tryGit(top, ["update-index", "-q", "--refresh"]);
}

/** The pass did not happen. Whatever others have changed in the meantime stays. */
export function undo(session: Session, project: Project, journal: Journal): void {
  withProjectLock(project, () => {
    const receipts = new Receipts(project);
    fs.rmSync(receipts.file(journal.receipt), { force: true });
    removeLeftovers(receipts.file(journal.receipt));
    for (const [name, text] of Object.entries(journal.previousReceipts))
      writeFile(receipts.file(path.basename(name)), text);
    retractLine(project, journal.logLine);
    undoCheckpoints(journal.checkpoints);
    const list = journal.previousList && readText(project.list.file);
    if (list && digest(list.text) === journal.previousList?.became) {
      writeFile(project.list.file, { ...list, text: journal.previousList.text });
    } else if (fs.existsSync(project.list.file)) {
      changeList(
        project,
        (editor) => {
          const marked = editor.features.some(({ id, status }) => id === journal.feature && status === "passing");
          if (marked) editor.set(journal.feature, { status: journal.previousStatus });
        },
        { isImplementer: session.isImplementer },
      );
    }
    fs.rmSync(journalFile(project), { force: true });
  });
}
