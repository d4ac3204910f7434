import fs from "node:fs";
import path from "node:path";
import { type Place, type Project, requireRepository, withProjectLock } from "../../project/project";
import type { Session } from "../../project/session";
import { userZone } from "../../project/zone";
import { Failure, unlessMissing } from "../../system/errors";
import { rename, writeFile } from "../../system/files";
import { currentBranch, git, headOf, resolveCommit, tryGit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines, someOf } from "../../system/text";
import { type Branch, branchName, featureBranches, withoutRoundSuffix } from "../../tasks/branches";
import { isOpen } from "../../tasks/feature";
import { mergeLists } from "../../tasks/formats/feature-list/merge";
import { adoptEntries, gatherEntries } from "../../tasks/log";
import { readWorktreeState } from "../../tasks/worktree-state";
import { type LoadedList, openList } from "../loaded-list";
import { type NextOptions, type NextResult, next, type OnBranch } from "../next";
import { adoptBranch, pendingFiles, surveyTree } from "../work-in-progress";
import { orderFrom, recordTrunk, statusOn, type Trunk, trunkOf } from "./trunk";

interface Destination {
  name: string;
  commit: string;
}

/** `next`, on the feature's own branch. The feature is chosen first, so the tree stays as it is when there is none. */
export async function nextOnBranch(session: Session, options: NextOptions): Promise<NextResult> {
  const loaded = await openList(session);
  const { project, list, claims } = loaded;
  reportInterruptedSwitch(project);
  const trunk = requireTrunk(loaded);
  const here = currentBranch(requireRepository(project));
  const listIsEdited = git(project.root, ["status", "--porcelain", "--", project.list.name]) !== "";
  const withBranch = (name: string, result: NextResult): NextResult => {
    const branch: OnBranch = { name, trunk: trunk.name, takesListEdits: listIsEdited && name !== here };
    return result.kind === "claimed" ? { ...result, branch } : result;
  };

  const ownFeature = list.features.find(
    (feature) => isOpen(feature) && here && withoutRoundSuffix(here) === branchName(project, feature.id),
  );
  const resumesHere = ownFeature && ownFeature.id === (options.id ?? claims.mine()?.feature);
  const order = resumesHere ? undefined : orderFrom(loaded, trunk);
  const chosen = await next(session, { id: options.id, dryRun: true, order });
  if (chosen.kind !== "claimed") return chosen;
  const { id } = chosen.feature;
  const head = headOf(project.root);
  // Work that was started on the trunk moves to its branch unchanged.
  const start = chosen.resumed && here === trunk.name ? head : trunk.tip;
  const { name, commit } =
    here && id === ownFeature?.id ? { name: here, commit: head } : destinationOf(project, id, start);
  const leavesWork = name !== here && (commit !== head || here !== trunk.name);
  if (name !== here) requireNoOtherClaim(loaded);
  if (leavesWork) requireNothingPending(project, here);
  if (options.dryRun) return withBranch(name, chosen);

  if (name !== here) await switchTo(loaded, name, commit);
  recordTrunk(project, name, trunk.name);
  adoptEntries(project);
  if (leavesWork || !readWorktreeState(project).work) adoptBranch(project, trunk.tip);
  return withBranch(name, await next(session, { ...options, id }));
}

function requireTrunk(loaded: LoadedList): Trunk {
  const trunk = trunkOf(loaded);
  if (trunk) return trunk;
  throw new Failure(
    "unavailable",
    "There is no branch with a commit for the feature's branch to start from.",
    "Check out the main branch and commit ai/ there, or work here with --no-branch.",
  );
}

/** The feature's unfinished branch, here or on a remote, and otherwise a new one. */
function destinationOf(project: Project, id: string, start: string): Destination {
  const branches = featureBranches(project);
  const hasPassed = (branch: Branch): boolean => statusOn(project, branch, id) === "passing";
  for (let round = 1; ; round++) {
    const name = branchName(project, id, round);
    const existing = branches.filter((branch) => branch.name === name);
    if (existing.some(hasPassed)) continue;
    const tip = existing[0] && resolveCommit(project.root, existing[0].ref);
    const hasWork = tip && tryGit(project.root, ["merge-base", "--is-ancestor", tip, start]) === undefined;
    return { name, commit: hasWork ? tip : start };
  }
}

function requireNoOtherClaim({ claims }: LoadedList): void {
  const others = claims.inThisTree().filter((claim) => !claims.isMine(claim));
  if (others.length === 0) return;
  throw new Failure(
    "refused",
    `This tree also holds a claim on ${someOf(others.map(({ feature }) => feature))}, so its branch cannot be changed.`,
    "Give each agent its own `git worktree`, or release that claim.",
  );
}

function requireNothingPending(project: Project, here = "HEAD"): void {
  const pending = pendingFiles(readWorktreeState(project).work, surveyTree(project));
  if (pending.length === 0) return;
  throw new Failure(
    "refused",
    `${here} has uncommitted changes, which would follow you to another branch: ${someOf(pending, 3)}.`,
    "Commit or stash them, and run this again.",
  );
}

type Merge = (sides: { base: string; ours: string; theirs: string }) => string;

/** A file with uncommitted edits: its text before and after the switch. */
interface Carried {
  place: Place;
  before: string;
  after: string;
}

/** Checks out a branch at a commit. Uncommitted edits of the list and the log are merged in, since git would refuse. */
async function switchTo({ project, config }: LoadedList, branch: string, commit: string): Promise<void> {
  const carried = withProjectLock(project, () => {
    gatherEntries(project);
    const files = [
      ...editsToCarry(project, project.list, commit, (sides) => mergeLists(sides, userZone(project.root)).text),
      ...editsToCarry(project, project.log, commit, mergeLogs),
    ];
    for (const { place, before } of files) {
      writeFile(backupOf(project, place), before);
      git(project.root, ["restore", "--source=HEAD", "--staged", "--worktree", "--", place.name]);
    }
    return files;
  });
  const job = await runJob({
    command: ["git", "switch", "--quiet", "--no-track", "--force-create", branch, commit],
    cwd: project.root,
    timeoutSeconds: config.timeouts.check,
  });
  // A post-checkout hook can fail after the switch has happened.
  const switched = project.repository && currentBranch(project.repository) === branch;
  withProjectLock(project, () => {
    for (const { place, before, after } of carried) {
      writeFile(place.file, switched ? after : before);
      fs.rmSync(backupOf(project, place));
    }
  });
  if (switched) return;
  throw new Failure(
    "unavailable",
    `${branch} could not be checked out: ${lastLines(job.output, 6)}`,
    "Fix what git reports, or work on this branch with --no-branch.",
  );
}

/** If foreman was killed while it switched branches, throws once to say where the uncommitted edits were saved. */
function reportInterruptedSwitch(project: Project): void {
  for (const place of [project.list, project.log]) {
    const backup = backupOf(project, place);
    if (!fs.existsSync(backup)) continue;
    const kept = `${backup}.${Date.now()}`;
    rename(backup, kept);
    throw new Failure(
      "unavailable",
      `A switch of branches was interrupted, and uncommitted edits of ${place.name} may be missing.`,
      `Take what you need from ${kept}, and run this again.`,
    );
  }
}

function editsToCarry(project: Project, place: Place, commit: string, merge: Merge): Carried[] {
  const [base, ours] = ["HEAD", commit].map((side) =>
    tryGit(project.root, ["cat-file", "--filters", `${side}:./${place.name}`]),
  );
  const theirs = unlessMissing(() => fs.readFileSync(place.file, "utf8"));
  if (base === undefined || ours === undefined || theirs === undefined) return [];
  if (base === ours || base.trimEnd() === theirs.trimEnd()) return [];
  const text = (side: string): string => `${side.replace(/^\ufeff/, "").replace(/\n$/, "")}\n`;
  const merged = merge({ base: text(base), ours: text(ours), theirs: text(theirs) });
  return [{ place, before: theirs, after: (ours.startsWith("\ufeff") ? "\ufeff" : "") + merged }];
}

const mergeLogs: Merge = ({ base, ours, theirs }) => {
  const known = new Set((base + ours).split("\n"));
  const added = theirs.split("\n").filter((line) => !known.has(line));
  return ours + added.map((line) => `${line}\n`).join("");
};

function backupOf(project: Project, place: Place): string {
  return path.join(project.local, "switching", path.basename(place.file));
}
