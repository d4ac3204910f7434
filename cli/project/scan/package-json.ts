import * as z from "zod/mini";
import { readJson, recordOf } from "../../system/json";
import { isSingleCommand, splitCommands } from "../../system/shell";
import type { CheckName } from "../capabilities";
import type { Folder } from "./folder";
import { isOneShot, withoutWatchOrFixFlags } from "./one-shot";

/** npm ignores odd values, such as a list of comments among the scripts, so only broken JSON is an error here. */
const names = z.catch(recordOf(z.catch(z.string(), "")), {});
const packageSchema = z.object({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  packageManager: z.catch(z.string(), ""),
  workspaces: z.optional(z.unknown()),
});
export type PackageJson = z.infer<typeof packageSchema>;

export interface PackageManager {
  name: string;
  lockFiles: readonly string[];
  /** Runs an installed package's program, and never downloads one. */
  exec: string;
  /** Runs a script in each package of a workspace that has it. */
  everywhere?: (script: string) => string;
}

const NPM: PackageManager = {
  name: "npm",
  lockFiles: ["package-lock.json", "npm-shrinkwrap.json"],
  exec: "npx --no-install",
  everywhere: (script) => `npm run ${script} --workspaces --if-present`,
};

/** npm is last, since a package-lock.json beside another lock file is usually left over by mistake. */
const MANAGERS: readonly PackageManager[] = [
  {
    name: "pnpm",
    lockFiles: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
    exec: "pnpm exec",
    everywhere: (script) => `pnpm -r run ${script}`,
  },
  { name: "yarn", lockFiles: ["yarn.lock"], exec: "yarn run" },
  { name: "bun", lockFiles: ["bun.lock", "bun.lockb"], exec: "bun run" },
  NPM,
];

export function readPackage(folder: Folder): PackageJson | undefined {
  if (!folder.find("package.json")) return undefined;
  return folder.read("package.json", (file, name) => readJson(file, packageSchema, name));
}

export function packageManager(folder: Folder): PackageManager {
  for (const above of folder.upwards()) {
    const declared = readPackage(above)?.packageManager.split("@")[0];
    const manager =
      MANAGERS.find(({ name }) => name === declared) ?? MANAGERS.find(({ lockFiles }) => above.find(...lockFiles));
    if (manager) return manager;
  }
  return NPM;
}

export function dependsOn(manifest: PackageJson | undefined, name: string): boolean {
  return manifest !== undefined && (name in manifest.dependencies || name in manifest.devDependencies);
}

type Scripts = Readonly<Record<string, string>>;

/** Best first. */
const NAMES: Record<CheckName, readonly string[]> = {
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "types:check", "test:types", "tsc"],
  lint: ["lint", "lint:check", "lint:ci", "check:lint", "eslint"],
  build: ["build", "build:ci", "build:prod"],
  test: ["test", "test:run", "test:ci", "test:once", "test:unit", "tests"],
  e2e: ["test:e2e", "e2e", "e2e:ci", "test:e2e:ci", "e2e:run", "cy:run", "cypress:run"],
};

/** The command for the script that does a check, if there is one. */
export function scriptCommand(check: CheckName, scripts: Scripts, manager: PackageManager): string | undefined {
  const name = chooseScript(check, scripts);
  // `bun test` is Bun's own runner, not the script.
  if (name) return name === "test" && manager.name !== "bun" ? `${manager.name} test` : `${manager.name} run ${name}`;
  // Every script watches or fixes. One that is a single command can be run without those flags.
  const direct = realScripts(check, scripts)
    .map((script) => withoutWatchOrFixFlags(check, scripts[script]?.trim() ?? ""))
    .filter((body) => isSingleCommand(body) && /^[\w-]+( [^$`]*)?$/.test(body))
    .find((body) => isOneShot(check, body) && !RUNS_SCRIPTS.test(body));
  return direct && (/^(node|npx|bun|sh|bash)\b/.test(direct) ? direct : `${manager.exec} ${direct}`);
}

export function chooseScript(check: CheckName, scripts: Scripts): string | undefined {
  const usable = realScripts(check, scripts).filter((name) => isOneShot(check, fullText(name, scripts)));
  // test:unit may be only a part of the suite, so it is used only where no other script fits.
  return usable.find((name) => name !== "test:unit" && !watchesOutsideCi(fullText(name, scripts))) ?? usable[0];
}

const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun run|run-[sp]|npm-run-all)\b/;

/** A script's text, and that of each script that it calls. */
export function fullText(name: string, scripts: Scripts): string {
  const reached = new Set([name]);
  for (const next of reached) {
    for (const [, called = ""] of scripts[next]?.matchAll(/\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:.-]+)/g) ?? []) {
      if (Object.hasOwn(scripts, called)) reached.add(called);
    }
  }
  return [...reached].map((script) => scripts[script]).join("\n");
}

function realScripts(check: CheckName, scripts: Scripts): string[] {
  return NAMES[check].filter((name) => !isPlaceholder(scripts[name] ?? ""));
}

/** A script that only prints and exits, such as the one that `npm init` writes. */
function isPlaceholder(body: string): boolean {
  return splitCommands(body).every(({ words }) => /^(echo|exit|true|false|:)$/.test(words[0] ?? ""));
}

/** The gate sets CI, under which these run once. A script that always does is still the better choice. */
function watchesOutsideCi(text: string): boolean {
  return (
    /\bvitest\b|\breact-scripts test\b/.test(text) && !/\bvitest run\b|--run\b|--watch(All)?=false|\bCI=/.test(text)
  );
}
