import fs from "node:fs";
import path from "node:path";
import { isInside, pathFrom } from "../../system/paths";
import { shellWord } from "../../system/text";
import { type CheckCommands, type CheckName, collectChecks } from "../capabilities";
import type { Project } from "../project";
import { affectedProposals } from "./affected";
import type { DetectedPackage, Ecosystem, PackageDetection } from "./ecosystem";
import { findSuites } from "./find-suites";
import { AUXILIARY, Folder } from "./folder";
import { go } from "./go";
import { javascript } from "./javascript";
import { gradle, maven } from "./jvm";
import { MAKEFILES, type MakeTarget, makeTargets } from "./make";
import { python } from "./python";
import { rust } from "./rust";

export interface Detection extends Omit<PackageDetection, "language"> {
  languages: string[];
  /** Proposals for `checks.<name>.affected`. */
  affected: CheckCommands;
  /** The configuration files that all this comes from. */
  files: string[];
}

const ECOSYSTEMS: readonly Ecosystem[] = [javascript, python, go, rust, maven, gradle];
const MANIFESTS = new Set(ECOSYSTEMS.flatMap((ecosystem) => ecosystem.manifests));

const MAX_DEPTH = 3;

/** Works out the check commands from the project's own files. It runs nothing. */
export function detect(project: Project): Detection {
  const top = project.repository?.top ?? project.root;
  const context = { root: project.root, top, manifests: MANIFESTS, consulted: new Set<string>() };
  const root = new Folder(project.root, context);
  const found = [...packagesIn(root, [], 0), ...findSuites(root)];
  const parts = found.filter((part) => !isStray(part, found));
  const targets = makeTargets(root);
  // Where the root is a package itself, only its lint and build commands count. Tests come from every package.
  const main = [...MANIFESTS].some((file) => root.has(file)) ? parts.filter((part) => part.folder === root) : parts;
  const checks = collectChecks((check) => commandFor(check, check === "test" ? parts : main, targets[check]));
  const tested = parts.filter((part) => part.checks.test);
  const installs = main.map((part) => inFolder(part, part.bootstrap));
  return {
    languages: unique(parts.map((part) => part.language)),
    checks,
    affected: affectedProposals(root, checks),
    testFramework: unique(tested.map((part) => part.testFramework)).join(", ") || undefined,
    packageManager: parts.find((part) => part.packageManager)?.packageManager,
    bootstrap: unique(installs).join(" && ") || undefined,
    dev: main.map((part) => inFolder(part, part.dev)).find(Boolean),
    files: [...context.consulted].filter((file) => !file.startsWith("../")).sort(),
  };
}

/** Does this folder look like a project or package of its own? */
export function hasManifest(folder: string): boolean {
  return [...MANIFESTS, ...MAKEFILES].some((file) => fs.existsSync(path.join(folder, file)));
}

type Part = DetectedPackage & { ecosystem?: Ecosystem };

function isStray({ ecosystem, folder }: Part, all: readonly Part[]): boolean {
  const isBelowAnother = all.some((other) => folder.path.startsWith(other.folder.path + path.sep));
  return isBelowAnother && ecosystem?.isStray?.(folder) === true;
}

function packagesIn(folder: Folder, covered: readonly Ecosystem[], depth: number): Part[] {
  const here = ECOSYSTEMS.filter((ecosystem) => !covered.includes(ecosystem)).flatMap((ecosystem) => {
    const found = ecosystem.detect(folder);
    return found ? { ...found, ecosystem, tools: ecosystem.tools, folder } : [];
  });
  if (depth === MAX_DEPTH) return here;
  const covering = here.map((part) => part.ecosystem).filter((ecosystem) => ecosystem.coversPackages(folder));
  const below = folder.packages.filter((inner) => !AUXILIARY.test(inner.name));
  return [...here, ...below.flatMap((inner) => packagesIn(inner, [...covered, ...covering], depth + 1))];
}

/** A Makefile's target replaces the command of each tool that it runs, since it may set that tool up. */
function commandFor(check: CheckName, parts: readonly DetectedPackage[], target: MakeTarget | undefined): string {
  const withCheck = parts.filter((part) => part.checks[check]);
  const left = withCheck.filter((part) => !target || !isRunBy(target, part));
  const usesMake = check === "test" || withCheck.length === 0 || left.length < withCheck.length;
  const commands = left.map((part) => inFolder(part, part.checks[check]));
  return unique([usesMake ? target?.command : undefined, ...commands]).join(" && ");
}

function isRunBy({ runs }: MakeTarget, { tools, folder: { path: home } }: DetectedPackage): boolean {
  return runs.some(({ folder, lines }) => {
    const text = lines.join("\n");
    return isInside(home, folder.path) && tools.test(text) && text.includes(pathFrom(folder.path, home));
  });
}

function inFolder({ folder: { name } }: DetectedPackage, command: string | undefined): string | undefined {
  return command && name ? `(cd ${shellWord(name.replace(/^-/, "./-"))} && ${command})` : command;
}

function unique(items: readonly (string | undefined)[]): string[] {
  return [...new Set(items.filter((item) => item !== undefined))];
}
