import fs from "node:fs";
import path from "node:path";
import { isLeftover } from "../system/files";
import { gitList, isIgnored } from "../system/git";
import { memoryFilter } from "./layouts/memory-files";
import { lastGoodFile, type Project, projectAt } from "./project";

const IN_AI = /^(|.*\/)ai\/(.+)$/s;
const STATE = /^(feature_list\.json|progress\.log|receipts\/[^/]+\.json)$/;
/** A branch's log of one day, from ai/. */
export const BRANCH_LOG = /^progress\/\d{4}-\d\d\/\d\d\.[^/]+\.[0-9a-f]{6}\/progress\.log$/;
/** What `init` writes beside the state. It is judged and committed, unless ai/ is ignored as a whole. */
export const SETUP_FILES = [
  "capabilities.json",
  "foreman.json",
  "init.sh",
  ".gitignore",
  ".gitattributes",
  ".prettierrc",
];

/**
 * Returns a test for foreman's state files, by path from the repository's top. In a monorepo, the state of another package that
 * uses foreman here is state too; a test fixture that only looks like a project is not.
 */
export function stateFilter(project: Project): (file: string) => boolean {
  const known = new Map([[project.prefix, true]]);
  const isProject = (prefix: string): boolean => {
    const other = projectAt(path.resolve(project.repository?.top ?? project.root, prefix));
    return fs.existsSync(lastGoodFile(other, other.list));
  };
  const isMemory = memoryFilter(project);
  return (file) => {
    if (isMemory(file) || file === project.prefix + project.list.name) return true;
    if (!file.includes("ai/")) return false;
    const [, prefix, name] = IN_AI.exec(file) ?? [];
    if (prefix === undefined || !name || !(STATE.test(name) || BRANCH_LOG.test(name) || isLeftover(name))) return false;
    if (!known.has(prefix)) known.set(prefix, isProject(prefix));
    return known.get(prefix) === true;
  };
}

export function setupFiles(project: Project): string[] {
  return SETUP_FILES.map((name) => `${project.prefix}ai/${name}`);
}

export const STATE_IGNORED =
  "ai/ is ignored, so it stays out of git. CI can run `foreman guard`, but cannot check the features, their criteria or their receipts.";

/**
 * Whether the user keeps ai/ out of git: a rule ignores all that is in it, and nothing there is tracked. The log does
 * not count, since foreman's own ai/.gitignore lets `git add` take it under a rule such as `ai/*`.
 */
export function isStateIgnored({ repository, root }: Project): boolean {
  // Only a rule for the whole folder matches this name. One such as `*.json` does not.
  if (!repository || !isIgnored(root, "ai/any-file", { evenIfTracked: true })) return false;
  return gitList(root, ["ls-files", "-z", "--", "ai/"]).every((file) => file === "ai/progress.log");
}
