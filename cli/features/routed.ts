import { readConfig } from "../project/config";
import { type Project, requireMergeable } from "../project/project";
import { isImplementer } from "../providers/role";
import { Failure } from "../system/errors";
import { readWorktreeState } from "../tasks/worktree-state";
import { isBranching, type ToMerge, toMerge } from "./branches/trunk";
import type { DoneOptions, DoneResult } from "./done";
import type { Move, Moved, Released } from "./move";
import type { NextOptions, NextResult } from "./next";
import { atFeatureList, type Caller, openProject } from "./workspace";
import type { RouteOptions } from "./worktrees/by-hand";

// The everyday verbs, with the further steps that they take on a feature's branch, or in a tree whose work lands elsewhere.

export async function next(
  caller: Caller,
  { stream, ...options }: NextOptions & RouteOptions & { branch?: boolean; stream?: string },
): Promise<NextResult> {
  if (stream !== undefined) {
    if (options.id !== undefined) throw new Failure("invalid", "--stream takes no id.", "Give one or the other.");
    const chosen = await (await import("../workstreams/features")).nextOfStream(caller, stream);
    return typeof chosen === "string" ? next(atFeatureList(caller), { ...options, id: chosen }) : chosen;
  }
  const project = await openProject(caller);
  const lands = options.worktree || options.remote !== undefined || hasRoute(project);
  if (lands && options.branch) {
    throw new Failure(
      "invalid",
      "--branch leaves merging to you, but with --worktree or --remote, `done` lands the work itself.",
      "Choose one. For several agents, run `foreman next --branch` in a `git worktree` for each.",
    );
  }
  const branches =
    !lands && !isImplementer() && (options.branch ?? isBranching({ project, config: readConfig(project) }));
  if (lands || branches) requireMergeable(project);
  if (branches) return (await import("./branches/next")).nextOnBranch(caller, options);
  return lands && !options.dryRun
    ? (await import("./worktrees/by-hand")).nextToLand(caller, project, options)
    : (await import("./next")).next(caller, options);
}

export type Finished = DoneResult & { toMerge?: ToMerge };

export async function done(caller: Caller, options: DoneOptions): Promise<Finished> {
  const project = await openProject(caller);
  const routed = options.commit && hasRoute(project);
  const id = options.id ?? (routed ? (readWorktreeState(project).route?.feature ?? undefined) : undefined);
  const result = await (await import("./done")).done(caller, { ...options, id });
  if (routed) return (await import("./worktrees/by-hand")).landPass(caller, project, result);
  return result.kind === "passed" && result.commit ? { ...result, toMerge: toMerge(project) } : result;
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
    ? (await import("./worktrees/by-hand")).giveBack(caller, project, feature, statusChanged)
    : null;
}

/** Under `foreman run`, landing is the loop's business and not its implementer's. */
function hasRoute(project: Project): boolean {
  return project.repository !== undefined && !isImplementer() && readWorktreeState(project).route !== undefined;
}
