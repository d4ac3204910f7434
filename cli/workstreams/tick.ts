import { tickFilePath } from "../project/layouts/tick";
import { requireWithin } from "../project/workspace";
import { asFailure, ifReadable } from "../system/errors";
import { editMarkdown, readMarkdown } from "../system/markdown/file";
import type { Markdown } from "../system/markdown/markdown";
import { pathFrom } from "../system/paths";
import { someOf } from "../system/text";
import { readTasks } from "../tasks/formats/tick/board";
import { addRow, checklistRows, isChecklist, moveRow, type RowState } from "../tasks/formats/tick/checklist";
import type { Task } from "../tasks/formats/tick/task";
import { tagsFor, type Workstream } from "./files/find";

export function addToBoard(stream: Workstream, title: string): string[] {
  return editBoard(stream, (board) =>
    checklistRows(board).some((row) => row.stream === stream.name)
      ? board
      : addRow(board, title, pathFrom(stream.project.folder, stream.folder)),
  );
}

/** Moves the workstream's row. If several rows point to it, they are separate tasks, and none is moved. */
export function moveOnBoard(stream: Workstream, state: RowState): string[] {
  return editBoard(stream, (board) => {
    const [row, ...others] = checklistRows(board).filter((each) => each.stream === stream.name);
    return row && others.length === 0 ? moveRow(board, row, state) : board;
  });
}

/** The tasks on a project's board that belong to a workstream and are not done. */
export function openTasks(board: Markdown, stream: Workstream): Task[] {
  return readTasks(board, stream.name).filter(
    ({ state, tags }) => state !== "done" && tagsFor(stream).some((tag) => tags.includes(tag)),
  );
}

/** A warning, if the board still has work for a workstream. */
export function warnOfOpenTasks(stream: Workstream): string[] {
  const file = tickFilePath(stream.project);
  const board = file && ifReadable(() => readMarkdown(file));
  const titles = board ? openTasks(board, stream).map(({ title }) => title) : [];
  return titles.length > 0 ? [`Its tasks on the board are not all done: ${someOf(titles)}.`] : [];
}

/** Returns warnings. The board only mirrors the workstream, so a failure here does not undo the change. */
function editBoard({ project }: Workstream, edit: (board: Markdown) => Markdown): string[] {
  const file = tickFilePath(project);
  if (!file) return [];
  try {
    requireWithin(project.folder, file);
    editMarkdown(file, (board) => (isChecklist(board) ? edit(board) : board));
    return [];
  } catch (error) {
    return [`The task board was left as it was: ${asFailure(error).message}`];
  }
}
