import path from "node:path";
import * as z from "zod/mini";
import { type Project, withProjectLock } from "../project/project";
import { currentBranch, tryGit } from "../system/git";
import { readJson, writeJson } from "../system/json";
import { branchName, featureBranches, hasRemote, withoutRoundSuffix } from "./branches";
import { type Feature, isOpen } from "./feature";
import { isReceiptOf } from "./receipts";

const MAX_REMEMBERED = 1000;

const passSchema = z.object({ project: z.string(), feature: z.string(), branch: z.string(), receipt: z.string() });
type Pass = z.infer<typeof passSchema>;
const fileSchema = z.object({
  version: z.literal(1),
  passes: z.array(passSchema),
  /** Receipts on a remote's branches, by blob, whose features have since been reopened here. */
  dismissed: z.prefault(z.array(z.string()), []),
});

/** A feature's receipt, as a branch has it. */
interface BranchReceipt {
  feature: string;
  branch: string;
  ref: string;
  file: string;
  blob: string;
}

/** The open features that pass on a branch which is not yet merged into `into`, each with that branch. */
export function awaitingMerge(project: Project, features: readonly Feature[], into = "HEAD"): Map<string, string> {
  const { passes, dismissed } = readPasses(project);
  const open = new Set(features.filter(isOpen).map(({ id }) => id));
  const local = passes
    .filter((pass) => pass.project === project.prefix && open.has(pass.feature))
    .flatMap(({ feature, branch }) => receiptsOn(project, feature, branch, `refs/heads/${branch}`));
  const remote = remoteReceipts(project, [...open]).filter(({ blob }) => !dismissed.includes(blob));
  const unmerged = [...remote, ...local].filter((receipt) => !wasMerged(project, receipt, into));
  return new Map(unmerged.map(({ feature, branch }) => [feature, branch]));
}

/** What other clones have pushed is known only by the branch's name. */
function remoteReceipts(project: Project, ids: readonly string[]): BranchReceipt[] {
  if (!project.repository || !hasRemote(project.repository)) return [];
  const pushed = featureBranches(project).filter(({ remote }) => remote);
  const owners = new Map(pushed.length > 0 ? ids.map((id) => [branchName(project, id), id]) : []);
  return pushed.flatMap(({ name, ref, remote }) => {
    const feature = owners.get(withoutRoundSuffix(name));
    return feature === undefined ? [] : receiptsOn(project, feature, `${remote}/${name}`, ref);
  });
}

function receiptsOn(project: Project, feature: string, branch: string, ref: string): BranchReceipt[] {
  const entries = tryGit(project.root, ["ls-tree", "-z", ref, "--", `${project.receipts.name}/`]) ?? "";
  return entries.split("\0").flatMap((entry) => {
    const [, blob, file] = /^\d+ blob (\w+)\t(.+)$/.exec(entry) ?? [];
    return blob && file && isReceiptOf(path.posix.basename(file), feature) ? { feature, branch, ref, file, blob } : [];
  });
}

/** After a squash merge, only the receipt shows the merge. `reopen` may have deleted it, so search the log. */
function wasMerged({ root }: Project, { ref, file, blob }: BranchReceipt, into: string): boolean {
  if (tryGit(root, ["merge-base", "--is-ancestor", ref, into]) !== undefined) return true;
  const search = ["log", "-1", "--format=%H", "--no-show-signature", "--full-history", `--find-object=${blob}`];
  return Boolean(tryGit(root, [...search, into, `^${ref}`, "--", file]));
}

/** Remembers the branch on which a feature has just passed, so that other branches do not start it again. */
export function rememberPass(project: Project, feature: string, receipt: string): void {
  const branch = project.repository && currentBranch(project.repository);
  replacePass(project, feature, branch ? [{ project: project.prefix, feature, branch, receipt }] : []);
}

/** The feature that passed last on a branch, in this clone. */
export function lastPassOn(project: Project, branch: string): string | undefined {
  return readPasses(project).passes.findLast((pass) => pass.project === project.prefix && pass.branch === branch)
    ?.feature;
}

/** The commit of a pass has been put on another branch. */
export function movePass(project: Project, feature: string, branch: string): void {
  const known = readPasses(project).passes.find((pass) => pass.project === project.prefix && pass.feature === feature);
  replacePass(project, feature, [{ project: project.prefix, feature, branch, receipt: known?.receipt ?? "" }]);
}

export function forgetPass(project: Project, feature: string): void {
  const pushed = remoteReceipts(project, [feature]).map(({ blob }) => blob);
  replacePass(project, feature, [], pushed);
}

function replacePass(project: Project, feature: string, added: readonly Pass[], dismiss: readonly string[] = []): void {
  withProjectLock(project, () => {
    const { passes, dismissed } = readPasses(project);
    const others = passes.filter((pass) => pass.project !== project.prefix || pass.feature !== feature);
    if (added.length + dismiss.length === 0 && others.length === passes.length) return;
    writeJson(passesFile(project), {
      version: 1,
      passes: [...others, ...added].slice(-MAX_REMEMBERED),
      dismissed: [...new Set([...dismissed, ...dismiss])].slice(-MAX_REMEMBERED),
    });
  });
}

function readPasses(project: Project): z.infer<typeof fileSchema> {
  return readJson(passesFile(project), fileSchema) ?? { version: 1, passes: [], dismissed: [] };
}

function passesFile(project: Project): string {
  return path.join(project.shared, "passes.json");
}
