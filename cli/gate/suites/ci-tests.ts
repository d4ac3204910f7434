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

/** A job that calls a workflow of another repository. */
export interface CiWorkflow {
  path: string;
  uses: string;
}

export interface CiDifferences {
  /** Test commands whose runner no check starts. A runner's options are not compared. */
  ciTests: CiTest[];
  /** Workflows of other repositories that may run the tests. They are not read. */
  unreadWorkflows: CiWorkflow[];
}

/** Compares the checks with the GitHub workflows. */
export function compareWithCi(root: string, checks: Readonly<Record<string, string>>): CiDifferences {
  const read = readerOf(root);
  const known = new Set(Object.values(checks).flatMap((command) => runnersIn(command, read)));
  const names = unlessSystemError(() => fs.readdirSync(path.join(root, WORKFLOWS))) ?? [];
  const files = names.filter((name) => /\.ya?ml$/.test(name)).map((name) => `${WORKFLOWS}/${name}`);
  const ciTests: CiTest[] = [];
  const called = new Map<string, CiWorkflow>();
  let startsRunner = false;
  for (const file of files.sort()) {
    const { run, uses } = readWorkflow(read(file) ?? "");
    for (const command of run) {
      const runners = runnersIn(command, read);
      startsRunner ||= runners.length > 0;
      if (runners.some((runner) => !known.has(runner))) ciTests.push({ path: file, command });
      for (const runner of runners) known.add(runner);
    }
    for (const each of uses) if (!called.has(each)) called.set(each, { path: file, uses: each });
  }
  // Many such workflows only label issues or publish. All are named only when nothing else can be running the tests.
  const ofTests = [...called.values()].filter(({ uses }) => /test[^/]*\.ya?ml@/i.test(uses));
  return { ciTests, unreadWorkflows: ofTests.length > 0 || startsRunner ? ofTests : [...called.values()] };
}

export function describeCi({ ciTests, unreadWorkflows }: CiDifferences): { message: string; remedy: string }[] {
  const set = "`foreman config checks.test.command '<command>'`";
  const commands = ciTests.map(({ path, command }) => `\`${brief(command, 100)}\` (${path})`);
  const other = {
    message: `CI runs tests with a command that no check uses: ${someOf(commands)}.`,
    remedy: `If the gate should run it too, set it with ${set}.`,
  };
  const unread = {
    message: `CI may run tests in another repository's workflow, which foreman does not read: ${someOf(unreadWorkflows.map(({ uses }) => uses))}.`,
    remedy: `Compare it with the test check yourself. To change the check, run ${set}.`,
  };
  return [...(ciTests.length > 0 ? [other] : []), ...(unreadWorkflows.length > 0 ? [unread] : [])];
}

/** Its `run:` lines, and the workflows of other repositories that it calls. */
function readWorkflow(workflow: string): { run: string[]; uses: string[] } {
  const { document, fault } = parseYaml(workflow);
  if (fault) return { run: [], uses: [] };
  const { isScalar, visit } = loadYaml();
  const [scripts, uses]: [string[], string[]] = [[], []];
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value)) return;
      const text = String(value.value);
      if (key.value === "run") scripts.push(text);
      if (key.value === "uses" && /^[\w.-]+\/[\w.-]+\/\.github\/workflows\/\S+$/.test(text)) uses.push(text);
    },
  });
  const lines = scripts.flatMap((script) => script.replace(/\\\n\s*/g, "").split("\n"));
  return { run: lines.map((line) => line.trim()), uses };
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
