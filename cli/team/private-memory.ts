// Keeps private memory out of git. What git already tracks is never changed.
import path from "node:path";
import picomatch from "picomatch";
import type { FixableFinding } from "../project/findings";
import { ROBOTS } from "../project/layouts/ocws";
import type { Team } from "../project/members";
import { ifReadable } from "../system/errors";
import { readText } from "../system/files";
import { findRepository, gitList } from "../system/git";
import { editMarkdown } from "../system/markdown/file";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom } from "../system/paths";
import { shellWord, someOf } from "../system/text";
import { isPrivateMemory } from "./files/visibility";
import { isSetUp } from "./memory";

const TITLE = "# Private memory, kept out of git by foreman";
/** Where an agent may live. Every rule starts at the root, so none matches a workstream's MEMORY.md. */
const HOMES = ["", "agents/*/", "workspace-*/", `${ROBOTS}/*/`];
const ARCHIVE = /(^|\/)memory\/archive\//;

/** Puts the rules in a team's .gitignore, once. Returns the files that it wrote. */
export function ignorePrivateMemory(root: string): string[] {
  const file = path.join(root, ".gitignore");
  if (hasRules(root)) return [];
  // At the top, so that the user's own rules win.
  const addRules = ({ text, eol }: Markdown): Markdown =>
    new Markdown(text.includes(TITLE) ? text : [TITLE, ...rulesFor(root), ...(text ? ["", text] : [""])].join(eol));
  editMarkdown(file, addRules, ".gitignore");
  return [".gitignore"];
}

/** A folder named `private` or `memory` may hold source. If git tracks such files there, only Markdown is ignored. */
function rulesFor(root: string): string[] {
  const source = filesInGit(root).filter(({ name, isTracked }) => isTracked && !/\.(md|gitkeep)$/i.test(name));
  const within = (folder: string): string => {
    const isInside = picomatch(`${folder}**/*`, { dot: true });
    return source.some(({ name }) => isInside(name)) ? "**/*.md" : "";
  };
  return HOMES.flatMap((home) => {
    const notes = within(`${home}memory/*/`);
    const open = home === "" ? ["archive", "shared"] : ["archive"];
    return [
      `/${home}MEMORY.md`,
      `/${home}private/${within(`${home}private/`)}`,
      `/${home}memory/[!0-9]*.md`,
      `/${home}memory/*/${notes}`,
      ...open.map((name) => `!/${home}memory/${name}/${notes}`),
    ];
  });
}

function hasRules(root: string): boolean {
  return readText(path.join(root, ".gitignore"), ".gitignore")?.text.includes(TITLE) ?? false;
}

/**
 * For one private file. In a repository the rule goes in git's own exclude file,
 * because a changed .gitignore would be judged and committed as part of some task.
 */
export function keepOutOfGit(root: string, file: string): void {
  const repository = findRepository(path.dirname(file));
  if (!repository) {
    ignorePrivateMemory(root);
    return;
  }
  const rule = `/${pathFrom(repository.top, file).replace(/[\\*?[]/g, "\\$&")}`;
  const addRule = (rules: Markdown): Markdown =>
    rules.text.split(/\r?\n/).includes(rule) ? rules : rules.append([rule]);
  // A team's .gitignore has a rule already, unless the user has removed it. It does not reach into a member's repository.
  if (!hasRules(root) || repository.top.length > root.length)
    editMarkdown(path.join(repository.commonDir, "info/exclude"), addRule);
}

/** The private files that git tracks, and those that the next `git add` would take. */
export function privateMemoryInGit(team: Team): FixableFinding[] {
  const { root } = team;
  const isTeam = isSetUp(team);
  const isPrivate = (file: string): boolean =>
    file.endsWith(isTeam ? ".md" : "MEMORY.md") && !ARCHIVE.test(file) && isPrivateMemory(team, file);
  const files = filesInGit(root).filter(({ name }) => isPrivate(name));
  const tracked = files.flatMap(({ name, isTracked }) => (isTracked ? name : []));
  const exposed = files.flatMap(({ name, isTracked }) => (isTracked ? [] : name));
  const findings: FixableFinding[] = [];
  if (exposed[0]) {
    const isChosen = hasRules(root);
    const fix = (): string => {
      if (isTeam) ignorePrivateMemory(root);
      else for (const file of exposed) keepOutOfGit(root, path.join(root, file));
      return "Told git to ignore it.";
    };
    findings.push({
      kind: "exposed-memory",
      severity: "warning",
      path: exposed[0],
      message: `Git does not ignore this private memory: ${someOf(exposed)}.`,
      remedy: isChosen ? "Add it to .gitignore, or commit it if you want it in git." : "Run: foreman doctor --fix",
      fix: isChosen ? undefined : fix,
    });
  }
  if (tracked[0])
    findings.push({
      kind: "tracked-memory",
      severity: "info",
      path: tracked[0],
      message: `Git tracks this private memory, so whoever has the repository can read it: ${someOf(tracked)}.`,
      remedy: `If you do not want that, run \`git rm --cached ${shellWord(tracked[0])}\`, and the same for any other. Old commits keep their copy.`,
    });
  return findings;
}

/**
 * The files that git tracks or would add, if there is a repository and git: a team needs neither. With `-t`, the line of
 * an untracked file starts with `?`.
 */
function filesInGit(root: string): { name: string; isTracked: boolean }[] {
  const args = ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"];
  const lines = (findRepository(root) && ifReadable(() => gitList(root, args))) ?? [];
  return lines.map((line) => ({ name: line.slice(2), isTracked: !line.startsWith("?") }));
}
