import { verifiedBy } from "../gate/commit/message";
import type { WorkFolder } from "../gate/work/folder-contents";
import { memoryFilter } from "../project/layouts/memory-files";
import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { writeJson } from "../system/json";
import { pathFrom } from "../system/paths";
import { changeList } from "../tasks/change-list";
import type { Feature } from "../tasks/feature";
import { record } from "../tasks/log";
import type { Receipt } from "../tasks/receipt";
import { Receipts } from "../tasks/receipts";
import { deleteTaskHistory } from "../tasks/task-history";
import type { Terms } from "../tasks/terms";
import { readmit } from "./admit";

// A tick.md need not be in a repository. Its work is then a folder of deliverables, and a pass makes no commit.

/**
 * The status is written before the receipt: a crash in between leaves a task unverified, never one wrongly verified.
 */
export function recordInFolder(
  session: Session,
  project: Project,
  pass: { receipt: Receipt; terms: Terms },
): { receiptFile: string; commit: null } {
  return withProjectLock(project, () => {
    const { feature, claims } = readmit(session, project, pass.receipt.feature, pass.terms);
    const { id } = feature;
    const receipts = new Receipts(project);
    const name = receipts.nameForPass(feature, pass.terms.tier);
    changeList(project, (editor) => editor.set(id, { status: "passing" }), session);
    writeJson(receipts.file(name), pass.receipt);
    const summary = `Completed ${id}, verified by ${verifiedBy(pass.receipt.reviews)}`;
    record(project, "STEP", { feature: id, status: "passing", summary });
    claims.drop(id);
    deleteTaskHistory(project, id);
    return { receiptFile: `${project.receipts.name}/${name}`, commit: null };
  });
}

/** The output/ of the task's workstream, or else the board's folder without the board and the state. */
export async function workFolderOf(session: Session, project: Project, { tags }: Feature): Promise<WorkFolder> {
  const stream = (await session.workstreams(project.root)).find(
    (each) => each.projectFolder === project.root && each.tags.some((tag) => tags.includes(tag)),
  );
  const isMemory = memoryFilter(project);
  const isWithheld = (name: string): boolean => ["ai", ".tick", project.list.name].includes(name) || isMemory(name);
  const output = stream ? `${pathFrom(project.root, stream.folder)}/output` : "";
  return { root: project.root, output, isWithheld, secrets: [] };
}
