import { type Command, Option } from "commander";
import type { InitResult } from "../setup/init";
import { Failure } from "../system/errors";
import { brief, count, someOf } from "../system/text";
import { checkLines } from "./render/backlog";
import { type Lines, nextStep, warnings } from "./render/style";
import { perform } from "./verb";

export function init(program: Command): void {
  program
    .command("init [goal...]")
    .description("set foreman up in this folder; safe to run again")
    .option("--restore", "bring back the last good list, keeping a backup of the present one")
    .addOption(
      new Option("-m, --mode <mode>", "`new` starts an empty list, keeping a backup")
        .choices(["merge", "new", "scan"])
        .conflicts("restore"),
    )
    .addOption(
      new Option("--layout <layout>", "a board of robots with roles, or a team of agents, in place of ai/")
        .choices(["ocws", "team"])
        .conflicts(["restore", "mode"]),
    )
    .action((words: string[], options: { restore?: boolean; mode?: string; layout?: string }, verb: Command) =>
      options.layout
        ? (options.layout === "team" ? initTeam : initBoard)(verb, words)
        : perform(
            verb,
            async (session) => (await import("../setup/init")).init(session, { goal: words.join(" "), ...options }),
            { text },
          ),
    );
}

function initBoard(verb: Command, goal: string[]): Promise<void> {
  if (goal.length > 0)
    throw new Failure(
      "invalid",
      "A board has no goal of its own.",
      "Leave it out, and write it in a project's project.md.",
    );
  return perform(verb, async (session) => (await import("../board/set-up")).initBoard(session), {
    text: ({ root, written }) => [
      `An OCWS board is set up in ${root}.`,
      written.length > 0 ? `Wrote ${someOf(written, 10)}` : "Nothing needed writing.",
      nextStep("foreman project new <slug>, and foreman team add robot-<name> --role <role>"),
    ],
  });
}

function initTeam(verb: Command, goal: string[]): Promise<void> {
  if (goal.length > 0)
    throw new Failure(
      "invalid",
      "A team's goal is not set here.",
      "Leave it out, and write it in shared-context/THESIS.md.",
    );
  return perform(verb, async (session) => (await import("../team/set-up")).initTeam(session), {
    text: ({ root, written }) => [
      `A team is set up in ${root}.`,
      written.length > 0 ? `Wrote ${someOf(written, 10)}` : "Nothing needed writing.",
      nextStep("fill in USER.md, then foreman team add <name> --role <role>"),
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
      : "No check command was found. Tests in a language that `foreman scan` knows are found when a feature adds them. For others, set testCommand in ai/capabilities.json.",
    warnings(result.warnings),
    result.pathLine && ["", "To use `foreman` in your own terminal:", `  ${result.pathLine}`],
    nextStep(
      features > 0 ? "foreman next" : 'foreman plan, or foreman add <id> "<description>" --accept "<criterion>"',
    ),
  ];
}
