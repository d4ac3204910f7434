import { about, type Finding, type FixableFinding, unreadable } from "../../project/findings";
import { asFailure } from "../../system/errors";
import { isAbout, isForThisAttempt } from "../files/dispatch";
import type { TaskPlace } from "../files/find";
import { finishMove, hasUnfinishedMove, rebuildNotice, withTask } from "../files/journal";
import { start } from "../files/moves";
import {
  escapingPaths,
  fieldOf,
  grantsWork,
  type Mail,
  mailPlaces,
  missingFields,
  moveToTray,
  readMail,
  TRAY_STATES,
  taskPlaceOf,
  trayFor,
} from "../files/notice";
import { ROLES } from "../files/rules";
import { TASK, type Task } from "../files/task";
import type { BoardIndex } from "./board-index";

const REBUILD = "task.md wins: `foreman doctor --fix` rebuilds its notices.";

/** Compares the robots' notices with the tasks that they point to. */
export class Notices {
  private readonly sound: Map<string, Mail[]>;
  /** Tasks whose notice is broken, which is reported once and not again as missing. */
  private readonly broken = new Set<string>();

  constructor(private readonly board: BoardIndex) {
    this.sound = new Map(board.places.map(({ id }) => [id, []]));
  }

  gather(robot: string): FixableFinding[] {
    return mailPlaces(this.board.root, robot, "NOTICE").flatMap((place) => {
      try {
        const notice = readMail(this.board.root, place);
        return notice && grantsWork(notice) ? this.admit(notice) : [];
      } catch (error) {
        return unreadable(error, place.path);
      }
    });
  }

  against(task: Task): FixableFinding[] {
    const { board } = this;
    if (hasUnfinishedMove(task)) return [unfinishedMove(board, task, () => finishMove(board.root, task))];
    return this.broken.has(task.id) ? [] : disagreements(board, task, this.sound.get(task.id) ?? []);
  }

  private admit(notice: Mail): FixableFinding[] {
    const { root, places } = this.board;
    const flaw = noticeProblem(root, notice, this.sound.has(notice.taskId));
    if (!flaw) {
      this.sound.get(notice.taskId)?.push(notice);
      return [];
    }
    const task = places.find((each) => isAbout(notice, each));
    if (!task) return [flaw];
    this.broken.add(task.id);
    return [{ ...flaw, remedy: REBUILD, fix: () => replace(root, notice, task) }];
  }
}

/** What is wrong with a notice whatever its task's state. */
function noticeProblem(root: string, notice: Mail, hasTask: boolean): Finding | undefined {
  const flaw = (kind: string, fault: string): Finding =>
    about(notice.path)(kind, "error", fault, "Correct it, or move it to its robot's cache/.");
  try {
    taskPlaceOf(root, notice);
  } catch (error) {
    const isIncomplete = missingFields(notice).length > 0;
    const kind =
      escapingPaths(root, notice).length > 0 ? "outside-path" : isIncomplete ? "incomplete-notice" : "notice-mismatch";
    return { ...flaw(kind, ""), message: asFailure(error).message };
  }
  return hasTask ? undefined : flaw("orphan-notice", `is for ${notice.taskId}, and there is no such task`);
}

function disagreements(board: BoardIndex, task: Task, notices: readonly Mail[]): FixableFinding[] {
  const { root } = board;
  const tray = trayFor(task.state);
  const current = notices.filter((notice) => isForThisAttempt(notice, task));
  const claimed = task.state === "assigned" && current.find((notice) => notice.tray === "working");
  if (claimed) return [unfinishedMove(board, task, () => start(root, claimed, { name: claimed.robot, roles: ROLES }))];
  // With no robot to deliver to, the task's own state must be fixed first.
  if (tray && !board.robots.includes(task.assignee ?? "")) return [];

  const fixable = (finding: Finding): FixableFinding => ({ ...finding, fix: () => rebuild(root, task) });
  const right = current.find((notice) => notice.tray === tray);
  if (tray && notices.length === 0)
    return [
      fixable(
        board.about(task)(
          "missing-notice",
          "error",
          `is ${task.state}, but ${task.assignee} has no notice of it`,
          REBUILD,
        ),
      ),
    ];
  // Beside the right notice, or once the task is archived, those in done/ and failed/ are history.
  const keepsHistory = right !== undefined || task.state === "archived";
  return notices.flatMap((notice) => {
    const isLive = notice.tray === "inbox" || notice.tray === "working";
    if (notice !== right && keepsHistory && !isLive) return [];
    const fault = notice === right ? wrongField(notice, task) : misplaced(notice, task, right);
    const isResult = task.state === "working" && !isLive && current.includes(notice);
    return fault
      ? fixable(about(notice.path)(isResult ? "no-result" : "notice-mismatch", "error", fault, REBUILD))
      : [];
  });
}

function misplaced(notice: Mail, task: Task, right: Mail | undefined): string {
  if (right) return `is a second live notice for ${task.id}`;
  const holder = task.assignee && task.state !== "archived" ? ` for ${task.assignee}` : "";
  const attempt = notice.attempt && notice.attempt !== task.attempt ? ` in attempt ${task.attempt ?? "a1"}` : "";
  return `disagrees with task.md, where ${task.id} is ${task.state}${holder}${attempt}`;
}

function wrongField(notice: Mail, task: Task): string | undefined {
  const expected = {
    status: TRAY_STATES[notice.tray],
    assignee_robot: notice.robot,
    priority: task.file.field(TASK.priority) && `P${task.priority}`,
  };
  const [key, value] =
    Object.entries(expected).find(
      ([key, value]) => value && fieldOf(notice, key)?.toLowerCase() !== value.toLowerCase(),
    ) ?? [];
  return key && `has ${key} ${fieldOf(notice, key)}, where task.md calls for ${value}`;
}

function unfinishedMove(board: BoardIndex, task: Task, finish: () => unknown): FixableFinding {
  const fix = (): string => {
    finish();
    return "Made task.md and the notices agree.";
  };
  return {
    ...board.about(task)(
      "interrupted",
      "warning",
      "has a move that was interrupted",
      "`foreman doctor --fix` finishes it.",
    ),
    fix,
  };
}

function rebuild(root: string, task: TaskPlace): string {
  rebuildNotice(root, task);
  return "Rebuilt its notices from task.md.";
}

function replace(root: string, notice: Mail, task: TaskPlace): string {
  withTask(root, task, () => moveToTray(root, notice, "cache"));
  return `Moved it to cache/. ${rebuild(root, task)}`;
}
