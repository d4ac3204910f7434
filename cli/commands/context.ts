import type { Command } from "commander";
import type { ContextOptions } from "../overview/context";
import { perform, wholeNumber } from "./verb";

export function context(program: Command): void {
  program
    .command("context")
    .description("what a fresh conversation needs to know")
    .option("--thread <id>", "load the workstream that is bound to this thread")
    .option("--deep", "also load its new notes, deeper files and output")
    .option("--direct", "only the user is listening: also load the private memory of the member in --as")
    .option("--budget <characters>", "the most to print (default: 9000, or 30000 with --deep)", wholeNumber)
    .action((options: ContextOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../overview/context")).context(session, options), {
        text: ({ text }) => [text],
      }),
    );
}
