import path from "node:path";
import * as z from "zod";
import { type Project, withProjectLock } from "../project/project";
import { currentBranch, tryGit } from "../system/git";
import { readJson, writeJson } from "../system/json";
import { type Feature, isOpen } from "./feature";

const MAX_REMEMBERED = 1000;

const passSchema = z.object({ project: z.string(), feature: z.string(), branch: z.string(), receipt: z.string() });
type Pass = z.infer<typeof passSchema>;
const fileSchema = z.object({ version: z.literal(1), passes: z.array(passSchema) });

/** Features that are open in this tree but pass on another local branch, each with that branch. */
export function awaitingMerge(project: Project, features: readonly Feature[]): Map<string, string> {
  const here = project.repository && currentBranch(project.repository);
  const elsewhere = readPasses(project).filter((pass) => pass.project === project.prefix && pass.branch !== here);
  if (elsewhere.length === 0) return new Map();
  const open = new Set(features.filter(isOpen).map(({ id }) => id));
  const stillThere = ({ branch, receipt }: Pass): boolean =>
    tryGit(project.root, ["cat-file", "-e", `refs/heads/${branch}:${project.prefix}${receipt}`]) !== undefined;
  return new Map(
    elsewhere.filter((pass) => open.has(pass.feature) && stillThere(pass)).map((pass) => [pass.feature, pass.branch]),
  );
}

/** Remembers the branch on which a feature has just passed, so that other branches do not hand it out again. */
export function rememberPass(project: Project, feature: string, receipt: string): void {
  const branch = project.repository && currentBranch(project.repository);
  replacePass(project, feature, branch ? [{ project: project.prefix, feature, branch, receipt }] : []);
}

export function forgetPass(project: Project, feature: string): void {
  replacePass(project, feature, []);
}

function replacePass(project: Project, feature: string, added: readonly Pass[]): void {
  withProjectLock(project, () => {
    const known = readPasses(project);
    const others = known.filter((pass) => pass.project !== project.prefix || pass.feature !== feature);
    if (added.length === 0 && others.length === known.length) return;
    writeJson(passesFile(project), { version: 1, passes: [...others, ...added].slice(-MAX_REMEMBERED) });
  });
}

function readPasses(project: Project): Pass[] {
  return readJson(passesFile(project), fileSchema)?.passes ?? [];
}

function passesFile(project: Project): string {
  return path.join(project.shared, "passes.json");
}
