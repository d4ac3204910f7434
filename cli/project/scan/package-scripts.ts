import { isSingleCommand, splitCommands } from "../../system/shell";
import type { CheckName } from "../capabilities";
import { isOneShot, withoutModes } from "./one-shot";
import type { PackageManager } from "./package-json";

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
    .map((script) => withoutModes(check, scripts[script]?.trim() ?? ""))
    .filter((body) => isSingleCommand(body) && /^[\w-]+( [^$`]*)?$/.test(body))
    .find((body) => isOneShot(check, body) && !RUNS_SCRIPTS.test(body));
  return direct && (/^(node|npx|bun|sh|bash)\b/.test(direct) ? direct : `${manager.exec} ${direct}`);
}

export function chooseScript(check: CheckName, scripts: Scripts): string | undefined {
  const usable = realScripts(check, scripts).filter((name) => isOneShot(check, fullText(name, scripts)));
  // test:unit may be only a part of the suite, so it never displaces another script.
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
