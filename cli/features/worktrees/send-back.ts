import fs from "node:fs";
import path from "node:path";
import type { Stop } from "../../gate/verdict";
import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { git, gitList, headOf, tryGit } from "../../system/git";
import { slug } from "../../system/text";
import { isBranchLog } from "../../tasks/branch-logs";
import { changeList } from "../../tasks/change-list";
import { featuresAt } from "../../tasks/read-list";
import { Receipts } from "../../tasks/receipts";
import { forgetPass } from "../../tasks/unmerged";
import { rememberRefusal } from "../check";
import { FeaturePlan } from "../commit/plan-ticks";
import { next } from "../next";
import { keepOnBranch } from "./park";
import { baseOfWork } from "./rebase";
import { checkOutSubmodules } from "./submodules";
import { homeTopOf, routeOf, updateRoute } from "./worktree";

/** Undoes a pass that cannot land. The feature is in progress again, with its work on top of the target's tip. */
export async function sendBack(
  session: Session,
  project: Project,
  feature: string,
  tip: string,
  stop: Stop,
): Promise<Stop> {
  const repository = requireRepository(project);
  const { top } = repository;
  const work = headOf(top);
  const { onto, disposable } = routeOf(project);
  const base = baseOfWork(project, onto, tip);
  const tree = FeaturePlan.of(project, feature)?.untickInTree("HEAD^{tree}", base) ?? "HEAD^{tree}";
  const squashed = git(top, ["commit-tree", "-p", base, "-m", "this work", tree]);
  const ours = featuresAt(repository, work, project);
  // Until the work is in the tree again, a branch holds it.
  const rescue = keepOnBranch(top, slug(feature), work);
  git(top, ["reset", "--quiet", "--hard", tip]);
  forgetPass(project, feature);
  updateRoute(project, { onto: tip });
  await next(session, { id: feature });

  tryGit(top, ["cherry-pick", "--no-commit", squashed]);
  if (disposable) checkOutSubmodules(top, homeTopOf(project));
  git(top, ["reset", "--quiet"]);
  const untracked = gitList(project.root, ["ls-files", "-z", "--others", "--", project.branchLogs.name]);
  for (const name of untracked.filter(isBranchLog)) fs.rmSync(path.join(project.root, name));
  // The pass may have removed the receipt of a feature that it contradicted.
  for (const { name } of [project.list, project.log, project.branchLogs, project.receipts])
    tryGit(project.root, ["checkout", "--quiet", tip, "--", name]);
  const receipts = new Receipts(project);
  for (const name of receipts.namesFor(feature)) fs.rmSync(receipts.file(name));
  changeList(project, (editor) => {
    const notes = [editor.features, ours].flatMap((side) => side.find(({ id }) => id === feature)?.notes.split("\n"));
    editor.set(feature, { notes: [...new Set(notes)].filter(Boolean).join("\n") });
    editor.addAll(
      ours.filter(({ id, status }) => status === "failing" && !editor.features.some((other) => other.id === id)),
    );
  });
  git(top, ["update-ref", "-d", `refs/heads/${rescue}`]);
  rememberRefusal(project, feature, stop);
  return stop;
}
