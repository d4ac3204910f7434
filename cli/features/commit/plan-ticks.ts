import fs from "node:fs";
import * as z from "zod/mini";
import { buildTree, type TreeEntry } from "../../gate/change/trees";
import type { Progress } from "../../gate/verdict";
import { type Project, projectAt, requireRepository, withProjectLock } from "../../project/project";
import { asFailure } from "../../system/errors";
import { removeLeftovers, replaceFile } from "../../system/files";
import { git, gitBytes, gitList, resolveCommit, tryGit } from "../../system/git";
import { count } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import { locatePlan, PlanBoxes } from "../../tasks/plans/boxes";
import { linkOf } from "../../tasks/plans/link";
import { featuresAt, featuresIfReadable } from "../../tasks/read-list";
import { readWorktreeState } from "../../tasks/worktree-state";
import { checkedOutAtHome } from "../worktrees/target";

// A pass ticks its feature's boxes in the plan that it was imported from. The file on disk and its version in git are
// ticked separately, so that a tick never brings other edits of the file into a commit.

/** What a pass ticks on disk. `path` is from the repository's top. */
export const planTicksSchema = z.object({
  path: z.string(),
  ticks: z.array(z.object({ at: z.number(), row: z.string(), before: z.string() })),
});
type PlanTicks = z.infer<typeof planTicksSchema>;

/** The plan of one feature, in one working tree. */
export class FeaturePlan {
  private constructor(
    private readonly project: Project,
    private readonly features: readonly Feature[],
    private readonly id: string,
    private readonly name: string,
    private readonly place: { file: string; path: string },
  ) {}

  /** `undefined` if the feature has no plan, or the plan is not a file of this repository. */
  static of(project: Project, id: string, features = featuresIfReadable(project) ?? []): FeaturePlan | undefined {
    const name = linkOf(features.find((feature) => feature.id === id) ?? { notes: "" })?.plan;
    const place = name && locatePlan(project, name);
    return name && place ? new FeaturePlan(project, features, id, name, place) : undefined;
  }

  get path(): string {
    return this.place.path;
  }

  /** `remember` is called before the write, for the journal. A plan that cannot be written causes only a warning. */
  tickOnDisk(progress: Progress, remember: (ticks: PlanTicks) => void = () => {}): void {
    try {
      const { bytes, ticks, leftOpen } = this.boxes(fs.readFileSync(this.place.file)).tick(this.id);
      remember({ path: this.path, ticks });
      if (ticks.length > 0) replaceFile(this.place.file, bytes);
      if (leftOpen.length > 0) {
        const rows = count(leftOpen.length, "row");
        progress(`Warning: left ${rows} open in ${this.name}, added or changed since the import. Import it again.`);
      }
    } catch (error) {
      progress(`Warning: the boxes in ${this.name} are not ticked. ${asFailure(error).message}`);
    }
  }

  untickOnDisk({ ticks }: PlanTicks): void {
    removeLeftovers(this.place.file);
    const before = fs.readFileSync(this.place.file);
    const after = this.boxes(before).untick(this.id, ticks);
    if (!after.equals(before)) replaceFile(this.place.file, after);
  }

  /** The tree with the boxes ticked. It is the same tree if it does not hold the plan. */
  tickInTree(tree: string): string {
    const entry = this.entryIn(tree);
    const id = entry && this.tickBlob(entry.id);
    return id && id !== entry.id ? this.withEntry(tree, { ...entry, id }) : tree;
  }

  /** The tree with the plan as `base` has it, if the ticks are all that differs. */
  untickInTree(tree: string, base: string): string {
    const entry = this.entryIn(base);
    return entry && this.tickBlob(entry.id) === this.entryIn(tree)?.id ? this.withEntry(tree, entry) : tree;
  }

  /** For a plan whose other edits were left out. Its entry in the user's index would take the ticks back. */
  tickInUsersIndex(): void {
    const [tag = "", mode, id] = this.git(["ls-files", "-v", "--stage", "--", this.path]).split(" ");
    if (!id) return;
    this.git(["update-index", "--cacheinfo", `${mode},${this.tickBlob(id)},${this.path}`]);
    if (/s/i.test(tag)) this.git(["update-index", "--skip-worktree", "--", this.path]);
    if (/[a-z]/.test(tag)) this.git(["update-index", "--assume-unchanged", "--", this.path]);
  }

  /** Resolves the plan's conflict in a rebase, if the commit that is being applied changes nothing in it but ticks. */
  resolveConflict(): boolean {
    const stages = this.git(["ls-files", "--unmerged", "--", this.path]).split("\n");
    const [base, target, ours] = stages.map((line) => line.split(" ")[1]);
    if (!base || !target || !ours || this.tickBlob(base) !== this.tickBlob(ours)) return false;
    this.git(["update-index", "--cacheinfo", `${stages[1]?.split(" ")[0]},${this.tickBlob(target)},${this.path}`]);
    this.git(["checkout-index", "--force", "--index", "--", this.path]);
    return true;
  }

  /** A commit that changes the plan could not land then, so the boxes are ticked there after it has landed. */
  isBeingEditedAtHome(): boolean {
    const home = homeOf(this.project)?.repository;
    return home !== undefined && gitList(home.top, ["status", "--porcelain", "-z", "--", this.path]).length > 0;
  }

  /** Whether the file on disk is as HEAD has it. */
  isCommitted(): boolean {
    const head = resolveCommit(this.project.root);
    return head !== undefined && this.git(["hash-object", "--", this.path]) === this.entryIn(head)?.id;
  }

  private boxes(bytes: Buffer): PlanBoxes {
    return new PlanBoxes(this.name, bytes, this.features, this.id);
  }

  private tickBlob(id: string): string {
    const { bytes, ticks } = this.boxes(gitBytes(this.project.root, ["cat-file", "blob", id])).tick(this.id);
    return ticks.length > 0 ? this.git(["hash-object", "-w", "--no-filters", "--stdin"], bytes) : id;
  }

  private entryIn(tree: string): TreeEntry | undefined {
    const [mode = "", type, id = ""] = this.git(["ls-tree", tree, "--", this.path]).split(/[ \t]/);
    return type === "blob" ? { mode, id, path: this.path } : undefined;
  }

  private withEntry(tree: string, entry: TreeEntry): string {
    return buildTree(requireRepository(this.project), (index) => {
      index.run(["read-tree", tree]);
      index.put([entry]);
    });
  }

  private git(args: readonly string[], input?: Buffer): string {
    return git(requireRepository(this.project).top, args, { input });
  }
}

/** Git takes ticks in neighbouring lines for a conflict. Returns whether `file` had such a one, which is now resolved. */
export function resolvePlanConflict(project: Project, file: string): boolean {
  const [before = [], after = []] = ["REBASE_HEAD^", "REBASE_HEAD"].map((name) => {
    const commit = tryGit(project.root, ["rev-parse", "--verify", "--quiet", name]);
    return commit ? featuresAt(requireRepository(project), commit, project) : [];
  });
  const passedBefore = new Set(before.flatMap(({ id, status }) => (status === "passing" ? id : [])));
  const passed = after.find(({ id, status }) => status === "passing" && !passedBefore.has(id));
  const plan = passed && FeaturePlan.of(project, passed.id, after);
  return plan?.path === file && plan.resolveConflict();
}

/** After an audit, ticks the open boxes of what it verified. Returns the plans in which nothing else is uncommitted. */
export function tickAudited(project: Project, ids: readonly string[], progress: Progress): string[] {
  return withProjectLock(project, () => {
    const features = featuresIfReadable(project) ?? [];
    const plans = ids.flatMap((id) => FeaturePlan.of(project, id, features) ?? []);
    const files = [...new Map(plans.map((plan) => [plan.path, plan])).values()];
    const free = files.filter((plan) => !plan.isBeingEditedAtHome());
    const committed = free.filter((plan) => plan.isCommitted()).map(({ path }) => path);
    for (const plan of plans) if (free.some(({ path }) => path === plan.path)) plan.tickOnDisk(progress);
    return committed;
  });
}

/** After a landing, ticks a plan that the commit could not: one that is untracked, ignored or being edited. */
export function tickPlanAtHome(project: Project, id: string, progress: Progress): void {
  const home = homeOf(project);
  if (home) withProjectLock(project, () => FeaturePlan.of(home, id)?.tickOnDisk(progress));
}

/** The user's own tree, if this tree's work lands in it. */
function homeOf(project: Project): Project | undefined {
  const target = readWorktreeState(project).route?.target;
  return target && !target.remote && projectAt(target.home).root !== project.root
    ? checkedOutAtHome(target)
    : undefined;
}
