import type { Session } from "../project/session";
import { requireBoard } from "./choose";
import { type ClaimedTask, claimedTask } from "./claimed-task";
import { assign } from "./files/assign";
import { requireTaskPlace } from "./files/find";
import { cancel } from "./files/returned";
import { actorOf, requireRobot } from "./files/robots";
import { requireWords } from "./work-moves";

export function assignTask({ cwd, agent }: Session, id: string, robot: string | undefined): { feature: ClaimedTask } {
  const root = requireBoard(cwd);
  const to = robot === undefined ? undefined : requireRobot(root, robot);
  return { feature: claimedTask(root, assign(root, requireTaskPlace(root, id), actorOf(root, agent), to)) };
}

export function cancelTask(root: string, { agent }: Session, id: string, reason = ""): { feature: ClaimedTask } {
  const why = requireWords(reason, "-r", "why it is cancelled");
  return { feature: claimedTask(root, cancel(root, requireTaskPlace(root, id), actorOf(root, agent), why)) };
}
