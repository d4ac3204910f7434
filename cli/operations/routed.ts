import { readLedger } from "../backlog/ledger";
import type { Project } from "../project/project";
import { isImplementer } from "../providers/role";
import type { DoneOptions, DoneResult } from "./done";
import type { RouteOptions } from "./landing/by-hand";
import type { Move, Moved, Released } from "./move";
import type { NextOptions, NextResult } from "./next";
import { type Caller, openProject } from "./workspace";

// The everyday verbs, with the further steps that they take in a tree whose work lands elsewhere.

export async function next(caller: Caller, options: NextOptions & RouteOptions): Promise<NextResult> {
  const project = await openProject(caller);
  const routed = !options.dryRun && (options.worktree || options.remote !== undefined || hasRoute(project));
  return routed
    ? (await import("./landing/by-hand")).nextToLand(caller, project, options)
    : (await import("./next")).next(caller, options);
}

export async function done(caller: Caller, options: DoneOptions): Promise<DoneResult> {
  const project = await openProject(caller);
  const routed = options.commit && hasRoute(project);
  const id = options.id ?? (routed ? (readLedger(project).route?.feature ?? undefined) : undefined);
  const result = await (await import("./done")).done(caller, { ...options, id });
  return routed ? (await import("./landing/by-hand")).landPass(caller, project, result) : result;
}

type Parked<T> = T & { parked: string | null };

export async function move(
  caller: Caller,
  options: { move: Move; id?: string; reason?: string },
): Promise<Parked<Moved>> {
  const moved = await (await import("./move")).move(caller, options);
  return withParked(moved, options.move === "reopen" ? null : await giveBack(caller, moved.feature.id, true));
}

export async function release(caller: Caller, id: string | undefined): Promise<Parked<Released>> {
  const result = await (await import("./move")).release(caller, id);
  return withParked(result, result.released && (await giveBack(caller, result.released.feature, false)));
}

function withParked<T extends { workLeft: boolean }>(result: T, parked: string | null): Parked<T> {
  return { ...result, workLeft: result.workLeft && !parked, parked };
}

async function giveBack(caller: Caller, feature: string, statusChanged: boolean): Promise<string | null> {
  const project = await openProject(caller);
  return hasRoute(project)
    ? (await import("./landing/by-hand")).giveBack(caller, project, feature, statusChanged)
    : null;
}

/** Under `foreman run`, landing is the loop's business and not its implementer's. */
function hasRoute(project: Project): boolean {
  return project.repository !== undefined && !isImplementer() && readLedger(project).route !== undefined;
}
