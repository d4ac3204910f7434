import type { Command } from "commander";
import { shellWord } from "../system/text";
import { command, nextStep, warnings } from "./render/style";
import { perform } from "./verb";

export function submit(program: Command): void {
  program
    .command("submit [task]")
    .description("hand in your task on an OCWS board, for its audit")
    .requiredOption("-n, --notes <summary>", "what you made")
    .action((task: string | undefined, { notes }: { notes: string }, verb: Command) =>
      perform(verb, async (session) => (await import("../board/actions")).submitTask(session, task, notes), {
        text: ({ feature: { id, tier }, warnings: cautions }, session) => [
          `${id} is handed in, and waits for the ${tier === "light" ? "planner: foreman done" : "auditor: foreman check"} ${shellWord(id)}`,
          warnings(cautions),
          nextStep(command(session, "next")),
        ],
      }),
    );
}
