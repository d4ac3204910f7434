import { isNameFor } from "../project/layouts/ocws";
import { projectsNamed, projectsOf } from "../project/projects";
import type { Session } from "../project/session";
import type { Tier } from "../project/tiers";
import { Failure, succeeds } from "../system/errors";
import { isUnset } from "../system/markdown/values";
import { pathFrom } from "../system/paths";
import { oneLine, shellWord, someOf } from "../system/text";
import { runCriterion } from "../tasks/feature";
import { createProject, createTask, requireSlug } from "./files/create";
import { requireProjectName, requireTaskPlace, taskPlaces } from "./files/find";
import { openDependencies } from "./files/moves";
import { projectsIn } from "./files/place";
import { actorOf } from "./files/robots";
import type { Actor } from "./files/rules";
import { type TaskResult, taskResult } from "./view";

/** The values of `--type`, each with the Chinese word that task.md stores for it. */
const TYPES = { backend: "后端", ui: "前端", mixed: "混合", docs: "文档" };

export interface TaskFields {
  project?: string;
  accept?: string[];
  run?: string[];
  depends?: string[];
  priority?: number | string;
  tier?: Tier;
  type?: string;
}

export function addTask(
  root: string,
  { cwd, agent }: Session,
  slug: string,
  title: string,
  { accept = [], run = [], depends = [], ...fields }: TaskFields,
): { feature: TaskResult; waitsFor: string[]; warnings: string[] } {
  const actor = actorOf(root, agent);
  requireWritable([title, ...accept], run);
  requireSlug(slug);
  const project = fields.project === undefined ? likelyProject(root, cwd) : namedProject(root, actor, fields.project);
  const criteria = [...new Set([...accept, ...run.map(runCriterion)])];
  const task = createTask(root, actor, {
    project,
    slug,
    title,
    criteria: criteria.length > 0 ? criteria : [title],
    dependencies: [...new Set(depends.map((given) => dependencyFor(root, project, given)))],
    priority: priorityOf(fields.priority ?? 2),
    tier: fields.tier,
    type: fields.type === undefined ? undefined : typeOf(fields.type),
  });
  const warnings = criteria.length > 0 ? [] : ["The task has no criterion, so its title is used as one."];
  if (projectsNamed(projectsOf(root), project)[0]?.archived)
    warnings.push(
      `${project} is archived, so the task is not shown. To undo that: foreman project archive ${project} --undo`,
    );
  return { feature: taskResult(root, task), waitsFor: openDependencies(root, task), warnings };
}

/** Refuses a text or a command that task.md would not give back as it was written. */
export function requireWritable(texts: readonly string[], run: readonly string[]): void {
  const blank = texts.find((text) => isUnset(oneLine(text)) && !run.includes(text));
  if (blank !== undefined || run.some((command) => !oneLine(command)))
    throw new Failure("invalid", `"${blank ?? ""}" would be read as empty in task.md.`, "Say it in plain words.");
  if (run.some((command) => oneLine(command) !== command.trim()))
    throw new Failure(
      "invalid",
      "task.md cannot keep the line breaks, tabs or repeated spaces in that command.",
      "Put it in a script in the task's input/, and give that script to --run.",
    );
}

/** A project of workstreams gets a folder on the board with its first task. */
function namedProject(root: string, actor: Actor, given: string): string {
  const named = projectsOf(root).filter(({ name, format }) => format === "workstreams" && name === given);
  if (named.length === 0 || projectsIn(root).some((name) => isNameFor(given, name)))
    return requireProjectName(root, given);
  if (named.every(({ archived }) => archived)) {
    const remedy = `To bring it back: foreman project archive ${shellWord(given)} --undo`;
    throw new Failure("invalid", `${given} is archived.`, remedy);
  }
  if (succeeds(() => requireSlug(given))) return createProject(root, actor, given);
  throw new Failure(
    "invalid",
    `${given} has no folder on the board, where a name has only lower-case letters, digits and hyphens.`,
    "Start a project for its tasks: foreman project new <slug>",
  );
}

/** The project that the caller is in, or else the only one. */
function likelyProject(root: string, cwd: string): string {
  const active = projectsOf(root).filter(({ archived }) => !archived);
  const projects = active.flatMap(({ name, format }) => (format === "board" ? name : []));
  const here = pathFrom(root, cwd).split("/")[1];
  const project = projects.find((name) => name === here || projects.length === 1);
  if (project) return project;
  const names = active.map(({ name }) => name);
  const remedy = names.length > 0 ? `Give --project one of: ${someOf(names, 10)}.` : "foreman project new <slug>";
  throw new Failure("invalid", "A task needs a project.", remedy);
}

/** A name with no project is first looked for in the task's own project. */
export function dependencyFor(root: string, project: string, given: string): string {
  const isInProject = taskPlaces(root, [project]).some(({ name }) => isNameFor(given, name));
  const place = requireTaskPlace(root, isInProject ? `${project}/${given}` : given);
  return place.project === project ? place.name : place.id;
}

export function priorityOf(given: number | string): number {
  const digit = /^P?([0-3])$/i.exec(String(given))?.[1];
  if (digit) return Number(digit);
  throw new Failure("invalid", `A task cannot have the priority ${given}.`, "Give P0, P1, P2 or P3; P0 goes first.");
}

function typeOf(given: string): string {
  const type = Object.entries(TYPES).find((names) => names.includes(given.toLowerCase()));
  if (type) return type[1];
  throw new Failure("invalid", `There is no type "${given}".`, `Give one of: ${Object.keys(TYPES).join(", ")}.`);
}
