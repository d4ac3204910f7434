import fs from "node:fs";
import path from "node:path";
import { about, type Finding } from "../../project/findings";
import { PROJECTS, ROBOTS } from "../../project/layouts/ocws";
import { unlessFailure } from "../../system/errors";
import { subfolders } from "../../system/files";
import { findRepository, gitList } from "../../system/git";
import { readMarkdown } from "../../system/markdown/file";
import { TASK } from "../files/labels";
import { SLUG, type TaskPlace } from "../files/place";
import { isRemoved, rolesOf } from "../files/robots";
import { ROLES } from "../files/rules";
import { readTask } from "../files/task";
import type { BoardIndex } from "./board-index";

const FORMS = {
  "PRJ-001-slug": new RegExp(`^PRJ-\\d{3,}-${SLUG}$`, "u"),
  "TASK-001-slug": new RegExp(`^TASK-\\d{3,}-${SLUG}$`, "u"),
  "robot-slug": new RegExp(`^robot-${SLUG}$`, "u"),
};
const PROJECT_STATES = ["planning", "active", "on-hold", "parked", "done", "completed", "archived"];

export function nameFindings({ root, projects, places }: BoardIndex): Finding[] {
  // A task that began as a notice keeps the id that the notice gave it.
  const hasOwnId = (place: TaskPlace): boolean => unlessFailure(() => readTask(place))?.source !== undefined;
  const isFromNotice = (folder: string): boolean => places.some((place) => place.folder === folder && hasOwnId(place));
  const remedy = "Rename it in lower case or in Chinese, with hyphens, and update whatever refers to it.";
  const misnamed = (parent: string, form: keyof typeof FORMS): Finding[] =>
    subfolders(path.join(root, parent))
      .filter(
        (name) => !name.startsWith(".") && !FORMS[form].test(name) && !isFromNotice(path.join(root, parent, name)),
      )
      .map((name) => about(`${parent}/${name}`)("bad-name", "error", `is not named as ${form}`, remedy));
  const tasksOf = (project: string): string[] =>
    places
      .filter((place) => place.project === project && (/^TASK-\d+-\D/.test(place.name) || !hasOwnId(place)))
      .map(({ name }) => name);
  return [
    ...misnamed(PROJECTS, "PRJ-001-slug"),
    ...projects.flatMap((project) => misnamed(`${PROJECTS}/${project}/tasks`, "TASK-001-slug")),
    ...misnamed(ROBOTS, "robot-slug"),
    ...sharedNumbers(PROJECTS, projects),
    ...projects.flatMap((project) => sharedNumbers(`${PROJECTS}/${project}`, tasksOf(project))),
  ];
}

export function projectFindings({ root }: BoardIndex, project: string): Finding[] {
  const place = `${PROJECTS}/${project}/project.md`;
  const file = readMarkdown(path.join(root, place), place);
  if (!file) return [about(place)("missing-file", "warning", "is missing", "Write it from 00-system/templates/.")];
  const state = file.field(TASK.state)?.value;
  if (state === undefined || PROJECT_STATES.includes(state.toLowerCase())) return [];
  const remedy = `Make it one of ${PROJECT_STATES.join(", ")}.`;
  return [about(place)("illegal-state", "error", `has the unknown state "${state}"`, remedy)];
}

export function roleFindings({ root }: BoardIndex, robot: string): Finding[] {
  if (rolesOf(root, robot).length > 0 || isRemoved(root, robot)) return [];
  const remedy = `Add a line \`- role: <role>\` to its profile.md, with one of ${ROLES.join(", ")}.`;
  return [about(`${ROBOTS}/${robot}`, robot)("no-role", "warning", "has no role, so it can make no move", remedy)];
}

export function missingInfra({ root, projects, seen }: BoardIndex): Finding[] {
  const isExpected = (project: string): boolean =>
    [...seen.values()].some(({ place, isOldestFormat }) => place.project === project && !isOldestFormat);
  const remedy = "Write it if the project has servers or keys, and keep it out of git.";
  return projects
    .filter((project) => !fs.existsSync(path.join(root, infraOf(project))) && isExpected(project))
    .map((project) => about(infraOf(project))("missing-file", "info", "is missing", remedy));
}

/** infra.md holds passwords, so it is never opened. */
export function exposedInfra({ root, projects }: BoardIndex): Finding[] {
  if (projects.length === 0 || !findRepository(root)) return [];
  const trackedOrNotIgnored = ["ls-files", "-zt", "--cached", "--others", "--exclude-standard"];
  const untrack =
    "Run `git rm --cached` on it, add infra.md to .gitignore, and change any password that was committed.";
  return gitList(root, [...trackedOrNotIgnored, "--", ...projects.map(infraOf)]).map((entry) => {
    const found = about(entry.slice(2));
    return entry.startsWith("?")
      ? found("exposed-infra", "warning", "holds passwords, and git does not ignore it", "Add infra.md to .gitignore.")
      : found("exposed-infra", "error", "holds passwords, and git tracks it", untrack);
  });
}

function infraOf(project: string): string {
  return `${PROJECTS}/${project}/infra.md`;
}

function sharedNumbers(parent: string, names: readonly string[]): Finding[] {
  const first = new Map<number, string>();
  return names.flatMap((name) => {
    const number = Number(/\d+/.exec(name)?.[0]);
    const other = first.get(number);
    first.set(number, other ?? name);
    if (other === undefined || Number.isNaN(number)) return [];
    const remedy = "Give the newer one the next free number.";
    return about(parent)("duplicate-number", "error", `has ${other} and ${name}, which share a number`, remedy);
  });
}
