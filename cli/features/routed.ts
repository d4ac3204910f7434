import { readConfig } from "../project/config";
import { type Project, requireMergeable } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { readWorktreeState } from "../tasks/worktree-state";
import { isBranching, type ToMerge, toMerge } from "./branches/trunk";
import type { DoneOptions, DoneResult } from "./done";
import { openProject } from "./loaded-list";
import type { Move, Moved, Released } from "./move";
import type { NextOptions, NextResult } from "./next";
import type { RouteOptions } from "./worktrees/by-hand";

// The entry points of `next`, `done`, `block` and the like. They add the steps for feature branches and worktrees.

export type RoutedNextOptions = NextOptions & RouteOptions & { branch?: boolean };

export async function next(session: Session, options: RoutedNextOptions): Promise<NextResult> {
  const project = await openProject(session);
  const lands = options.worktree || options.remote !== undefined || hasRoute(session, project);
  if (lands && options.branch) {
    throw new Failure(
      "invalid",
      "--branch leaves merging to you, but with --worktree or --remote, `done` lands the work itself.",
      "Choose one. For several agents, run `foreman next --branch` in a `git worktree` for each.",
    );
  }
  const branches =
    !lands &&
    !session.isImplementer &&
    (options.branch ?? isBranching({ session, project, config: readConfig(project) }));
  if (lands || branches) requireMergeable(project);
  if (branches) return (await import("./branches/next")).nextOnBranch(session, options);
  return lands && !options.dryRun
    ? (await import("./worktrees/by-hand")).nextToLand(session, project, options)
    : (await import("./next")).next(session, options);
}

export type Finished = DoneResult & { toMerge?: ToMerge };

export async function done(session: Session, options: DoneOptions): Promise<Finished> {
  const project = await openProject(session);
  const routed = options.commit && hasRoute(session, project);
  const id = options.id ?? (routed ? (readWorktreeState(project).route?.feature ?? undefined) : undefined);
  const result = await (await import("./done")).done(session, { ...options, id });
  if (routed) return (await import("./worktrees/by-hand")).landPass(session, project, result);
  return result.kind === "passed" && result.commit ? { ...result, toMerge: toMerge(project) } : result;
}

/** `parked` is the branch that the unfinished work was moved to, if it was. */
export type Parked<T> = T & { parked: string | null };

export async function move(
  session: Session,
  options: { move: Move; id?: string; reason?: string },
): Promise<Parked<Moved>> {
  const moved = await (await import("./move")).move(session, options);
  return withParked(moved, options.move === "reopen" ? null : await releaseWorktree(session, moved.feature.id, true));
}

export async function release(session: Session, id: string | undefined): Promise<Parked<Released>> {
  const result = await (await import("./move")).release(session, id);
  return withParked(result, result.released && (await releaseWorktree(session, result.released.feature, false)));
}

function withParked<T extends { workLeft: boolean }>(result: T, parked: string | null): Parked<T> {
  return { ...result, workLeft: result.workLeft && !parked, parked };
}

async function releaseWorktree(session: Session, feature: string, statusChanged: boolean): Promise<string | null> {
  const project = await openProject(session);
  return hasRoute(session, project)
    ? (await import("./worktrees/by-hand")).releaseWorktree(session, project, feature, statusChanged)
    : null;
}

/** Whether this tree's commits land on another branch. Under `foreman run` the loop lands them, not the implementer. */
function hasRoute(session: Session, project: Project): boolean {
  return project.repository !== undefined && !session.isImplementer && readWorktreeState(project).route !== undefined;
}
