import type { Command } from "commander";
import { logLine } from "./render/backlog";
import { nextStep } from "./render/style";
import { perform, wholeNumber } from "./verb";

export function log(program: Command): void {
  program
    .command("log [id]")
    .description("the latest entries of the progress log, or of one feature")
    .option("-n, --limit <n>", "how many entries to show", wholeNumber, 20)
    .action((feature: string | undefined, { limit }: { limit: number }, verb: Command) =>
      perform(verb, async (session) => (await import("../features/look")).log(session, { limit, feature }), {
        text: ({ entries }) => [
          entries.length === 0 && "No entries.",
          entries.map((entry) => logLine(entry, 300)),
          nextStep("foreman status"),
        ],
      }),
    );
}
