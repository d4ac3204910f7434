import type { Command } from "commander";
import { nextStep } from "./render/style";
import { perform } from "./verb";

export function playbook(program: Command): void {
  program
    .command("playbook [name]")
    .summary("print an agent's instructions for a job or a role")
    .description("print an agent's instructions for a job or a role, or list them")
    .action(async (name: string | undefined, _options: object, verb: Command) => {
      const operation = await import("../setup/playbook");
      if (name !== undefined) return perform(verb, () => operation.playbook(name), { text: ({ text }) => [text] });
      return perform(verb, () => ({ playbooks: operation.playbooks() }), {
        text: ({ playbooks }) => [
          playbooks.map((each) => `${each.name.padEnd(12)} ${each.description}`),
          nextStep("foreman playbook <name>"),
        ],
      });
    });
}
