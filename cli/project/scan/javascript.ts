import path from "node:path";
import { shellWord } from "../../system/text";
import { parseYaml } from "../../system/yaml";
import { type CheckName, collectChecks } from "../capabilities";
import type { Ecosystem } from "./ecosystem";
import type { Folder } from "./folder";
import {
  chooseScript,
  dependsOn,
  fullText,
  type PackageJson,
  type PackageManager,
  packageManager,
  readPackage,
  scriptCommand,
} from "./package-json";

const SOURCE = /\.[cm]?[jt]sx?$/;
const MAY_HOLD_TESTS = /(^|\/)(tests?|__tests__|specs?)\/|(^|[/._-])(test|spec)s?[.-][^/]*$/;
/** What `node --test` finds by itself, in every version from 20 on. */
const NODE_FINDS = /(^|\/)(test\/.*|test|test-[^/]+|[^/]+[._-]test)\.[cm]?js$/;
const MAX_FILES_READ = 500;

const RUNNERS = [
  { name: "vitest", named: /\bvitest\b/, program: "vitest run" },
  { name: "jest", named: /\bjest\b|\breact-scripts test\b/, program: "jest" },
  { name: "mocha", named: /\bmocha\b/, program: "mocha --recursive" },
  { name: "ava", named: /\bava\b/, program: "ava" },
  { name: "node:test", named: /\s--test(\s|$)/ },
  { name: "bun", named: /\bbun test\b/ },
  { name: "playwright", named: /\bplaywright\b/ },
];

export const javascript: Ecosystem = {
  manifests: ["package.json"],
  tools: /\b(npm|npx|pnpm|yarn|bun|node|node_modules)\b/i,
  coversPackages(folder) {
    const manifest = readPackage(folder);
    const script = manifest && chooseScript("test", manifest.scripts);
    if (!manifest || !script) return workspaceCommand("test", folder) !== undefined;
    // Outside a workspace, a script reaches another package by naming it, or by a runner that searches everywhere.
    const text = fullText(script, manifest.scripts);
    return isWorkspace(folder) || /\b(cd|turbo|nx|lerna|jest|vitest)\b|--(prefix|cwd|dir)\b|--test$/m.test(text);
  },
  detect(folder) {
    const manifest = readPackage(folder);
    const manager = manifest && packageManager(folder);
    if (!manifest || !manager) {
      const test = builtInRunner(folder, undefined);
      return test ? { language: "javascript", checks: { test }, testFramework: runnerIn(test) } : undefined;
    }
    const scripts = withoutUnconfiguredLint(folder, manifest);
    const checks = collectChecks(
      (check) =>
        scriptCommand(check, scripts, manager) ??
        workspaceCommand(check, folder) ??
        withoutScript(check, folder, manifest, manager),
    );
    const testScript = chooseScript("test", scripts);
    const dev = ["dev", "start"].find((name) => scripts[name]);
    return {
      language: folder.find("tsconfig.json") ? "typescript" : "javascript",
      checks,
      testFramework: runnerIn(testScript ? fullText(testScript, scripts) : (checks.test ?? "")),
      packageManager: manager.name,
      bootstrap: `${manager.name} install`,
      dev: dev && `${manager.name} run ${dev}`,
    };
  },
};

function runnerIn(text: string): string | undefined {
  return RUNNERS.find(({ named }) => named.test(text))?.name;
}

function isWorkspace(folder: Folder): boolean {
  if (readPackage(folder)?.workspaces) return true;
  const pnpm = folder.config("pnpm-workspace.yaml");
  return pnpm !== "" && parseYaml(pnpm).document.has("packages");
}

/** Runs a script in all packages, but only if each one's script is usable: one placeholder would fail the whole run. */
function workspaceCommand(check: CheckName, folder: Folder): string | undefined {
  if (!isWorkspace(folder)) return undefined;
  const members = folder.packages.map((inner) => readPackage(inner)?.scripts ?? {});
  const having = members.filter((scripts) => check in scripts || chooseScript(check, scripts));
  if (having.length === 0 || having.some((scripts) => chooseScript(check, scripts) !== check)) return undefined;
  return packageManager(folder).everywhere?.(check);
}

/** A tool that the project has installed and set up, though no script runs it. */
/** Next.js's template has this script even with no ESLint settings. It then only asks how to set them up. */
function withoutUnconfiguredLint(folder: Folder, { scripts }: PackageJson): PackageJson["scripts"] {
  const { lint, ...others } = scripts;
  if (lint !== "next lint" || folder.config("package.json")?.includes('"eslintConfig"')) return scripts;
  const endings = ["", ".json", ".js", ".cjs", ".mjs", ".ts", ".yml", ".yaml"];
  return folder.find(...endings.flatMap((ending) => [`.eslintrc${ending}`, `eslint.config${ending}`]))
    ? scripts
    : others;
}

function withoutScript(
  check: CheckName,
  folder: Folder,
  manifest: PackageJson,
  { exec }: PackageManager,
): string | undefined {
  if (check === "typecheck" && dependsOn(manifest, "typescript")) {
    const config = folder.config("tsconfig.json");
    // A file that only points at others checks nothing without --build, which writes.
    return config && !config.includes('"references"') ? `${exec} tsc --noEmit` : undefined;
  }
  if (check === "e2e" && dependsOn(manifest, "@playwright/test") && !manifest.scripts.test?.includes("playwright")) {
    const configured = folder.find(...["ts", "js", "mjs", "cjs"].map((ending) => `playwright.config.${ending}`));
    return configured && `${exec} playwright test`;
  }
  if (check !== "test") return undefined;
  const installed = RUNNERS.find(({ name, program }) => program && dependsOn(manifest, name));
  const others = installed && testCandidates(folder).length > 0 ? `${exec} ${installed.program}` : undefined;
  return builtInRunner(folder, manifest) ?? others;
}

function builtInRunner(folder: Folder, manifest: PackageJson | undefined): string | undefined {
  const sources = testCandidates(folder).map((file) => ({ file, text: folder.text(file) }));
  const using = (module: string): string[] => {
    const imports = new RegExp(`\\b(from|import|require)[ (]{0,2}["']${module}["']`);
    return sources.filter(({ text }) => imports.test(text)).map(({ file }) => file);
  };
  if (using("bun:test").length > 0) return "bun test";
  const files = using("node:test");
  if (files.length === 0) return undefined;
  if (files.every((file) => NODE_FINDS.test(file))) return "node --test";
  const loader = dependsOn(manifest, "tsx") ? " --import tsx" : "";
  // Node 20 takes no globs and Node 22 no folders, so the shell expands these.
  return `node${loader} --test ${[...new Set(files.map(globFor))].join(" ")}`;
}

function testCandidates(folder: Folder): string[] {
  return folder.files.filter((file) => SOURCE.test(file) && MAY_HOLD_TESTS.test(file)).slice(0, MAX_FILES_READ);
}

/** A pattern that also matches future test files of the same kind. */
function globFor(file: string): string {
  const { dir, base, ext } = path.posix.parse(file);
  const marker = /[._-](test|spec)\.\w+$/.exec(base)?.[0];
  const ending = marker ?? (MAY_HOLD_TESTS.test(`${dir}/`) ? ext : undefined);
  return ending ? `${dir && `${shellWord(dir)}/`}*${ending}` : shellWord(file);
}
