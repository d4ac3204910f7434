import type { Command } from "commander";
import type { ContextOptions } from "../overview/context";
import { nextStep } from "./render/style";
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

export function playbook(program: Command): void {
  program
    .command("playbook [name]")
    .summary("print an agent's instructions for a job or a role")
    .description("print an agent's instructions for a job or a role, or list them")
    .action(async (name: string | undefined, _options: object, verb: Command) => {
      const operation = await import("../setup/playbook");
      if (name !== undefined)
        return perform(verb, (session) => operation.playbookFor(session, name), { text: ({ text }) => [text] });
      return perform(verb, () => ({ playbooks: operation.playbooks() }), {
        text: ({ playbooks }) => [
          playbooks.map((each) => `${each.name.padEnd(12)} ${each.description}`),
          nextStep("foreman playbook <name>"),
        ],
      });
    });
}
