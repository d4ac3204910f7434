import { assign } from "../../backlog/ocws/assign";
import { requireTaskPlace } from "../../backlog/ocws/find";
import { cancel } from "../../backlog/ocws/returned";
import { actorOf, requireRobot } from "../../backlog/ocws/robots";
import type { Caller } from "../workspace";
import { requireBoard } from "./choose";
import { type Handed, handed } from "./handed";
import { requireWords } from "./work-moves";

export function assignTask({ cwd, agent }: Caller, id: string, robot: string | undefined): { feature: Handed } {
  const root = requireBoard(cwd);
  const to = robot === undefined ? undefined : requireRobot(root, robot);
  return { feature: handed(root, assign(root, requireTaskPlace(root, id), actorOf(root, agent), to)) };
}

export function cancelTask(root: string, { agent }: Caller, id: string, reason = ""): { feature: Handed } {
  const why = requireWords(reason, "-r", "why it is cancelled");
  return { feature: handed(root, cancel(root, requireTaskPlace(root, id), actorOf(root, agent), why)) };
}
