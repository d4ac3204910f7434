import type { Command } from "commander";
import { Failure } from "../system/errors";
import { shellWord } from "../system/text";
import { nextStep } from "./render/style";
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
        text: ({ feature: { id, assignee, attempt } }) => [
          `Assigned ${id} to ${assignee}, as attempt ${attempt}.`,
          nextStep(`the executor runs foreman next --as ${shellWord(assignee ?? "")}`),
        ],
      });
    });
}
