import fs from "node:fs";
import path from "node:path";
import { about, type Finding } from "../../project/findings";
import { PROJECTS, ROBOTS } from "../../project/layouts/ocws";
import { subfolders } from "../../system/files";
import { findRepository, gitList } from "../../system/git";
import { readMarkdown } from "../../system/markdown/file";
import { rolesOf } from "../files/robots";
import { ROLES } from "../files/rules";
import { TASK } from "../files/task";
import type { BoardIndex } from "./board-index";

const SLUG = "[a-z0-9]+(-[a-z0-9]+)*";
const FORMS = {
  "PRJ-001-slug": new RegExp(`^PRJ-\\d{3,}-${SLUG}$`),
  "TASK-001-slug": new RegExp(`^TASK-\\d{3,}-${SLUG}$`),
  "robot-slug": new RegExp(`^robot-${SLUG}$`),
};
const PROJECT_STATES = ["planning", "active", "on-hold", "parked", "done", "completed", "archived"];

export function nameFindings({ root, projects, robots, places }: BoardIndex): Finding[] {
  const misnamed = (parent: string, form: keyof typeof FORMS, names = subfolders(path.join(root, parent))): Finding[] =>
    names
      .filter((name) => !name.startsWith(".") && !FORMS[form].test(name))
      .map((name) =>
        about(`${parent}/${name}`)(
          "bad-name",
          "error",
          `is not named as ${form}`,
          "Rename it, in lower-case ASCII with hyphens, and whatever refers to it.",
        ),
      );
  const tasksOf = (project: string): string[] =>
    places.filter((place) => place.project === project).map(({ name }) => name);
  return [
    ...misnamed(PROJECTS, "PRJ-001-slug"),
    ...projects.flatMap((project) => misnamed(`${PROJECTS}/${project}/tasks`, "TASK-001-slug")),
    ...misnamed(ROBOTS, "robot-slug", robots),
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
  return [
    about(place)(
      "illegal-state",
      "error",
      `has the unknown state "${state}"`,
      `Make it one of ${PROJECT_STATES.join(", ")}.`,
    ),
  ];
}

export function roleFindings({ root }: BoardIndex, robot: string): Finding[] {
  if (rolesOf(root, robot).length > 0) return [];
  const remedy = `Add a line \`- role: <role>\` to its profile.md, with one of ${ROLES.join(", ")}.`;
  return [about(`${ROBOTS}/${robot}`, robot)("no-role", "warning", "has no role, so it can make no move", remedy)];
}

/** infra.md holds passwords, so it is looked for and never opened. */
export function infraFindings({ root, projects, seen }: BoardIndex): Finding[] {
  const placeOf = (project: string): string => `${PROJECTS}/${project}/infra.md`;
  const isExpected = (project: string): boolean =>
    [...seen.values()].some(({ place, isEarliestForm }) => place.project === project && !isEarliestForm);
  const missing = projects
    .filter((project) => !fs.existsSync(path.join(root, placeOf(project))) && isExpected(project))
    .map((project) =>
      about(placeOf(project))(
        "missing-file",
        "info",
        "is missing",
        "Write it if the project has servers or keys, and keep it out of git.",
      ),
    );
  if (projects.length === 0 || !findRepository(root)) return missing;

  const seenByGit = gitList(root, [
    "ls-files",
    "-zt",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    ...projects.map(placeOf),
  ]);
  const exposed = seenByGit.map((entry) => {
    const found = about(entry.slice(2));
    return entry.startsWith("?")
      ? found("exposed-infra", "warning", "holds passwords, and git does not ignore it", "Add infra.md to .gitignore.")
      : found(
          "exposed-infra",
          "error",
          "holds passwords, and git tracks it",
          "Run `git rm --cached` on it, add infra.md to .gitignore, and change any password that was committed.",
        );
  });
  return [...missing, ...exposed];
}

function sharedNumbers(parent: string, names: readonly string[]): Finding[] {
  const first = new Map<number, string>();
  return names.flatMap((name) => {
    const number = Number(/\d+/.exec(name)?.[0]);
    const other = first.get(number);
    first.set(number, other ?? name);
    if (other === undefined || Number.isNaN(number)) return [];
    return about(parent)(
      "duplicate-number",
      "error",
      `has ${other} and ${name}, which share a number`,
      "Give the newer one the next free number.",
    );
  });
}
