import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { type Feature, tierOf } from "../backlog/feature";
import { readLedger } from "../backlog/ledger";
import { judge } from "../operations/check";
import { requireAbleToCommit } from "../operations/record/commit";
import { surveyTree } from "../operations/submission/work";
import type { Caller, Workspace } from "../operations/workspace";
import { type Project, requireRepository, withProjectLock } from "../project/project";
import type { Agent } from "../providers/agent";
import { billedKey } from "../providers/billing";
import { loginState } from "../providers/login";
import { Failure } from "../system/errors";
import { listFolder } from "../system/files";
import { readJson, writeJson } from "../system/json";
import { isAlive, thisProcess } from "../system/owner";
import { someOf } from "../system/text";
import { reviewersOf, type Shift } from "./shift";

const GIT_SETTLES_MS = 3000;

/** One run to a tree. Returns the function that ends this one's hold. */
export async function holdTree(project: Project): Promise<() => void> {
  const { gitDir, commonDir } = requireRepository(project);
  const file = path.join(gitDir, "foreman", "run.json");
  const crashed = withProjectLock(project, () => {
    const earlier = readJson(file, v.object({ version: v.literal(1), owner: v.string() }));
    if (earlier && isAlive(earlier.owner))
      throw new Failure(
        "unavailable",
        `Another \`foreman run\` is working in this tree, as process ${earlier.owner.split("-")[1]}.`,
        "Wait for it, or end it.",
      );
    writeJson(file, { version: 1, owner: thisProcess() });
    return earlier !== undefined;
  });
  if (crashed) await clearGitLocks(gitDir, commonDir);
  return () => fs.rmSync(file, { force: true });
}

/** A git that was killed with the last run leaves locks that would stop every later one. A live one ends in moments. */
async function clearGitLocks(gitDir: string, commonDir: string): Promise<void> {
  const trees = listFolder(path.join(commonDir, "worktrees")).filter((name) => name.startsWith("worker-"));
  const folders = [gitDir, commonDir, ...trees.map((name) => path.join(commonDir, "worktrees", name))];
  const refs = fs
    .readdirSync(path.join(commonDir, "refs"), { recursive: true, encoding: "utf8" })
    .map((name) => path.join(commonDir, "refs", name));
  const locks = [
    ...folders.flatMap((folder) => listFolder(folder).map((name) => path.join(folder, name))),
    ...refs,
  ].filter((file) => file.endsWith(".lock"));
  for (
    const deadline = Date.now() + GIT_SETTLES_MS;
    Date.now() < deadline && locks.some((file) => fs.existsSync(file));
  )
    await sleep(100);
  for (const file of locks) fs.rmSync(file, { force: true });
}

/** Stops the run, before any model is called, on whatever would waste the night. */
export async function preflight(
  shift: Shift,
  caller: Caller,
  workspace: Workspace,
  asked: readonly Feature[],
): Promise<void> {
  const { project } = workspace;
  try {
    requireAbleToCommit(project);
  } catch (error) {
    throw error instanceof Failure ? new Failure("unavailable", error.message, error.remedy) : error;
  }
  const { modified, untracked } = surveyTree(project);
  const resuming = readLedger(project).work?.byLoop === true;
  if (!resuming && modified.length + untracked.length > 0) {
    throw new Failure(
      "unavailable",
      `The tree has uncommitted changes of yours: ${someOf([...modified, ...untracked])}.`,
      "Commit, stash or ignore them first, so that the loop can never mistake them for its own.",
    );
  }
  const other = workspace.claims.inThisTree().find((claim) => !workspace.claims.isMine(claim));
  if (other)
    throw new Failure(
      "unavailable",
      `This tree holds another's claim on ${other.feature}.`,
      "Have it finished or released first.",
    );
  await requireAgents(shift, asked);
  if (resuming) return;

  const { stop } = (await judge(workspace, caller, undefined, {})).verdict;
  if (stop)
    throw new Failure(
      "unavailable",
      `On the untouched tree, ${[...stop.reasons, stop.tail ?? []].flat().join("\n")}`,
      `Every feature would meet this. ${stop.remedy}`,
    );
}

export async function requireAgents(shift: Shift, asked: readonly Feature[]): Promise<void> {
  const { implementer, config, home, emit } = shift;
  const needsReview = asked.some((feature) => tierOf(feature, config.tier) !== "light");
  const reviewers = needsReview
    ? reviewersOf(shift).filter(({ vendor }) => !config.review.requireIndependent || vendor !== implementer.vendor)
    : [];
  const agents = [...new Map([implementer, ...reviewers].map((agent) => [agent.name, agent])).values()];
  const logins = new Map(
    await Promise.all(agents.map(async (agent) => [agent.name, await loginState(agent, home.root)] as const)),
  );
  const isOut = ({ name }: Agent): boolean => logins.get(name)?.state === "out";
  const remedy = ({ name }: Agent): string => `${name}: ${logins.get(name)?.remedy}`;

  if (isOut(implementer))
    throw new Failure(
      "unavailable",
      `The implementer ${implementer.name} is not installed or not logged in.`,
      `${remedy(implementer)}\nOr name another with --implementer.`,
    );
  if (needsReview && reviewers.every(isOut)) {
    throw new Failure(
      "unavailable",
      "No reviewer is installed and logged in.",
      reviewers.map(remedy).join("\n") || "Name one of another vendor: `foreman config reviewers <name>`.",
    );
  }
  for (const agent of agents.filter((each) => !isOut(each))) {
    const key = billedKey(agent);
    if (key)
      emit({
        type: "warning",
        message: `${key} is set, so ${agent.name} will be billed to that API key and not to a subscription.`,
      });
  }
}
