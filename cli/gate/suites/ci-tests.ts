import fs from "node:fs";
import path from "node:path";
import { STACKS } from "../../project/scan/stacks";
import { unlessSystemError } from "../../system/errors";
import { brief, someOf } from "../../system/text";
import { loadYaml, parseYaml } from "../../system/yaml";
import { type Read, stepsOf } from "../guard/commands/steps";
import { readerOf } from "./unrun";

const WORKFLOWS = ".github/workflows";
/** Lines that may name a runner and run no test. */
const NO_TESTS =
  /^(echo|printf|cd|cp|mv|rm|mkdir|cat|git|sudo|curl|chmod|export|which)\b|^(?!mvn).*\b(install|add|require|update)\b|--version|^(npm|pnpm|yarn|bun|turbo|nx|lerna)\b(?!.*\btest)|\brake (?!.*\b(test|spec))\w/;

/** A line of a CI workflow that starts a test runner. */
export interface CiTest {
  path: string;
  command: string;
}

/** The test commands of the GitHub workflows whose runner no check starts. A runner's options are not compared. */
export function otherCiTests(root: string, checks: Readonly<Record<string, string>>): CiTest[] {
  const read = readerOf(root);
  const known = new Set(Object.values(checks).flatMap((command) => runnersIn(command, read)));
  const names = unlessSystemError(() => fs.readdirSync(path.join(root, WORKFLOWS))) ?? [];
  const files = names.filter((name) => /\.ya?ml$/.test(name)).map((name) => `${WORKFLOWS}/${name}`);
  return files.sort().flatMap((file) =>
    runLines(read(file) ?? "").flatMap((command) => {
      const others = runnersIn(command, read).filter((runner) => !known.has(runner));
      for (const runner of others) known.add(runner);
      return others.length > 0 ? { path: file, command } : [];
    }),
  );
}

export function describeCiTests(tests: readonly CiTest[]): string {
  const commands = tests.map(({ path, command }) => `\`${brief(command, 100)}\` (${path})`);
  return `CI runs tests with a command that no check uses: ${someOf(commands)}.`;
}

export const CI_REMEDY = "If the gate should run it too, set it with `foreman config checks.test.command '<command>'`.";

function runLines(workflow: string): string[] {
  const { document, fault } = parseYaml(workflow);
  if (fault) return [];
  const { isScalar, visit } = loadYaml();
  const scripts: string[] = [];
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "run" && isScalar(value)) scripts.push(String(value.value));
    },
  });
  return scripts.flatMap((script) => script.replace(/\\\n\s*/g, "").split("\n")).map((line) => line.trim());
}

/** Each runner by its program and subcommand, such as "mvn verify". */
function runnersIn(command: string, read: Read): string[] {
  return stepsOf(command, ".", read).flatMap(({ words: [program = "", ...args] }) => {
    const line = [path.posix.basename(program), ...args].join(" ").slice(0, 500);
    if (NO_TESTS.test(line)) return [];
    const named = STACKS.map(({ runners }) => runners.exec(line)?.[0]).find(Boolean);
    const words = named?.trim().split(/[ :]/) ?? [];
    return named ? `${words[0]?.replace(/^(mvn|gradle)w$/, "$1")} ${words.at(-1)}` : [];
  });
}
