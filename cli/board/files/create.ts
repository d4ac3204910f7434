import fs from "node:fs";
import path from "node:path";
import infraTemplate from "../../../ai-template/ocws/infra.md?raw";
import projectTemplate from "../../../ai-template/ocws/project.md?raw";
import taskTemplate from "../../../ai-template/ocws/task.md?raw";
import { PROJECTS, robotsIn } from "../../project/layouts/ocws";
import type { Tier } from "../../project/tiers";
import { userNow } from "../../project/zone";
import { Failure } from "../../system/errors";
import { listFolder, rename, writeFile } from "../../system/files";
import { withLock } from "../../system/lock";
import { readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { inert, inline } from "../../system/markdown/values";
import { fill } from "../../system/text";
import { taskPlaces } from "./find";
import { writeStatusFile } from "./journal";
import { NONE, RECORD, TASK, TIER_NAMES } from "./labels";
import { SLUG } from "./place";
import { logChange, setOrAdd } from "./record";
import { criteriaLines, dependencyFields } from "./rewrite";
import { noteWork, rolesOf } from "./robots";
import { type Actor, nameOf, requireRole } from "./rules";
import { isRevisedFormat, readTask, type Task, taskFile } from "./task";

export interface NewTask {
  project: string;
  slug: string;
  title: string;
  criteria: string[];
  dependencies: string[];
  priority: number;
  tier: Tier | undefined;
  /** The Chinese word that task.md uses for it. */
  type: string | undefined;
}

export function requireSlug(given: string, prefix = ""): void {
  // A notice's file name holds two slugs, and must stay below 255 bytes.
  if (new RegExp(`^${SLUG}$`, "u").test(given) && given.length <= 60 && Buffer.byteLength(given) <= 90) return;
  const example = (given.toLowerCase().match(new RegExp(SLUG, "gu")) ?? ["name"]).join("-");
  const remedy = `Use up to 60 lower-case letters, digits and hyphens, or 30 Chinese characters, such as ${prefix}${example.slice(0, 30).replace(/-$/, "")}.`;
  throw new Failure("invalid", `"${prefix}${given}" cannot be a name here.`, remedy);
}

/** Only the sponsor defines work. On a board with no sponsor, as in the oldest format, the planner does it. */
export function requireSponsor(root: string, actor: Actor, what: string): void {
  const hasSponsor = robotsIn(root).some((name) => rolesOf(root, name).includes("sponsor"));
  requireRole(actor, [hasSponsor ? "sponsor" : "planner"], what);
}

export function createProject(root: string, actor: Actor, slug: string): string {
  requireSponsor(root, actor, "starting a project");
  const values = { name: slug, owner: nameOf(actor), time: userNow(root) };
  return createNumbered(
    "PRJ",
    slug,
    path.join(root, PROJECTS),
    listFolder(path.join(root, PROJECTS, "archive")),
    (project) => ({
      folders: ["tasks", "archive", "shared/input", "shared/output", "shared/refs"],
      files: {
        "project.md": fill(projectTemplate, { ...values, project }),
        ".gitignore": "infra.md\n",
        "infra.md": infraTemplate,
      },
    }),
  );
}

export function createTask(root: string, actor: Actor, fields: NewTask): Task {
  requireSponsor(root, actor, "adding a task");
  const { project, slug } = fields;
  const [tasks, archive] = [path.join(root, PROJECTS, project, "tasks"), path.join(root, PROJECTS, project, "archive")];
  const isRevised = usesRevisedFormat(root);
  const taken = [...listFolder(archive), ...taskPlaces(root, [project]).map(({ name }) => name)];
  const name = createNumbered("TASK", slug, tasks, taken, (name) => ({
    folders: ["input", "workspace", "output", "logs"],
    files: { "task.md": taskText(name, fields, actor, isRevised, userNow(root)) },
  }));
  const task = readTask({ id: `${project}/${name}`, project, name, folder: path.join(tasks, name) });
  writeStatusFile(task);
  noteWork(root, actor, task.id);
  return task;
}

/** The newest task shows which version of the format a workspace uses. */
function usesRevisedFormat(root: string): boolean {
  const newest = taskPlaces(root).findLast((place) => fs.existsSync(taskFile(place)));
  const file = newest && readMarkdown(taskFile(newest));
  return file !== undefined && isRevisedFormat({ file });
}

function taskText(name: string, fields: NewTask, actor: Actor, isRevised: boolean, time: string): string {
  const { project, title, criteria, dependencies, priority, tier, type } = fields;
  let file = new Markdown(
    fill(taskTemplate, {
      task: name,
      project,
      time,
      title: inline(title),
      goal: inert(title),
      priority: `P${priority}`,
      dependencies: dependencyFields(dependencies.length > 0 ? dependencies : [NONE]).join("\n"),
      criteria: criteriaLines(criteria).join("\n"),
    }),
  );
  if (tier) file = setOrAdd(file, TASK.tier, TIER_NAMES[tier]);
  if (type) file = setOrAdd(file, [TASK.type[isRevised ? 0 : 1]], type);
  file = logChange(file, time, actor, "created");
  if (!isRevised) return file.text;
  // The columns: attempt, executor, start, end, result, path of the evidence.
  const table = ["| attempt_id | 执行者 | 开始 | 结束 | 结果 | 证据路径 |", "|---|---|---|---|---|---|"];
  return setOrAdd(file, TASK.attempt, "a1").append(["", `## ${RECORD.attempts[0]}`, "", ...table]).text;
}

/** Creates the folder `<prefix>-<number>-<slug>` atomically. Its number is above those in `parent` and `taken`. */
function createNumbered(
  prefix: "PRJ" | "TASK",
  slug: string,
  parent: string,
  taken: readonly string[],
  contents: (name: string) => { folders: string[]; files: Record<string, string> },
): string {
  requireSlug(slug);
  return withLock(path.join(parent, ".numbers.lock"), () => {
    const names = listFolder(parent);
    const sameSlug = names.find((each) => each.replace(/^[A-Z]+-\d+-/, `${prefix} `) === `${prefix} ${slug}`);
    if (sameSlug) throw new Failure("invalid", `There is already ${sameSlug}.`, "Give this one another slug.");
    const number = new RegExp(`${prefix}-(\\d+)`);
    const used = [...names, ...taken].map((each) => Number(number.exec(each)?.[1] ?? 0));
    const name = `${prefix}-${String(Math.max(0, ...used) + 1).padStart(3, "0")}-${slug}`;
    const { folders, files } = contents(name);
    const draft = path.join(parent, ".draft");
    fs.rmSync(draft, { recursive: true, force: true });
    for (const folder of folders) fs.mkdirSync(path.join(draft, folder), { recursive: true });
    for (const [file, text] of Object.entries(files))
      writeFile(path.join(draft, file), text, file === "infra.md" ? 0o600 : undefined);
    rename(draft, path.join(parent, name));
    return name;
  });
}
