import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { userZone } from "../project/zone";
import { removeLeftovers, writeFile } from "../system/files";
import { type Editor, formatOf, type ListFile } from "./format";
import { keepLastGood } from "./formats/feature-list/last-good";
import { readList } from "./read-list";
import { Receipts } from "./receipts";
import { recordUserEdits } from "./user-edits";

/** Who changes the list. Left out where it is foreman itself, in the loop or while it lands work. */
type Author = Partial<Pick<Session, "agent" | "isImplementer">>;

/**
 * The only way to change the list: lock, read, change, write. If `change` throws, nothing is written. With `earlier`,
 * that version of the list is changed, and replaces the file.
 */
export function changeList<T>(project: Project, change: (editor: Editor) => T, by: Author = {}, earlier?: ListFile): T {
  return withProjectLock(project, () => {
    const before = earlier ?? readList(project);
    const editor = formatOf(project).editor(before, project.list.name, by.agent, userZone(project.root));
    const result = change(editor);
    if (editor.text === before.source.text) {
      if (earlier) writeFile(project.list.file, earlier.source);
      return result;
    }
    editor.confirm(project.list.name);
    // Delete receipts first: a crash before the write then leaves a feature unverified, never wrongly verified.
    new Receipts(project).deleteUnlessPassing(editor.features);
    removeLeftovers(project.list.file);
    writeFile(project.list.file, { ...before.source, text: editor.text });
    keepLastGood(project);
    if (!by.isImplementer) recordUserEdits(project, before.source.text, editor.features);
    return result;
  });
}

/** Writes a claim or a release into the backlog's file, if its format stores claims. */
export function writeClaimToBacklog(project: Project, act: "claim" | "release", id: string, by: Author): void {
  if (formatOf(project).showsClaims) changeList(project, (editor) => editor[act]?.(id), by);
}
