import path from "node:path";
import * as v from "valibot";
import { type Project, requireRepository, withProjectLock } from "../project/project";
import { TIERS } from "../project/tiers";
import { readJson, writeJson } from "../system/json";

/** Paths from the repository's top, each with a fingerprint that shows whether the file has changed. */
const fingerprints = v.array(v.tuple([v.string(), v.string()]));

/** The one body of work that a git tree holds, from the claim that began it until the gate passes it. */
const workSchema = v.object({
  since: v.string(),
  /** All of it is the unattended loop's, and none the user's. */
  byLoop: v.optional(v.boolean()),
  /** HEAD when the work began; `null` before the first commit. */
  origin: v.nullable(v.string()),
  /** HEAD, and the newest entry of its reflog, when the present watch on this tree's commits began. */
  watch: v.object({ head: v.nullable(v.string()), marker: v.nullable(v.string()) }),
  /** Commits of earlier watches that the gate has not seen, named so as to survive a rebase. */
  carried: v.array(v.string()),
  /** Untracked files that were there before the work began. */
  predating: fingerprints,
  /** Tracked files that had uncommitted edits then, and the commits of the stash. */
  edited: v.optional(v.array(v.string())),
  stashes: v.optional(v.array(v.string())),
  /** Set while nobody holds a claim here. */
  released: v.optional(
    v.object({ at: v.string(), feature: v.string(), dirty: v.boolean(), commits: v.array(v.string()) }),
  ),
});
export type Work = v.InferOutput<typeof workSchema>;

/** A branch, here or on a remote, and the project from which work was sent there. */
const targetSchema = v.object({ branch: v.string(), remote: v.nullable(v.string()), home: v.string() });
export type Target = v.InferOutput<typeof targetSchema>;

/** Where this tree's finished work lands. */
const routeSchema = v.object({
  target: targetSchema,
  /** The tree is one that foreman made, and may reset. */
  disposable: v.boolean(),
  /** Names this tree in leases. */
  holder: v.string(),
  /** The target's commit that the work was last checked on top of. */
  onto: v.string(),
  /** The feature in hand, until it has landed, and the commit of its claim on the remote. */
  feature: v.nullable(v.string()),
  lease: v.nullable(v.string()),
});
export type Route = v.InferOutput<typeof routeSchema>;

const ledgerSchema = v.object({
  version: v.optional(v.literal(1), 1),
  work: v.optional(workSchema),
  /** The feature that was last claimed or judged here. Its key is its project's prefix and its id. */
  task: v.optional(
    v.object({ key: v.string(), id: v.string(), streams: v.array(v.string()), agent: v.optional(v.string()) }),
  ),
  /** The files that claims left behind when they ended with no pass. */
  left: v.optional(
    v.array(v.object({ key: v.string(), id: v.string(), tier: v.picklist(TIERS), files: v.array(v.string()) })),
    [],
  ),
  /** The changed files that the last pass left out. They stay out for as long as they stay the same. */
  leftOut: v.optional(fingerprints, []),
  route: v.optional(routeSchema),
  /** A digest of the dependency files as they were when `ai/init.sh bootstrap` last ran here. */
  bootstrapped: v.optional(v.string()),
  /**
   * The user's answers about files and folders. A later answer overrides an earlier one. One that is not `current` was
   * given for an earlier task, and holds only for untracked files.
   */
  choices: v.optional(
    v.array(v.object({ path: v.string(), include: v.boolean(), current: v.optional(v.boolean()) })),
    [],
  ),
  /** Files that checks created, as the checks left them. */
  byProducts: v.optional(fingerprints, []),
  /** By-products that the user has been told of. */
  announced: v.optional(v.array(v.string()), []),
  /** Data files that tests left, which checks run without, and those that the build made for them. */
  data: v.optional(v.object({ left: v.array(v.string()), built: v.array(v.string()) }), { left: [], built: [] }),
  /** When checks last ran, from and to: ignored files written then are the checks' own. */
  checkTimes: v.optional(v.array(v.tuple([v.number(), v.number()])), []),
});
/** What foreman remembers about one working tree. */
export type Ledger = v.InferOutput<typeof ledgerSchema>;

export function readLedger(project: Project): Ledger {
  return readJson(ledgerFile(project), ledgerSchema) ?? v.parse(ledgerSchema, {});
}

export function updateLedger(project: Project, edit: (ledger: Ledger) => Partial<Ledger>): Ledger {
  return withProjectLock(project, () => {
    const before = readLedger(project);
    const after = { ...before, ...edit(before) };
    if (JSON.stringify(after) !== JSON.stringify(before)) writeJson(ledgerFile(project), after);
    return after;
  });
}

/** It lives in the tree's own git folder, and so goes when the worktree does. */
function ledgerFile(project: Project): string {
  return path.join(requireRepository(project).gitDir, "foreman", "ledger.json");
}
