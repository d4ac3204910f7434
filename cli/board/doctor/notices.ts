import { about, type Finding, type FixableFinding, unreadable } from "../../project/findings";
import { correctionsFor, isAbout, isForThisAttempt } from "../files/dispatch";
import { finishMove, hasUnfinishedMove, rebuildNotice, withTask } from "../files/journal";
import { start } from "../files/moves";
import {
  fieldOf,
  isActive,
  isDispatch,
  type Mail,
  mailPlaces,
  moveToTray,
  REBUILD,
  readMail,
  trayFor,
} from "../files/notice";
import { BadNotice, taskPlaceOf } from "../files/notice-task";
import type { TaskPlace } from "../files/place";
import { ROLES } from "../files/rules";
import type { Task } from "../files/task";
import type { BoardIndex } from "./board-index";

/** Compares the robots' notices with the tasks that they point to. */
export class Notices {
  /** The valid notices, by task id. */
  private readonly valid: Map<string, Mail[]>;
  /** Tasks whose notice is broken. It is reported once, and not again as missing. */
  private readonly broken = new Set<string>();

  constructor(private readonly board: BoardIndex) {
    this.valid = new Map(board.places.map(({ id }) => [id, []]));
  }

  read(robot: string): FixableFinding[] {
    return mailPlaces(this.board.root, robot, "NOTICE").flatMap((place) => {
      try {
        const notice = readMail(this.board.root, place);
        return notice && isDispatch(notice) ? this.add(notice) : [];
      } catch (error) {
        return unreadable(error, place.path);
      }
    });
  }

  compare(task: Task): FixableFinding[] {
    const { board } = this;
    if (hasUnfinishedMove(task)) return [unfinishedMove(board, task, () => finishMove(board.root, task))];
    return this.broken.has(task.id) ? [] : disagreements(board, task, this.valid.get(task.id) ?? []);
  }

  private add(notice: Mail): FixableFinding[] {
    const { root, places } = this.board;
    const problem = this.file(notice);
    if (!problem) return [];
    const task = places.find((each) => isAbout(notice, each));
    if (!task) return [problem];
    this.broken.add(task.id);
    return [{ ...problem, remedy: REBUILD, fix: () => discardAndRebuild(root, notice, task) }];
  }

  /** Puts a notice with its task, or returns what is wrong with the notice itself. */
  private file(notice: Mail): Finding | undefined {
    const problem = (kind: string, fault: string): Finding =>
      about(notice.path)(kind, "error", fault, "Correct it, or move it to its robot's cache/.");
    try {
      const ofTask = this.valid.get(taskPlaceOf(this.board.root, notice, this.board.projects).id);
      ofTask?.push(notice);
      return ofTask ? undefined : problem("orphan-notice", `is for ${notice.taskId}, and there is no such task`);
    } catch (error) {
      if (!(error instanceof BadNotice)) throw error;
      return { ...problem(error.finding, ""), message: error.message };
    }
  }
}

function disagreements(board: BoardIndex, task: Task, notices: readonly Mail[]): FixableFinding[] {
  const { root } = board;
  const tray = trayFor(task.state);
  const current = notices.filter((notice) => isForThisAttempt(notice, task));
  const taken = task.state === "assigned" && current.find((notice) => notice.tray === "working");
  if (taken) return [unfinishedMove(board, task, () => start(root, taken, { name: taken.robot, roles: ROLES }))];
  // If the assignee is not a robot, task.md must be fixed first.
  if (tray && !board.robots.includes(task.assignee ?? "")) return [];

  const fixable = (finding: Finding): FixableFinding => ({ ...finding, fix: () => rebuild(root, task) });
  const correct = current.find((notice) => notice.tray === tray);
  if (tray && notices.length === 0) {
    const fault = `is ${task.state}, but ${task.assignee} has no notice of it`;
    return [fixable(board.about(task)("missing-notice", "error", fault, REBUILD))];
  }
  // If the correct notice exists, or the task is archived, other notices in done/ and failed/ are only history.
  const keepsHistory = correct !== undefined || task.state === "archived";
  return notices.flatMap((notice) => {
    if (notice !== correct && keepsHistory && !isActive(notice)) return [];
    const fault = notice === correct ? wrongField(notice, task) : misplaced(notice, task, correct);
    const isResult = task.state === "working" && !isActive(notice) && current.includes(notice);
    const kind = isResult ? "no-result" : "notice-mismatch";
    return fault ? fixable(about(notice.path)(kind, "error", fault, REBUILD)) : [];
  });
}

function misplaced(notice: Mail, task: Task, correct: Mail | undefined): string {
  if (correct) return `is a second active notice for ${task.id}`;
  const holder = task.assignee && task.state !== "archived" ? ` for ${task.assignee}` : "";
  const attempt = notice.attempt && notice.attempt !== task.attempt ? ` in attempt ${task.attempt ?? "a1"}` : "";
  return `disagrees with task.md, where ${task.id} is ${task.state}${holder}${attempt}`;
}

function wrongField(notice: Mail, task: Task): string | undefined {
  const [key, expected] = Object.entries(correctionsFor(notice, task, notice.tray))[0] ?? [];
  return key && `has ${key} ${fieldOf(notice, key)}, but task.md gives ${expected}`;
}

function unfinishedMove(board: BoardIndex, task: Task, finish: () => unknown): FixableFinding {
  const fix = (): string => {
    finish();
    return "Made task.md and the notices agree.";
  };
  const remedy = "`foreman doctor --fix` finishes it.";
  return { ...board.about(task)("interrupted", "warning", "has a move that was interrupted", remedy), fix };
}

function rebuild(root: string, task: TaskPlace): string {
  rebuildNotice(root, task);
  return "Rebuilt its notices from task.md.";
}

function discardAndRebuild(root: string, notice: Mail, task: TaskPlace): string {
  withTask(root, task, () => moveToTray(root, notice, "cache"));
  return `Moved it to cache/. ${rebuild(root, task)}`;
}
