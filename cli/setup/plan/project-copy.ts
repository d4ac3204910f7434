import fs from "node:fs";
import path from "node:path";
import { Change } from "../../gate/change/change";
import { Copy } from "../../gate/change/copy";
import { buildTree } from "../../gate/change/trees";
import { reviewerFiles } from "../../gate/guard/guard";
import { makeCopy, secretFiles } from "../../gate/review/copy";
import type { Project } from "../../project/project";
import type { Agent } from "../../providers/agent";
import { unlessMissing } from "../../system/errors";
import { emptyTree, git, gitList } from "../../system/git";

const MAX_BYTES = 1024 * 1024;
/** Where there is no repository, there is seldom an ignore file either. */
const INSTALLED = ["node_modules", ".venv", "venv", "__pycache__", "target"];

/** A project as a planner may see it. */
interface ProjectCopy {
  files: string[];
  /** Resets the copy, which the last agent may have changed, and returns its folder. */
  freshFor: (agent: Agent) => Promise<string>;
}

/** The snapshot goes into a repository of its own in `scratch`: the project may have none, and must not change. */
export function copyOf({ root, repository: own }: Project, scratch: string): ProjectCopy {
  const top = path.join(scratch, "store", path.basename(root) || "project");
  const gitDir = path.join(top, ".git");
  const repository = { top, gitDir, commonDir: gitDir };
  fs.mkdirSync(top, { recursive: true });
  git(top, ["init", "--quiet", "--template="]);
  git(top, ["config", "core.worktree", root]);

  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const names = own ? gitList(root, list) : gitList(top, [...list, ...INSTALLED.map((name) => `--exclude=${name}/`)]);
  const files = [...new Set(names)].filter((file) => isSmallFile(path.join(root, file)));
  const tree = buildTree(repository, (index) => index.update(["--add"], files));
  // Against an empty base every file counts as changed, so every file is searched for secrets.
  const change = new Change(repository, emptyTree(top), tree, () => false);
  const secrets = secretFiles(change);
  const copy = new Copy(repository, scratch);
  return {
    files,
    async freshFor(agent: Agent): Promise<string> {
      await makeCopy(change, copy, secrets, []);
      for (const file of reviewerFiles([agent], "")) {
        const source = path.join(root, file);
        if (file.length <= 255 && isSmallFile(source)) fs.cpSync(source, path.join(copy.top, file));
      }
      return copy.top;
    },
  };
}

/** Also false for a path through a symbolic link, which git refuses to add. */
function isSmallFile(file: string): boolean {
  const stats = unlessMissing(() => fs.lstatSync(file));
  return stats?.isFile() === true && stats.size <= MAX_BYTES && fs.realpathSync.native(file) === file;
}
