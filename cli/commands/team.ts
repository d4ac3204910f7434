import type { Command } from "commander";
import { nextStep } from "./render/style";
import { perform, withSubverbs } from "./verb";

export function team(program: Command): void {
  withSubverbs(program.command("team"))
    .description("add the agents who work here")
    .command("add <name>")
    .description("add a robot to an OCWS board")
    .option("--role <role>", "sponsor, planner, executor, supervisor, auditor or gatekeeper")
    .action((given: string, { role }: { role?: string }, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/ocws/set-up")).addRobot(caller, given, role), {
        text: ({ name, roles, path }) => [
          `${name} is the ${roles.join(" and ")}, with its inbox in ${path}/.`,
          nextStep(`foreman next --as ${name}`),
        ],
      }),
    );
}
