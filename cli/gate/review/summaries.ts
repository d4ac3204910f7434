import path from "node:path";
import { SETUP_FILES } from "../../project/state";
import { someOf } from "../../system/text";
import { type Change, type ChangedFile, linesNotIn } from "../change/change";

const LOCK_FILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|packages\.lock\.json|Package\.resolved|gradle\.lockfile|[\w-]+\.lock)$/;
const BUILT = /\.min\.(js|css)$|\.(js|css)\.map$|(^|\/)dist\//;
const GENERATED_HEADER =
  /@generated\b|\bgenerated\b.*\bdo not (edit|modify)\b|^\W*(auto-?)?generated (by|from|with)\b/im;
/** What `foreman install` copies into a project. */
const INSTALLED_PACK = /(^|\/)\.\w+\/skills\/foreman[\w-]*\//;
/** Anyone can call a file generated, so a change of up to this many characters is shown all the same. */
const SMALL_CHANGE = 2000;

/** One line that stands for the diff of a lock file, a generated file or foreman's own set-up. `undefined` for others. */
export function summaryOf(change: Change, file: ChangedFile): string | undefined {
  const [before, after] = [change.text(file.before), change.text(file.after)];
  const isSetup = SETUP_FILES.some((name) => `/${file.path}`.endsWith(`/ai/${name}`)) || INSTALLED_PACK.test(file.path);
  if (isSetup && !file.before) return "foreman's own set-up";

  const isLock = LOCK_FILE.test(path.posix.basename(file.path));
  // A header that this change adds to an old file does not count.
  const isGenerated = BUILT.test(file.path) || GENERATED_HEADER.test((before ?? after ?? "").slice(0, 500));
  if (!isLock && !isGenerated) return undefined;
  const [added, removed] = [linesNotIn(after, before), linesNotIn(before, after)];
  const size = `+${added.length} -${removed.length} lines`;
  if (!isLock) {
    const characters = [...added, ...removed].reduce((sum, { text }) => sum + text.length, 0);
    return characters > SMALL_CHANGE ? `it looks generated, ${size}; read it if the work depends on it` : undefined;
  }
  const known = hostsIn(before);
  const hosts = hostsIn(after).filter((host) => !known.includes(host));
  return `a lock file, ${size}${hosts.length > 0 ? `; new hosts in it: ${someOf(hosts)}` : ""}`;
}

function hostsIn(text = ""): string[] {
  return [...new Set(text.match(/(?<=:\/\/(?:[^/@\s"]{1,200}@)?)[\w-]+(?:\.[\w-]+)+(?=[/:"\s])/g))];
}
