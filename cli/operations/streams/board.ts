import path from "node:path";
import { addRow, checklistRows, isChecklist, moveRow, type RowState } from "../../backlog/tick/checklist";
import { requireWithin } from "../../memory/workstreams/files";
import type { StreamProject, Workstream } from "../../memory/workstreams/find";
import { listFolder } from "../../system/files";
import { editMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import { faultsOf } from "./faults";

export function boardFile({ folder }: Pick<StreamProject, "folder">): string | undefined {
  const name = listFolder(folder).find((each) => each.toLowerCase() === "tick.md");
  return name && path.join(folder, name);
}

export function addToBoard(stream: Workstream, title: string): string[] {
  return editBoard(stream, (board) =>
    checklistRows(board).some((row) => row.stream === stream.name)
      ? board
      : addRow(board, title, pathFrom(stream.project.folder, stream.folder)),
  );
}

/** Several rows that point to one workstream are its tasks, and its own state says nothing of theirs. */
export function moveOnBoard(stream: Workstream, state: RowState): string[] {
  return editBoard(stream, (board) => {
    const [row, ...others] = checklistRows(board).filter((each) => each.stream === stream.name);
    return row && others.length === 0 ? moveRow(board, row, state) : board;
  });
}

/** Returns warnings: the board only follows, so a fault in it undoes nothing. */
function editBoard({ project }: Workstream, edit: (board: Markdown) => Markdown): string[] {
  const file = boardFile(project);
  return faultsOf(() => {
    if (!file) return;
    requireWithin(project.folder, file);
    editMarkdown(file, (board) => (isChecklist(board) ? edit(board) : board));
  }).map((fault) => `The task board was left as it was: ${fault}`);
}
