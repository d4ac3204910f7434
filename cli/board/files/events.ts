import path from "node:path";
import { robotsIn } from "../../project/layouts/ocws";
import { userNow } from "../../project/zone";
import { listFolder } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import { pathFrom } from "../../system/paths";
import { deliver, fieldOf, isDispatch, type Mail, mailPlaces, mailText, moveToTray, readMail } from "./notice";
import { robotFolder, rolesOf } from "./robots";
import type { Actor, Role } from "./rules";
import { nameOf } from "./rules";
import { mailStem, type Task, taskFile } from "./task";

export type EventType = `task.${"completed" | "verified" | "failed" | "blocked" | "returned" | "reassigned"}`;

/** Such as `error_summary` or `return_reason`. */
export type Payload = Record<string, string | undefined>;

const DETAILS = ["error_summary", "block_reason", "return_reason", "reassign_reason", "summary"];
const MAX_MESSAGES = 20;

/** Puts an event in the inbox of each robot that needs it. If it is sent again with the same `at`, it arrives once. */
export function sendEvent(
  root: string,
  task: Task,
  actor: Actor,
  type: EventType,
  payload: Payload = {},
  at = userNow(root),
): void {
  const stem = `EVENT-${type}-${mailStem(task)}`;
  const id = `EVENT-${type}-${task.project}-${task.name}-${new Date(at).toISOString().replace(/\D/g, "")}`;
  for (const robot of targetsOf(root, task, type)) {
    if (hasEvent(root, robot, ["inbox", "cache"], stem, id)) continue;
    // The title is "Event notice", and the headings are "Basic information", "Paths" and "Payload (depends on the
    // type)".
    const text = mailText(`事件通知：${id}`, {
      基本信息: {
        event_id: id,
        event_type: type,
        source_robot: nameOf(actor),
        target_robot: robot,
        task_id: task.name,
        project_id: task.project,
        attempt_id: task.attempt,
        timestamp: at,
        status: "unread",
      },
      路径引用: { task_path: pathFrom(root, taskFile(task)) },
      "事件载荷（按类型选填）": payload,
    });
    deliver(root, robot, "inbox", stem, text);
  }
}

function targetsOf(root: string, task: Task, type: EventType): string[] {
  const robots = robotsIn(root);
  if (type === "task.returned" || type === "task.reassigned") return robots.filter((name) => name === task.assignee);
  const withRole = (...roles: Role[]): string[] =>
    robots.filter((name) => rolesOf(root, name).some((role) => roles.includes(role)));
  // A light task has no audit, so it is the planner's turn at once.
  if (type !== "task.completed" || task.tier === "light") return withRole("planner");
  const judges = withRole("auditor", "gatekeeper", task.tier === "critical" ? "supervisor" : "auditor");
  return judges.filter((name) => name !== task.assignee);
}

function hasEvent(root: string, robot: string, trays: string[], stem: string, id: string): boolean {
  return trays.some((tray) => {
    const folder = path.join(robotFolder(root, robot), tray);
    return listFolder(folder)
      .filter((name) => name.startsWith(stem))
      .some((name) => readMarkdown(path.join(folder, name))?.field(["event_id"])?.value === id);
  });
}

/** An event, or a notice that only informs. */
export interface Message {
  type: string;
  task: string | null;
  from: string | null;
  detail: string | null;
}

/** The unread messages in an inbox, each returned only once: to the process that moves it to cache/. */
export function takeMessages(root: string, robot: string, notices: Mail[], { dryRun = false } = {}): Message[] {
  const events = mailPlaces(root, robot, "EVENT", ["inbox"]).slice(0, MAX_MESSAGES);
  const unread = [...events.flatMap((place) => readMail(root, place) ?? []), ...notices.filter((n) => !isDispatch(n))];
  const when = (mail: Mail): number => Date.parse(fieldOf(mail, "timestamp") ?? "") || 0;
  const seen = new Set<string>();
  return unread
    .slice(0, MAX_MESSAGES)
    .sort((one, other) => when(one) - when(other))
    .flatMap((mail) => {
      const id = fieldOf(mail, "event_id") ?? mail.path;
      const isRepeat = seen.has(id) || hasEvent(root, robot, ["cache"], path.basename(mail.path, ".md"), id);
      seen.add(id);
      return (dryRun || moveToTray(root, mail, "cache")) && !isRepeat ? messageOf(mail) : [];
    });
}

function messageOf(mail: Mail): Message {
  const first = (...keys: string[]): string | null => keys.map((key) => fieldOf(mail, key)).find(Boolean) ?? null;
  return {
    type: first("event_type", "notice_type") ?? path.basename(mail.path, ".md"),
    task: first("task_id") && mail.taskId,
    from: first("source_robot", "sender_robot"),
    detail: first(...DETAILS),
  };
}
