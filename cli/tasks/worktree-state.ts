import path from "node:path";
import * as z from "zod/mini";
import { type Project, requireRepository, withProjectLock } from "../project/project";
import { TIERS } from "../project/tiers";
import { readJson, writeJson } from "../system/json";

/** Paths from the repository's top, each with a fingerprint that shows whether the file has changed. */
const fingerprints = z.array(z.tuple([z.string(), z.string()]));

/** The work in progress in a working tree, from the claim that began it until the gate passes it. */
const workSchema = z.object({
  since: z.string(),
  /** `foreman run` made all of it, and the user none. */
  byLoop: z.optional(z.boolean()),
  /** An ad hoc change, which has no claim and is never stored. Its commit leaves ai/ alone. */
  isAdhoc: z.optional(z.boolean()),
  /** HEAD when the work began; `null` before the first commit. */
  origin: z.nullable(z.string()),
  /** HEAD, and the newest entry of its reflog, when foreman last began to track this tree's commits. */
  watch: z.object({ head: z.nullable(z.string()), marker: z.nullable(z.string()) }),
  /** Earlier commits of this work that the gate has not seen, by an id that stays the same after a rebase. */
  carried: z.array(z.string()),
  /** Untracked files that were there before the work began. */
  predating: fingerprints,
  /** Tracked files that had uncommitted edits then, and the commits of the stash. */
  edited: z.optional(z.array(z.string())),
  stashes: z.optional(z.array(z.string())),
  /** Set while nobody holds a claim here. */
  released: z.optional(
    z.object({ at: z.string(), feature: z.string(), dirty: z.boolean(), commits: z.array(z.string()) }),
  ),
});
export type WorkInProgress = z.infer<typeof workSchema>;

/** A branch, here or on a remote, and the project from which work was sent there. */
const targetSchema = z.object({
  branch: z.string(),
  remote: z.nullable(z.string()),
  home: z.string(),
  /** Work starts from the branch, but each pass goes to the feature's own branch, for a pull request. */
  byPullRequest: z.optional(z.boolean()),
  /** Only in `foreman run`: the user's commit when its workers began. A branch that is not there yet starts from it. */
  runStart: z.optional(z.string()),
});
export type Target = z.infer<typeof targetSchema>;

/** Where this tree's finished work lands. */
const routeSchema = z.object({
  target: targetSchema,
  /** Foreman made this worktree, so it holds nothing of the user's and may be reset. */
  disposable: z.boolean(),
  /** A random id for this working tree. A lease stores it as `tree`. */
  holder: z.string(),
  /** The target's commit that the work was last checked on top of. */
  onto: z.string(),
  /** The feature in progress, until it has landed, and the commit of its claim on the remote. */
  feature: z.nullable(z.string()),
  lease: z.nullable(z.string()),
});
export type Route = z.infer<typeof routeSchema>;

const worktreeStateSchema = z.object({
  version: z.prefault(z.literal(1), 1),
  work: z.optional(workSchema),
  /** The feature that was last claimed or judged here. Its key is its project's prefix and its id. */
  task: z.optional(
    z.object({ key: z.string(), id: z.string(), streams: z.array(z.string()), agent: z.optional(z.string()) }),
  ),
  /** The files that claims left behind when they ended with no pass. */
  left: z.prefault(
    z.array(z.object({ key: z.string(), id: z.string(), tier: z.enum(TIERS), files: z.array(z.string()) })),
    [],
  ),
  /** The changed files that the last pass left out. They stay out until they change again. */
  leftOut: z.prefault(fingerprints, []),
  route: z.optional(routeSchema),
  /** A digest of the dependency files as they were when `ai/init.sh bootstrap` last ran here. */
  bootstrapped: z.optional(z.string()),
  /**
   * The paths that the user gave to `--include` and `--exclude`. A later choice overrides an earlier one. Only a
   * `current` choice applies to tracked files. It is `false` for one that was made for an earlier task. An exclusion
   * without that field covers every untracked file below its path, however new.
   */
  choices: z.prefault(
    z.array(z.object({ path: z.string(), include: z.boolean(), current: z.optional(z.boolean()) })),
    [],
  ),
  /** Files that checks created, as the checks left them. */
  byProducts: z.prefault(fingerprints, []),
  /** By-products that the user has been told of. */
  announced: z.prefault(z.array(z.string()), []),
  /**
   * `left`: data files that tests left behind, which are moved aside while checks run. `built`: those the build made.
   */
  data: z.prefault(z.object({ left: z.array(z.string()), built: z.array(z.string()) }), { left: [], built: [] }),
  /** When checks last ran, from and to: ignored files written then are the checks' own. */
  checkTimes: z.prefault(z.array(z.tuple([z.number(), z.number()])), []),
});
/** What foreman remembers about one working tree. */
export type WorktreeState = z.infer<typeof worktreeStateSchema>;

export function readWorktreeState(project: Project): WorktreeState {
  return readJson(worktreeStateFile(project), worktreeStateSchema) ?? z.parse(worktreeStateSchema, {});
}

export function updateWorktreeState(
  project: Project,
  edit: (treeState: WorktreeState) => Partial<WorktreeState>,
): WorktreeState {
  return withProjectLock(project, () => {
    const before = readWorktreeState(project);
    const after = { ...before, ...edit(before) };
    if (JSON.stringify(after) !== JSON.stringify(before)) writeJson(worktreeStateFile(project), after);
    return after;
  });
}

/** It is in the tree's own git folder, so git removes it together with the worktree. */
function worktreeStateFile(project: Project): string {
  return path.join(requireRepository(project).gitDir, "foreman", "ledger.json");
}

/** The list as it was when the work began, committed or not. */
export function listAtClaimFile(project: Project, work: WorkInProgress): string {
  return path.join(project.local, "at-claim", `${Date.parse(work.since)}.json`);
}
