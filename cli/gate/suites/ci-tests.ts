import fs from "node:fs";
import path from "node:path";
import { STACKS } from "../../project/scan/stacks";
import { unlessSystemError } from "../../system/errors";
import { findRepository } from "../../system/git";
import { pathFrom } from "../../system/paths";
import { brief, someOf } from "../../system/text";
import { type Read, type Step, stepsOf } from "../guard/commands/steps";
import { readerOf } from "./unrun";
import { readWorkflow } from "./workflow";

const WORKFLOWS = ".github/workflows";
/** Lines that may name a runner and run no test. */
const NO_TESTS =
  /^(echo|printf|cd|cp|mv|rm|mkdir|cat|git|sudo|curl|chmod|export|which)\b|^(?!mvn).*\b(install|add|require|update)\b|--version|^(npm|pnpm|yarn|bun|turbo|nx|lerna)\b(?!.*\btest)|\brake (?!.*\b(test|spec))\w/;
const TAKES_PATH = /^(-[Cfpw]|-pl|--(prefix|cwd|dir|directory|project|filter|workspace)|pytest|rspec|test)$/;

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

/** Compares the checks with the project's own steps in the GitHub workflows, which are at the repository's top. */
export function compareWithCi(root: string, checks: Readonly<Record<string, string>>): CiDifferences {
  const top = findRepository(root)?.top ?? root;
  const [project, read] = [pathFrom(top, root), readerOf(top)];
  const known = new Set(Object.values(checks).flatMap((command) => runnersIn(stepsOf(command, project || ".", read))));
  const names = unlessSystemError(() => fs.readdirSync(path.join(top, WORKFLOWS))) ?? [];
  const files = names.filter((name) => /\.ya?ml$/.test(name)).map((name) => `${WORKFLOWS}/${name}`);
  const ciTests: CiTest[] = [];
  const called = new Map<string, CiWorkflow>();
  let startsRunner = false;
  for (const file of files.sort()) {
    const { run, uses } = readWorkflow(read(file) ?? "");
    const shown = pathFrom(root, path.join(top, file));
    for (const { command, folder } of run) {
      const runners = runnersIn(stepsOf(command, folder, read).filter((step) => isOfProject(step, project, read)));
      startsRunner ||= runners.length > 0;
      if (runners.some((runner) => !known.has(runner))) ciTests.push({ path: shown, command });
      for (const runner of runners) known.add(runner);
    }
    for (const { workflow, inputs } of uses) {
      const isOurs = project === "" || inputs.some((folder) => isOfProject({ folder, words: [] }, project, read));
      if (isOurs && !called.has(workflow)) called.set(workflow, { path: shown, uses: workflow });
    }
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

/** Whether a step runs in the project or names a path in it, and not in a project inside it. Paths start at the top. */
function isOfProject({ folder, words }: Pick<Step, "folder" | "words">, project: string, read: Read): boolean {
  const isWithin = (place: string): boolean => project === "" || `${place}/`.startsWith(`${project}/`);
  const isInInnerProject = (place: string): boolean =>
    place
      .split("/")
      .filter(Boolean)
      .map((_, at, parts) => parts.slice(0, at + 1).join("/"))
      .some(
        (each) => each !== "." && each.length > project.length && read(`${each}/ai/feature_list.json`) !== undefined,
      );
  // A word such as the `test` of `npm test` is a path only after an option that takes one.
  const paths = words.filter((word, at) => /[/=]/.test(word) || TAKES_PATH.test(words[at - 1] ?? ""));
  const named = paths.map((word) => path.posix.join(folder, word.replace(/^-.*?=/, "")));
  return [folder, ...(isWithin(folder) ? [] : named)].some((place) => isWithin(place) && !isInInnerProject(place));
}

/** Each runner by its program and subcommand, such as "mvn verify". */
function runnersIn(steps: readonly Step[]): string[] {
  return steps.flatMap(({ words: [program = "", ...args] }) => {
    const line = [path.posix.basename(program), ...args].join(" ").slice(0, 500);
    if (NO_TESTS.test(line)) return [];
    const named = STACKS.map(({ runners }) => runners.exec(line)?.[0]).find(Boolean);
    const words = named?.trim().split(/[ :]/) ?? [];
    return named ? `${words[0]?.replace(/^(mvn|gradle)w$/, "$1")} ${words.at(-1)}` : [];
  });
}
