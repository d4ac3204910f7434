import { type Command, Option } from "commander";
import { count } from "../system/text";
import { mergedLines } from "./plan";
import { nextStep } from "./render/style";
import { perform } from "./verb";

export function analyze(program: Command): void {
  program
    .command("analyze [output]")
    .description("have an AI CLI survey the codebase into docs/ARCHITECTURE.md")
    .option("--claim", "also enter what already exists in the list, as claimed")
    .option("--agent <name>", "ask this agent only")
    .addOption(new Option("-v, --verbose").hideHelp())
    .action((output: string | undefined, options: { claim?: boolean; agent?: string }, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/analyze")).analyze(session, { ...options, output }), {
        text: ({ agent, file, claimed }) => [
          `Wrote the survey by ${agent} into ${file}.`,
          claimed && [`Entered ${count(claimed.added.length, "feature")} as claimed.`, mergedLines(claimed)],
          nextStep(claimed?.added.length ? "foreman done --claimed" : 'foreman plan "<goal>"'),
        ],
      }),
    );
}
