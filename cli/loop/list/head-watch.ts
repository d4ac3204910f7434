import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { surveyTree } from "../../features/gate-input/work";
import { isAncestor } from "../../features/worktrees/target";
import { type Project, requireRepository } from "../../project/project";
import { Failure } from "../../system/errors";
import { currentBranch, resolveCommit } from "../../system/git";
import { startHeartbeat, writtenAfterHeartbeat } from "../../system/heartbeat";
import { readJson, writeJson } from "../../system/json";
import { readReflog } from "../../system/reflog";
import { someOf } from "../../system/text";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";

const positionSchema = z.object({
  version: z.literal(1),
  branch: z.optional(z.string()),
  head: z.optional(z.string()),
});
type Position = z.infer<typeof positionSchema>;

/** Stops a run in the user's own tree as soon as somebody else has used that tree, and leaves the work to them. */
export class HeadWatch {
  private readonly file: string;
  private expected: Position | undefined;
  private stopHeartbeat = (): void => {};

  constructor(private readonly project: Project) {
    this.file = path.join(project.local, "in-place.json");
  }

  /** Before a feature is claimed. */
  begin(): void {
    if (this.expected && this.expected.branch !== this.position().branch) this.stop("The branch has changed");
    this.watch(this.position());
  }

  /** Before work that an earlier run left is taken up. */
  resume(): void {
    const { top } = requireRepository(this.project);
    const isNewer = writtenAfterHeartbeat(this.file);
    this.expected = readJson(this.file, positionSchema) ?? this.positionOfOldRun();
    this.requireUnmoved();
    const { modified, untracked } = surveyTree(this.project);
    const edited = [...modified, ...untracked].filter((file) => isNewer(path.join(top, file)));
    if (edited.length > 0) this.stop(`Files were written since the last run ended (${someOf(edited)})`);
    this.watch(this.expected);
  }

  requireUnmoved(): void {
    const { branch, head } = this.position();
    if (branch !== this.expected?.branch) this.stop(`The branch is now ${branch ?? "a detached HEAD"}`);
    if (head !== this.expected?.head) this.stop(`HEAD has moved to ${head?.slice(0, 7)}`);
  }

  end(): void {
    this.stopHeartbeat();
    if (!readWorktreeState(this.project).work?.byLoop) fs.rmSync(this.file, { force: true });
  }

  private watch(position: Position): void {
    this.expected = position;
    writeJson(this.file, position);
    this.stopHeartbeat();
    this.stopHeartbeat = startHeartbeat(this.file);
  }

  private position(): Position {
    const { project } = this;
    return { version: 1, branch: currentBranch(requireRepository(project)), head: resolveCommit(project.root) };
  }

  /** 0.10.8 recorded no position, and let an implementer commit. Such commits stay on the branch. */
  private positionOfOldRun(): Position {
    const { origin, since = "" } = readWorktreeState(this.project).work ?? {};
    const switched = readReflog(this.project.root, "HEAD").some(
      ({ message, time }) => message.startsWith("checkout: ") && time >= Math.floor(Date.parse(since) / 1000),
    );
    if (switched || (origin && !isAncestor(this.project, origin, "HEAD"))) this.stop("HEAD has moved");
    return this.position();
  }

  private stop(what: string): never {
    updateWorktreeState(this.project, ({ work }) => ({ work: work && { ...work, byLoop: undefined } }));
    throw new Failure(
      "unavailable",
      `${what}, and this run did not do that. It has stopped, and has left the tree as it is.`,
      "What is uncommitted here is now yours. Finish the feature with `foreman done`, or remove its files and run `foreman release`. Then run again.",
    );
  }
}
