import { type Command, Option } from "commander";
import type { Session } from "../project/session";
import type { InitResult } from "../setup/init";
import { Failure } from "../system/errors";
import { brief, count, someOf } from "../system/text";
import { checkLines } from "./render/backlog";
import { type Lines, nextStep, warningLines } from "./render/style";
import { perform } from "./verb";

/** What `--layout` can set up. Each keeps its goal in a file of its own. */
const LAYOUTS = {
  ocws: {
    name: "An OCWS board",
    about: "For agents with a memory and a time zone too, add a team: foreman init --layout team",
    goalFile: "a project's project.md",
    setUp: async (session: Session) => (await import("../board/set-up")).initBoard(session),
    next: "foreman project new <slug>, and foreman team add <name> --role <role>",
  },
  team: {
    name: "A team",
    about: "Its lead, main, is the agent that talks with you, and lives in that folder.",
    goalFile: "shared-context/THESIS.md",
    setUp: async (session: Session) => (await import("../team/set-up")).initTeam(session),
    next: "put your time zone in USER.md, then foreman team add <name> --role <role>. The role planner, executor or auditor also starts a task board",
  },
};

type Options = { restore?: boolean; mode?: string; layout?: keyof typeof LAYOUTS };

export function init(program: Command): void {
  program
    .command("init [goal...]")
    .description("set foreman up in this folder; safe to run again")
    .option("--restore", "bring back the last good list, keeping a backup of the current one")
    .addOption(
      new Option("-m, --mode <mode>", "`new` starts an empty list, keeping a backup")
        .choices(["merge", "new", "scan"])
        .conflicts("restore"),
    )
    .addOption(
      new Option(
        "--layout <layout>",
        "with no goal: a team of agents, which may also have a task board, or only a board (ocws)",
      )
        .choices(Object.keys(LAYOUTS))
        .conflicts(["restore", "mode"]),
    )
    .action((words: string[], options: Options, verb: Command) => {
      if (options.layout) return initLayout(verb, options.layout, words);
      const request = { goal: words.join(" "), ...options };
      return perform(verb, async (session) => (await import("../setup/init")).init(session, request), { text });
    });
}

function initLayout(verb: Command, layout: keyof typeof LAYOUTS, goal: string[]): Promise<void> {
  const { name, about, goalFile, setUp, next } = LAYOUTS[layout];
  if (goal.length > 0)
    throw new Failure("invalid", `${name} takes no goal here.`, `Leave it out, and write it in ${goalFile}.`);
  return perform<{ root: string; written: string[] }>(verb, setUp, {
    text: ({ root, written }) => [
      `${name} is set up in ${root}.`,
      about,
      written.length > 0 ? `Wrote ${someOf(written, 10)}` : "Nothing needed writing.",
      nextStep(next),
    ],
  });
}

function text(result: InitResult): Lines {
  const { root, goal, features, written, restored, setAside, checks } = result;
  return [
    `Foreman is set up in ${root}${result.newRepository ? ", a new git repository" : ""}, with ${count(features, "feature")}.`,
    goal !== "" && `Goal: ${brief(goal, 200)}`,
    restored.length > 0 && `Restored the last good list: ${someOf(restored)}`,
    setAside && `The list that was there is kept as ${setAside}`,
    written.length > 0 ? `Wrote ${someOf(written, 10)}` : restored.length === 0 && "Nothing needed writing.",
    Object.keys(checks).length > 0
      ? checkLines(checks)
      : "No check command was found. Tests in a language that `foreman scan` knows are found when a feature adds them. For others, run `foreman config checks.test.command '<command>'`.",
    warningLines(result.warnings),
    result.pathLine && ["", "To use `foreman` in your own terminal:", `  ${result.pathLine}`],
    nextStep(
      features > 0
        ? "foreman next"
        : 'plan the features. An agent follows `foreman playbook plan`; a person runs `foreman plan`, or foreman add <id> "<description>" --accept "<criterion>"',
    ),
  ];
}
