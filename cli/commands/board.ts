import type { Command } from "commander";
import { ownNameOf } from "../project/layouts/ocws";
import { Failure } from "../system/errors";
import { shellWord } from "../system/text";
import { command, nextStep, warningLines } from "./render/style";
import { perform } from "./verb";

export function assign(program: Command): void {
  program
    .command("assign <task> [robot]")
    .description("give a task on an OCWS board to an executor")
    .option("--auto", "choose the least busy executor")
    .action((task: string, robot: string | undefined, { auto = false }: { auto?: boolean }, verb: Command) => {
      if (auto === (robot !== undefined))
        throw new Failure("invalid", "Give either a robot or --auto.", "See `foreman assign --help`.");
      return perform(verb, async (session) => (await import("../board/actions")).assignTask(session, task, robot), {
        text: ({ feature: { id, assignee, attempt } }, { cwd }) => {
          const name = ownNameOf(cwd, assignee ?? "");
          return [
            `Assigned ${id} to ${name}, as attempt ${attempt}.`,
            nextStep(`the executor runs foreman next --as ${shellWord(name)}`),
          ];
        },
      });
    });
}

export function submit(program: Command): void {
  program
    .command("submit [task]")
    .description("submit your task on an OCWS board, for its audit")
    .requiredOption("-n, --notes <summary>", "what you made")
    .action((task: string | undefined, { notes }: { notes: string }, verb: Command) =>
      perform(verb, async (session) => (await import("../board/actions")).submitTask(session, task, notes), {
        text: ({ feature: { id, tier }, warnings }, session) => [
          `${id} is submitted, and waits for the ${tier === "light" ? "planner: foreman done" : "auditor: foreman check"} ${shellWord(id)}`,
          warningLines(warnings),
          nextStep(command(session, "next")),
        ],
      }),
    );
}
