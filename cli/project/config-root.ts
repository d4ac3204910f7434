// The settings that a project inherits from the root of the workspace around it.
import fs from "node:fs";
import path from "node:path";
import { unlessSystemError } from "../system/errors";
import { existsIn } from "../system/files";
import { ancestors, findRepository, tryGit } from "../system/git";
import { isObject } from "../system/objects";
import { pathFrom } from "../system/paths";
import type { AgentConfig } from "./config";
import type { Layer } from "./config-user";
import { findOcwsRoot } from "./layouts/ocws";
import { hasAgents } from "./layouts/team";
import { GUIDE, holdsProjects } from "./layouts/workstreams";
import type { Place, Project } from "./project";

/** The other settings are about the root's own members, files, tests or branches. */
const INHERITED_KEYS = ["reviewers", "implementer", "agents", "timeouts", "tier", "review"];

/** A root's settings file, which need not exist. */
export interface RootFile extends Place {
  root: string;
  /** The project's folder in the main working tree. */
  home: string;
  /** The file's path from the top of the project's repository, if it is in that repository. */
  inRepository: string | undefined;
}

/** The nearest root above a project that has settings. */
export function findRootFile(project: Project): RootFile | undefined {
  return rootFilesOf(project, isTrusted)[0];
}

/**
 * The settings files of the roots above a project, nearest first. A root is that of a board, a team or workstreams, so a
 * package in a monorepo inherits nothing. A linked worktree inherits what the main one does.
 */
export function rootFilesOf(
  project: Project,
  counts: (file: string, home: string) => boolean = () => true,
): RootFile[] {
  const top = mainTopOf(project);
  const home = top === undefined ? project.root : path.resolve(top, project.prefix);
  const fileIn = (root: string): string => path.join(root, project.config.name);
  const roots = ancestors(home)
    .slice(1)
    .filter((root) => counts(fileIn(root), home) && (isMarkedRoot(root) || hasAgents(root) || holdsProjects(root)));
  if (roots.length === 0 || isMarkedRoot(home)) return [];
  return roots.map((root) => {
    const file = fileIn(root);
    const inRepository = top !== undefined && findRepository(root)?.top === top ? pathFrom(top, file) : undefined;
    return { file, name: file, root, home, inRepository };
  });
}

/** Settings name programs to run. As git does, this ignores what another user has put above the project. */
export function isTrusted(file: string, home: string): boolean {
  const ownerOf = (some: string): number | undefined => unlessSystemError(() => fs.statSync(some).uid);
  if (!fs.existsSync(file)) return false;
  return [process.getuid?.() ?? 0, ownerOf(home)].includes(ownerOf(file));
}

/** What a project takes from a root's settings. The files that an agent's command names are found from the root. */
export function inheritedFrom({ root, home, inRepository }: RootFile, layer: Layer): Layer {
  const kept = Object.fromEntries(Object.entries(layer).filter(([key]) => INHERITED_KEYS.includes(key)));
  if (!isObject(kept.agents)) return kept;
  // A relative path lets the gate see a change to the reviewer, and run the version from before that change.
  const nameOf = (file: string): string =>
    inRepository ? `./${pathFrom(home, file)}`.replace(/^\.\/(?=\.\.\/)/, "") : file;
  const agents = Object.entries(kept.agents).map(([name, agent]) => [
    name,
    withFilesFrom(root, agent as AgentConfig, nameOf),
  ]);
  return { ...kept, agents: Object.fromEntries(agents) };
}

/** Without the values that ask for less than the defaults do. */
export function withoutLeniency({ tier, review, ...rest }: Layer): Layer {
  return {
    ...rest,
    ...(tier !== undefined && tier !== "light" && { tier }),
    ...(isObject(review) && { review: { ...review, defects: "refuse" } }),
  };
}

/** A custom agent whose command still finds the files of `folder` when it runs somewhere else. */
export function withFilesFrom(
  folder: string,
  agent: AgentConfig,
  nameOf = (file: string): string => file,
): AgentConfig {
  const [program, ...rest] = agent.command ?? [];
  if (program === undefined) return agent;
  const moved = (word: string): string => {
    const file = path.resolve(folder, word);
    return !path.isAbsolute(word) && unlessSystemError(() => fs.statSync(file))?.isFile() ? nameOf(file) : word;
  };
  const command = [/[\\/]/.test(program) ? moved(program) : program, ...rest.map(moved)];
  return { ...agent, command, ...(agent.args && { args: agent.args.map(moved) }) };
}

function isMarkedRoot(folder: string): boolean {
  return existsIn(folder, GUIDE) || findOcwsRoot(folder) === folder;
}

function mainTopOf({ repository }: Project): string | undefined {
  if (!repository || repository.gitDir === repository.commonDir) return repository?.top;
  const { commonDir, top } = repository;
  if (path.basename(commonDir) === ".git") return path.dirname(commonDir);
  // A submodule's git folder names its working tree. A bare repository has none.
  const named = tryGit(top, ["config", "--file", path.join(commonDir, "config"), "core.worktree"]);
  return named ? path.resolve(commonDir, named) : top;
}
