import fs from "node:fs";
import path from "node:path";
import listTemplate from "../../ai-template/ai/feature_list.json.txt?raw";
import configTemplate from "../../ai-template/ai/foreman.json.txt?raw";
import attributesTemplate from "../../ai-template/ai/gitattributes.txt?raw";
import ignoreTemplate from "../../ai-template/ai/gitignore.txt?raw";
import scriptTemplate from "../../ai-template/ai/init.sh?raw";
import prettierTemplate from "../../ai-template/ai/prettierrc.txt?raw";
import { checkHiddenTasks } from "../features/doctor/hidden-tasks";
import { atFeatureList, openProject } from "../features/loaded-list";
import { type CheckCommands, readChecks } from "../project/capabilities";
import { readConfig } from "../project/config";
import { guessGoal } from "../project/goal";
import { findOcwsRoot } from "../project/layouts/ocws";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { findListProject, listProjectAt, type Project, withProjectLock } from "../project/project";
import { backlogsBelow } from "../project/projects";
import { PLACEHOLDERS } from "../project/scan/init-script";
import { detect, hasManifest, type ScanResult, scan } from "../project/scan/scan";
import type { Session } from "../project/session";
import { isStateIgnored, STATE_IGNORED } from "../project/state";
import { Failure } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { findRepository, git, gitList } from "../system/git";
import { fill, oneLine } from "../system/text";
import { changeList } from "../tasks/change-list";
import { hasLastGood, keepLastGood, restoreLastGood, setListAside } from "../tasks/formats/feature-list/last-good";
import { record } from "../tasks/log";
import { readList } from "../tasks/read-list";
import { pathLine } from "./path-line";

const BESIDE_A_BOARD =
  "This folder also has a board. From now on a command means the feature list, unless it names a task, has --project, or is run --as a robot.";

export interface InitResult {
  root: string;
  goal: string;
  features: number;
  newRepository: boolean;
  /** The files that were created or extended, and the lost files that were restored. */
  written: string[];
  restored: string[];
  /** Where the list that `--restore` replaced was put. */
  setAside: string | null;
  checks: CheckCommands;
  warnings: string[];
  pathLine: string | null;
}

/** Sets a project up. Run again, it adds only what is missing. */
export async function init(
  session: Session,
  options: { goal?: string; restore?: boolean; mode?: string },
): Promise<InitResult> {
  const found = findListProject(session.cwd);
  // A package inside a project gets a list of its own; any other subfolder belongs to the project around it.
  const known =
    found && (found.root === session.cwd || !hasManifest(session.cwd))
      ? await openProject(atFeatureList(session))
      : undefined;
  const target = known ?? listProjectAt(session.cwd);
  const { root } = target;
  if (fs.statSync(path.dirname(target.list.file), { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new Failure("invalid", `ai in ${root} is not a folder.`, "Move it out of the way.");
  }
  const recovery = options.mode === "new" ? startEmptyList(target) : restoreList(target, options.restore === true);
  requireReadable(target);

  const newRepository = !findRepository(root);
  if (newRepository) git(root, ["init", "--quiet"]);
  const project = listProjectAt(root);
  return withProjectLock(project, () => {
    const goal = oneLine(options.goal ?? "");
    const hadChecks = fs.existsSync(project.capabilities.file);
    const scanned = scan(project);
    const written = [
      ...(hadChecks && scanned.changed.length === 0 ? [] : [project.capabilities.name]),
      ...writeTemplates(project, goal, scanned),
    ];
    const { metadata, features } = readList(project);
    const warnings = isStateIgnored(project) ? [STATE_IGNORED] : [];
    warnings.push(...checkHiddenTasks({ project, features }).map(({ message, remedy }) => `${message} ${remedy}`));
    if (!known && findOcwsRoot(root) === root) warnings.push(BESIDE_A_BOARD);
    warnings.push(...warnIfNotShown(root));
    if (goal && !metadata.projectGoal)
      changeList(project, (editor) => editor.setMetadata({ projectGoal: goal }), session);
    else if (goal && goal !== metadata.projectGoal)
      warnings.push(`The list keeps its goal. To change it, edit projectGoal in ${project.list.name}.`);
    if (!fs.existsSync(project.log.file)) {
      record(project, "INIT", {
        goal: metadata.projectGoal || goal,
        note: `features=${features.length}`,
        summary: "Set up foreman",
      });
      written.push(project.log.name);
    }
    keepLastGood(project);
    return {
      root,
      goal: metadata.projectGoal || goal,
      features: features.length,
      newRepository,
      written: written.sort(),
      restored: recovery?.restored ?? [],
      setAside: recovery?.setAside ?? null,
      checks: scanned.checks,
      warnings,
      pathLine: pathLine(),
    };
  });
}

/** The views at a workspace's root do not search every folder. */
function warnIfNotShown(root: string): string[] {
  const workspace = findOcwsRoot(root) ?? findStreamsRoot(root);
  if (!workspace || backlogsBelow(workspace).some((backlog) => backlog.root === root)) return [];
  return [
    `\`status\` and \`report\` in ${workspace} will not show this list, because they do not search this folder. To see it there, keep it in a folder such as <project>/code/.`,
  ];
}

interface Recovery {
  restored?: string[];
  setAside?: string;
}

function restoreList(project: Project, asked: boolean): Recovery | undefined {
  const lost = !fs.existsSync(project.list.file) && hasLastGood(project);
  return asked || lost ? restoreLastGood(project) : undefined;
}

/** Backs the list up first. A file of that name that is not a valid feature list is an error, and is not moved. */
function startEmptyList(project: Project): Recovery {
  requireReadable(project);
  return { setAside: moveListToBackup(project) };
}

/** Returns the backup's path. That is inside .git, so a folder with no repository gets one. */
export function moveListToBackup({ root, repository }: Project): string | undefined {
  if (!repository) git(root, ["init", "--quiet"]);
  const project = listProjectAt(root);
  return withProjectLock(project, () => setListAside(project));
}

/** Throws if one of foreman's files cannot be read, before `init` writes anything. */
function requireReadable(project: Project): void {
  if (fs.existsSync(project.list.file)) readList(project);
  readConfig(project);
  readChecks(project);
  detect(project);
}

function writeTemplates(project: Project, goal: string, { detection, checks }: ScanResult): string[] {
  const list = (): string =>
    fill(listTemplate, {
      goal: JSON.stringify(goal || guessGoal(project.root)),
      now: JSON.stringify(new Date().toISOString()),
    });
  const script = (): string =>
    fill(scriptTemplate, {
      bootstrap: detection.bootstrap ?? PLACEHOLDERS.bootstrap,
      dev: detection.dev ?? PLACEHOLDERS.dev,
      build: checks.build ?? PLACEHOLDERS.build,
    });
  return [
    create(project, project.list.name, list),
    create(project, project.config.name, () => configTemplate),
    create(project, "ai/init.sh", script, 0o755),
    // Its rule would bring the log into git, against a rule of the user's such as `ai/*`.
    isStateIgnored(project) ? [] : addMissingRules(project, "ai/.gitignore", ignoreTemplate),
    addMissingRules(project, "ai/.gitattributes", attributesTemplate),
    holdsUsersSource(project) ? [] : create(project, "ai/.prettierrc", () => prettierTemplate),
  ].flat();
}

/** Our .prettierrc turns Prettier off for all of ai/, which would be wrong for the user's own files there. */
function holdsUsersSource({ root }: Project): boolean {
  const files = gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "ai"]);
  return files.some((file) => /\.([cm]?[jt]sx?|vue|svelte|s?css|html|mdx?|ya?ml)$/.test(file));
}

function create(project: Project, name: string, content: () => string, mode?: number): string[] {
  const file = path.join(project.root, name);
  if (fs.existsSync(file)) return [];
  writeFile(file, content(), mode);
  return [name];
}

/** Appends the template's rules to a file of rules that lacks them. */
function addMissingRules(project: Project, name: string, template: string): string[] {
  const file = path.join(project.root, name);
  const present = readText(file, name);
  if (!present) return create(project, name, () => template);
  const lines = present.text.split(/\r?\n/);
  const lacking = template.split("\n").filter((rule) => rule && !rule.startsWith("#") && !lines.includes(rule));
  if (lacking.length === 0) return [];
  const eol = present.text.includes("\r\n") ? "\r\n" : "\n";
  writeFile(file, { ...present, text: `${present.text}${lines.at(-1) ? eol : ""}${lacking.join(eol)}${eol}` });
  return [name];
}
