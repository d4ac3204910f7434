import fs from "node:fs";
import path from "node:path";
import { type Place, type Project, withProjectLock } from "../../project/project";
import { Failure, unlessMissing } from "../../system/errors";
import { writeFile } from "../../system/files";
import { currentBranch, git, tryGit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines } from "../../system/text";
import { mergeLists } from "../../tasks/formats/feature-list/merge";
import type { Workspace } from "../workspace";

type Merge = (sides: { base: string; ours: string; theirs: string }) => string;

/** A file with uncommitted edits, as it is and as it is to be on the other branch. */
interface Carried {
  place: Place;
  before: string;
  after: string;
}

/** Checks a branch out at a commit. Uncommitted edits of the list and the log come along, where git would refuse. */
export async function switchTo({ project, config }: Workspace, branch: string, commit: string): Promise<void> {
  const carried = withProjectLock(project, () => {
    const files = [
      ...carry(project, project.list, commit, (sides) => mergeLists(sides).text),
      ...carry(project, project.log, commit, mergeLogs),
    ];
    for (const { place, before } of files) {
      writeFile(spareCopy(project, place), before);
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
  const arrived = project.repository && currentBranch(project.repository) === branch;
  withProjectLock(project, () => {
    for (const { place, before, after } of carried) {
      writeFile(place.file, arrived ? after : before);
      fs.rmSync(spareCopy(project, place));
    }
  });
  if (arrived) return;
  throw new Failure(
    "unavailable",
    `${branch} could not be checked out: ${lastLines(job.output, 6)}`,
    "Mend what git reports, or work on this branch with --no-branch.",
  );
}

/** Says, once, where the edits are that a switch was carrying when it was killed. */
export function reportBrokenSwitch(project: Project): void {
  for (const place of [project.list, project.log]) {
    const spare = spareCopy(project, place);
    if (!fs.existsSync(spare)) continue;
    const kept = `${spare}.${Date.now()}`;
    fs.renameSync(spare, kept);
    throw new Failure(
      "unavailable",
      `A switch of branches was cut short, and uncommitted edits of ${place.name} may be missing.`,
      `Take what you need from ${kept}, and run this again.`,
    );
  }
}

function carry(project: Project, place: Place, commit: string, merge: Merge): Carried[] {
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

function spareCopy(project: Project, place: Place): string {
  return path.join(project.local, "switching", path.basename(place.file));
}
