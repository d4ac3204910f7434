import type { Command } from "commander";
import { perform, wholeNumber } from "./verb";

export function context(program: Command): void {
  program
    .command("context")
    .description("what a fresh conversation needs to know")
    .option("--budget <characters>", "the most to print (default: 9000)", wholeNumber)
    .action((options: { budget?: number }, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/context/context")).context(caller, options), {
        text: ({ text }) => [text],
      }),
    );
}
