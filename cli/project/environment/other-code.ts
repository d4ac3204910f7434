import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { unlessMissing, unlessSystemError } from "../../system/errors";
import { ancestors, findRepository, gitList, type Repository } from "../../system/git";
import { tryParseJson } from "../../system/json";
import { shellWord } from "../../system/text";
import { findVenv, isInstallable, pointsToOtherTree } from ".";
import { isLinkedWorktree, isVenv, pointersToOtherTrees, realPathIfExists, relocator, upToTop } from "./trees";

const PYTHON = process.platform === "win32" ? "python" : "python3";
const PRINT_SITES = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";
const DEPENDENCY_KINDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

interface OtherCode {
  reason: string;
  remedy: string;
}

/** Why a command in this folder would test another tree's code, in the cases that `environmentFor` cannot fix. */
export function whyOtherCodeLoads(folder: string, command: string): OtherCode | undefined {
  const repository = findRepository(folder);
  if (!repository) return undefined;
  const named = namedVenv(folder, command, repository);
  if (named || !isLinkedWorktree(repository)) return named;
  return workspaceLink(folder, repository) ?? installOutsideVenv(folder, repository);
}

function namedVenv(folder: string, command: string, repository: Repository): OtherCode | undefined {
  const venv = [...command.matchAll(/(?:["']([^"']+)|([^\s"'=;&|(]+))\/(?:bin|Scripts)\//g)]
    .map(([, quoted, bare = ""]) => path.resolve(folder, quoted ?? bare))
    .find((each) => isVenv(each) && pointsToOtherTree(each, repository));
  if (!venv) return undefined;
  return {
    reason: `it names ${venv}, whose editable install is another working tree's code`,
    remedy: "Name the program without its folder, as in `python -m pytest`: foreman puts the right venv on PATH.",
  };
}

function installOutsideVenv(folder: string, repository: Repository): OtherCode | undefined {
  if (!isInstallable(folder) || findVenv(folder, repository)) return undefined;
  const { stdout } = spawnSync(PYTHON, ["-c", PRINT_SITES], { cwd: folder, encoding: "utf8", timeout: 10_000 });
  const site = stdout
    ?.split(/\r?\n/)
    .find((each) => each && pointersToOtherTrees(each, relocator(repository)).length > 0);
  if (!site) return undefined;
  return {
    reason: `the editable install in ${site} is another working tree's code`,
    remedy: "Give the project a venv: `python3 -m venv .venv`, then install the project into it.",
  };
}

function workspaceLink(folder: string, repository: Repository): OtherCode | undefined {
  const { top } = repository;
  if (!upToTop(folder, top).some(linksOwnPackages)) return undefined;
  const packages = gitList(top, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    .filter((file) => /(^|\/)package\.json$/.test(file) && !file.includes("node_modules/"))
    .map((file) => readPackage(path.join(top, file)));
  const names = new Set(packages.flatMap(({ name }) => name ?? []));
  const relocate = relocator(repository);
  // npm links every package at the root, declared or not; pnpm links each where it is declared.
  for (const { home, needs } of [{ home: folder, needs: [...names] }, ...packages]) {
    for (const name of needs.filter((each) => names.has(each))) {
      const modules = ancestors(home)
        .map((each) => path.join(each, "node_modules"))
        .find((each) => fs.existsSync(path.join(each, name)));
      if (!modules || !relocate(path.join(modules, name))) continue;
      const unlink = fs.lstatSync(modules).isSymbolicLink() ? `Remove the link ${shellWord(modules)}. ` : "";
      return {
        reason: `${name} resolves to ${realPathIfExists(path.join(modules, name))}, which is another working tree's code`,
        remedy: `${unlink}Install this worktree's own packages (\`ai/init.sh bootstrap\` may).`,
      };
    }
  }
  return undefined;
}

function linksOwnPackages(folder: string): boolean {
  return (
    fs.existsSync(path.join(folder, "pnpm-workspace.yaml")) ||
    /"workspaces"|"(file|link):/.test(textOf(path.join(folder, "package.json")))
  );
}

/** A test fixture may be broken on purpose. Such a file counts as empty, since no package manager has linked it. */
function readPackage(file: string): { home: string; name?: string; needs: string[] } {
  const manifest = Object(unlessSystemError(() => tryParseJson(textOf(file).trim())));
  const name = typeof manifest.name === "string" && manifest.name ? manifest.name : undefined;
  return {
    home: path.dirname(file),
    name,
    needs: DEPENDENCY_KINDS.flatMap((kind) => Object.keys(manifest[kind] ?? {})),
  };
}

function textOf(file: string): string {
  return unlessMissing(() => fs.readFileSync(file, "utf8")) ?? "";
}
