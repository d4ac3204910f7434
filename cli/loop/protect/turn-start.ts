import path from "node:path";
import * as z from "zod/mini";
import { newCommitterName } from "../../features/worktrees/home";
import { type Project, requireRepository } from "../../project/project";
import { SETUP_FILES } from "../../project/state";
import { listFolder, readText } from "../../system/files";
import { currentBranch, git, headOf } from "../../system/git";
import { readJson, writeJson } from "../../system/json";
import { readReflog } from "../../system/reflog";
import { readList } from "../../tasks/read-list";
import { readWorktreeState } from "../../tasks/worktree-state";
import { saveDrafts } from "./drafts";

const textSchema = z.object({ text: z.string(), bom: z.boolean() });

/** The state before an implementer's turn. It is on disk while the turn lasts, so that it survives a crash. */
const turnStartSchema = z.object({
  version: z.literal(1),
  feature: z.string(),
  start: z.string(),
  branch: z.optional(z.string()),
  setup: z.array(z.object({ name: z.string(), content: z.optional(textSchema) })),
  list: textSchema,
  /** The name under which git records the implementer's moves. Like the fields below, absent in a turn of 0.10.8. */
  committer: z.optional(z.string()),
  /** The files in ai/receipts, which git does not know where ai/ is ignored. */
  receipts: z.prefault(z.array(z.string()), []),
  /** Each branch with its commit. */
  branches: z.prefault(z.array(z.tuple([z.string(), z.string()])), []),
  stashes: z.prefault(z.array(z.object({ commit: z.string(), message: z.string() })), []),
  /** For a turn in a worktree: a commit with what was uncommitted in the user's tree. */
  drafts: z.optional(z.string()),
  /** The implementer has mixed its files with other work, so they must be parked. */
  isMixed: z.optional(z.boolean()),
});
export type TurnStart = z.infer<typeof turnStartSchema>;

export function saveTurnStart(project: Project, feature: string): TurnStart & { committer: string } {
  const { work, route } = readWorktreeState(project);
  const turn = {
    version: 1 as const,
    feature,
    start: (route?.disposable && work?.origin) || headOf(project.root),
    branch: currentBranch(requireRepository(project)),
    setup: SETUP_FILES.map((name) => ({ name: `ai/${name}`, content: readText(path.join(project.root, "ai", name)) })),
    list: readList(project).source,
    committer: newCommitterName(),
    receipts: listFolder(project.receipts.file),
    branches: branchTips(project),
    stashes: readReflog(project.root, "refs/stash").map(({ to, message }) => ({ commit: to, message })),
    drafts: route?.disposable ? saveDrafts(route.target.home) : undefined,
  };
  writeJson(turnStartFile(project), turn);
  return turn;
}

/** Call this before undoing the move that mixed the files. After that, a run that follows a crash could not tell. */
export function markMixed(project: Project, turn: TurnStart): void {
  turn.isMixed = true;
  writeJson(turnStartFile(project), turn);
}

export function readTurnStart(project: Project): TurnStart | undefined {
  return readJson(turnStartFile(project), turnStartSchema);
}

export function turnStartFile(project: Project): string {
  return path.join(project.local, "turn.json");
}

export function branchTips(project: Project): [branch: string, commit: string][] {
  const lines = git(project.root, ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]);
  return [...lines.matchAll(/^(\S+) (\w+)$/gm)].map(([, branch = "", commit = ""]) => [branch, commit]);
}
