import path from "node:path";
import type { Subject, Symptom } from "../../project/findings";
import { type Project, withProjectLock } from "../../project/project";
import { Failure } from "../../system/errors";
import { readText, writeFile } from "../../system/files";
import { git, tryGit } from "../../system/git";

export function log({ project }: Subject): Symptom[] {
  if (!project.repository) return [];
  const { name } = project.log;
  const isIgnored = (file: string): boolean =>
    tryGit(project.root, ["--no-literal-pathspecs", "check-ignore", "--quiet", "--", file]) !== undefined;
  const mergesByUnion = (): boolean => git(project.root, ["check-attr", "merge", "--", name]).endsWith(": union");
  const symptoms: Symptom[] = [];
  const about = { severity: "warning", path: name } as const;

  if (isIgnored(name)) {
    // Git reads no rule inside a folder that is itself ignored.
    const cure = isIgnored("ai")
      ? { remedy: `Remove the rule that \`git check-ignore -v ${name}\` shows.` }
      : addRule(project, "ai/.gitignore", "!progress.log", () => !isIgnored(name));
    symptoms.push({ kind: "ignored-log", ...about, message: `Git ignores ${name}, so no clone gets it.`, ...cure });
  }
  if (!mergesByUnion()) {
    const message = `${name} lacks merge=union, so two branches that write to it will conflict.`;
    const cure = addRule(project, "ai/.gitattributes", "progress.log merge=union", mergesByUnion);
    symptoms.push({ kind: "log-merge", ...about, message, ...cure });
  }
  return symptoms;
}

function addRule(project: Project, name: string, rule: string, holds: () => boolean): Pick<Symptom, "remedy" | "fix"> {
  const file = path.join(project.root, name);
  const append = (): string => {
    const { text, bom } = readText(file, name) ?? { text: "", bom: false };
    const eol = text.includes("\r\n") ? "\r\n" : "\n";
    if (!text.trimEnd().endsWith(rule))
      writeFile(file, { text: text + (/[^\n]$/.test(text) ? eol : "") + rule + eol, bom });
    if (holds()) return `Added \`${rule}\` to ${name}.`;
    throw new Failure("refused", `Another rule overrides the one in ${name}.`, "Look in .git/info/ for it.");
  };
  return {
    remedy: `Add \`${rule}\` to ${name}, or run \`foreman doctor --fix\`.`,
    fix: () => withProjectLock(project, append),
  };
}
