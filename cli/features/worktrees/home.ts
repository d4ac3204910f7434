import fs from "node:fs";
import { type Project, projectAt, requireRepository } from "../../project/project";
import { Failure } from "../../system/errors";
import { gitList } from "../../system/git";
import { someOf } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import { featuresIfSound } from "../../tasks/read-list";
import type { Target } from "../../tasks/worktree-state";
import { journalFile } from "../commit/journal-file";
import { commitState } from "../commit/state-commit";
import { featuresAt } from "../gate-input/list-guard";
import { undoStrayMoves } from "./strays";
import { checkedOutAtHome, tipOf } from "./target";

/** Work cannot land for now because of what the user is doing in their own tree. Nothing is lost. */
export class TreeInUse extends Failure {
  constructor(message: string, remedy: string) {
    super("unavailable", message, remedy);
  }
}

/** The target's newest commit, with the user's pending edits of ai/ in it and no implementer's stray commit. */
export async function freshTip(project: Project, target: Target): Promise<string> {
  if (!target.remote) {
    undoStrayMoves(projectAt(target.home), target.branch);
    const home = checkedOutAtHome(target);
    if (home) await commitListEdits(home);
  }
  return tipOf(project, target);
}

/** Commits what is pending in ai/, unless that holds a pass, which belongs in one commit with its code. */
export async function commitListEdits(home: Project): Promise<void> {
  if (fs.existsSync(journalFile(home)))
    throw new TreeInUse(`\`foreman done\` is committing in ${home.root}.`, "Wait for it, then run `foreman status`.");
  requireNoPendingPass(home);
  await commitState(home, "chore(foreman): update the feature list").catch((error) => {
    throw error instanceof Failure ? new TreeInUse(error.message, error.remedy) : error;
  });
}

function requireNoPendingPass(home: Project): void {
  const { top } = requireRepository(home);
  const pending = (...paths: string[]): string[] =>
    gitList(top, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", ...paths])
      .filter((line) => !line.slice(0, 2).includes("D"))
      .map((line) => line.slice(3));
  const receipts = pending(home.prefix + home.receipts.name);
  if (receipts.length === 0 || pending().every((file) => file.startsWith(`${home.prefix}ai/`))) return;
  throw new TreeInUse(
    `A pass in ${home.root} is not committed yet: ${someOf(receipts)}.`,
    "Commit it together with its code, then run again.",
  );
}

/** The features as the user has them now, committed or not. Nothing is written, and no remote is asked. */
export async function usersFeatures(project: Project, target: Target): Promise<Feature[]> {
  if (target.remote) return [];
  const home = checkedOutAtHome(target);
  return (
    (home && featuresIfSound(home)) ?? featuresAt(requireRepository(project), await tipOf(project, target), project)
  );
}
