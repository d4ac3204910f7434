import * as z from "zod/mini";
import { readJson, recordOf } from "../../system/json";
import type { Folder } from "./folder";

/** npm shrugs at odd values, such as a list of comments among the scripts, so only broken JSON is a fault here. */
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

/** npm is last, since a package-lock.json beside another lock file is most often a stray. */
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
