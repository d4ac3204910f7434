import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { listFolder } from "../../system/files";
import { gitList } from "../../system/git";
import { MB } from "../../system/limits";

/** Folders of installed packages. A Python venv is not one of them: it cannot be moved, so it is lent instead. */
const PACKAGES = /(^|\/)(node_modules|bower_components|vendor|vendor\/bundle|deps|Pods|\.yarn\/(cache|unplugged))$/;
/** What tools make again by themselves. A copy could be stale, or lead back to the user's tree. */
const GENERATED =
  /(^|\/)(_?build|dist|out|obj|target|coverage|\.next|\.nuxt|\.turbo|\.gradle|\.?venv|__pycache__|\.\w*cache|[^/]+\.(egg-info|tsbuildinfo|log))$/;
/** An ignored file or folder is small within both of these. */
const SMALL = { bytes: 5 * MB, files: 200 };

/** What git ignores in the user's tree and a worker's checks may need. Paths are from the repository's top. */
export function ignoredFiles(top: string): { small: string[]; packages: string[] } {
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const entries = gitList(top, listing).map((entry) => entry.replace(/\/$/, ""));
  return {
    small: [...new Set(entries.flatMap((entry) => filesIfSmall(top, entry)))],
    packages: entries.filter((entry) => PACKAGES.test(entry)),
  };
}

/** Copies the files and folders that the other tree lacks, and returns those. */
export function copyMissing(from: string, to: string, names: readonly string[]): string[] {
  const missing = names.filter((name) => !unlessMissing(() => fs.lstatSync(path.join(to, name))));
  for (const name of missing) {
    // The copy gets its name only when it is whole, so that a kill cannot leave half of a package.
    const partial = path.join(to, `${name}.foreman-copy`);
    fs.rmSync(partial, { recursive: true, force: true });
    unlessMissing(() => {
      fs.cpSync(path.join(from, name), partial, {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
        mode: fs.constants.COPYFILE_FICLONE,
      });
      fs.renameSync(partial, path.join(to, name));
    });
  }
  return missing;
}

function filesIfSmall(top: string, entry: string): string[] {
  const files: string[] = [];
  let bytes = 0;
  for (const pending = [entry]; pending.length > 0; ) {
    const name = pending.pop() ?? "";
    if (/(^|\/)(\.git|pyvenv\.cfg)$/.test(name)) return [];
    if (PACKAGES.test(name) || GENERATED.test(name)) continue;
    const stats = unlessMissing(() => fs.lstatSync(path.join(top, name)));
    if (stats?.isDirectory()) pending.push(...listFolder(path.join(top, name)).map((inside) => `${name}/${inside}`));
    if (stats?.isFile() || stats?.isSymbolicLink()) {
      files.push(name);
      bytes += stats.size;
    }
    if (bytes > SMALL.bytes || files.length + pending.length > SMALL.files) return [];
  }
  return files;
}
