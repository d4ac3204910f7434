import fs from "node:fs";
import path from "node:path";
import { shellWord } from "../../system/text";
import { type CheckCommands, type CheckName, collectChecks } from "../capabilities";
import type { Project } from "../project";
import { affectedProposals } from "./affected";
import type { Ecosystem, Finding } from "./ecosystem";
import { ASIDE, Folder } from "./folder";
import { go } from "./go";
import { javascript } from "./javascript";
import { gradle, maven } from "./jvm";
import { MAKEFILES, type MakeTarget, makeTargets } from "./make";
import { python } from "./python";
import { rust } from "./rust";

export interface Detection {
  languages: string[];
  checks: CheckCommands;
  /** Proposals for `checks.<name>.affected`. */
  affected: CheckCommands;
  testFramework?: string;
  packageManager?: string;
  bootstrap?: string;
  dev?: string;
  /** The configuration files that all this comes from. */
  files: string[];
}

const ECOSYSTEMS: readonly Ecosystem[] = [javascript, python, go, rust, maven, gradle];
const MANIFESTS = new Set(ECOSYSTEMS.flatMap((ecosystem) => ecosystem.manifests));

const MAX_DEPTH = 3;

interface Part extends Finding {
  ecosystem: Ecosystem;
  folder: Folder;
}

/** Works out the check commands from the project's own files. It runs nothing. */
export function detect(project: Project): Detection {
  const top = project.repository?.top ?? project.root;
  const survey = { root: project.root, top, manifests: MANIFESTS, consulted: new Set<string>() };
  const root = new Folder(project.root, survey);
  const parts = partsOf(root, [], 0);
  const targets = makeTargets(root);
  // Under a root that is a package itself, how to lint and build is the root's to say. Tests are never left out.
  const leading = [...MANIFESTS].some((file) => root.has(file)) ? parts.filter((part) => part.folder === root) : parts;
  const checks = collectChecks((check) => commandFor(check, check === "test" ? parts : leading, targets[check]));
  const tested = parts.filter((part) => part.checks.test);
  const installs = leading.map((part) => inFolder(part, part.bootstrap));
  return {
    languages: unique(parts.map((part) => part.language)),
    checks,
    affected: affectedProposals(root, checks),
    testFramework: unique(tested.map((part) => part.testFramework)).join(", ") || undefined,
    packageManager: parts.find((part) => part.packageManager)?.packageManager,
    bootstrap: unique(installs).join(" && ") || undefined,
    dev: leading.map((part) => inFolder(part, part.dev)).find(Boolean),
    files: [...survey.consulted].filter((file) => !file.startsWith("../")).sort(),
  };
}

/** Does this folder look like a project or package of its own? */
export function hasManifest(folder: string): boolean {
  return [...MANIFESTS, ...MAKEFILES].some((file) => fs.existsSync(path.join(folder, file)));
}

function partsOf(folder: Folder, covered: readonly Ecosystem[], depth: number): Part[] {
  const here = ECOSYSTEMS.filter((ecosystem) => !covered.includes(ecosystem)).flatMap((ecosystem) => {
    const finding = ecosystem.detect(folder);
    return finding ? { ...finding, ecosystem, folder } : [];
  });
  if (depth === MAX_DEPTH) return here;
  const covering = here.map((part) => part.ecosystem).filter((ecosystem) => ecosystem.coversPackages(folder));
  const below = folder.packages.filter((inner) => !ASIDE.test(inner.name));
  return [...here, ...below.flatMap((inner) => partsOf(inner, [...covered, ...covering], depth + 1))];
}

/** A Makefile's target stands in for each tool that it runs, since it may set that tool up. */
function commandFor(check: CheckName, parts: readonly Part[], target: MakeTarget | undefined): string {
  const able = parts.filter((part) => part.checks[check]);
  const left = able.filter(({ ecosystem, folder }) => {
    return !(target && ecosystem.tools.test(target.recipe) && target.recipe.includes(folder.name));
  });
  const usesMake = check === "test" || able.length === 0 || left.length < able.length;
  const commands = left.map((part) => inFolder(part, part.checks[check]));
  return unique([usesMake ? target?.command : undefined, ...commands]).join(" && ");
}

function inFolder({ folder: { name } }: Part, command: string | undefined): string | undefined {
  return command && name ? `(cd ${shellWord(name.replace(/^-/, "./-"))} && ${command})` : command;
}

function unique(items: readonly (string | undefined)[]): string[] {
  return [...new Set(items.filter((item) => item !== undefined))];
}
