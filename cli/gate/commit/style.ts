import fs from "node:fs";
import path from "node:path";
import { unlessSystemError } from "../../system/errors";
import { listFolder } from "../../system/files";
import { tryGit } from "../../system/git";
import { kindOfSubject } from "../../tasks/kinds";

/** How a repository writes its subjects: `fix: add…`, the same under commitlint's rules, `Add…` or `add…`. */
export type CommitStyle = "prefixed" | "commitlint" | "capitalised" | "lower-case";

/** One "Initial commit" is not yet a style. */
const MIN_COMMITS = 3;
const NOT_OURS = ["--basic-regexp", "--invert-grep", "--grep=^Verified-by: ", "--grep=^chore(foreman): "];

/** The style of most of the latest commits that people made. */
export function commitStyle(top: string): CommitStyle {
  if (usesCommitlint(top)) return "commitlint";
  const log = tryGit(top, ["log", "-n50", "--no-merges", "--no-show-signature", ...NOT_OURS, "--format=%an%x09%s"]);
  const subjects = (log ?? "").split("\n").flatMap((line) => {
    const [author = "", subject] = line.split("\t");
    return subject && !author.endsWith("[bot]") ? subject : [];
  });
  const plain = subjects.filter((subject) => !kindOfSubject(subject));
  if (plain.length < MIN_COMMITS || plain.length * 2 <= subjects.length) return "prefixed";
  return plain.filter((subject) => /^\p{Ll}/u.test(subject)).length * 2 > plain.length ? "lower-case" : "capitalised";
}

/** It may run only in CI, where no hook can say what it refuses. */
function usesCommitlint(top: string): boolean {
  const manifest = unlessSystemError(() => fs.readFileSync(path.join(top, "package.json"), "utf8")) ?? "";
  return /"commitlint"\s*:/.test(manifest) || listFolder(top).some((name) => /^\.?commitlint(rc|\.config)/.test(name));
}
