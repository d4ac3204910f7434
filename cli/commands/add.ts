import { type Command, Option } from "commander";
import type { Edited, FeatureFields } from "../operations/edit-list";
import type { Caller } from "../operations/workspace";
import { TIERS } from "../project/tiers";
import { count } from "../system/text";
import { brief, command, type Lines, nextStep, warnings } from "./render/style";
import { perform, wholeNumber } from "./verb";

export function withFeatureOptions(verb: Command): Command {
  return verb
    .option("--accept <text...>", "a criterion, for the reviewer to confirm")
    .option("--run <command...>", "a criterion that foreman runs: exit 0 meets it")
    .option("--depends <id...>", "features that must pass first")
    .option("--priority <n>", "lower goes first; a new feature goes last", wholeNumber)
    .addOption(new Option("--tier <tier>", "how closely it is judged").choices(TIERS))
    .option("--module <name>", "the commit's scope; by default, the id up to its first dot")
    .option("--tag <tag...>", "tags of your own");
}

export function add(program: Command): void {
  withFeatureOptions(program.command("add <id> <description>"))
    .description("add a feature")
    .action((id: string, description: string, options: FeatureFields, verb: Command) =>
      perform(
        verb,
        async (caller) => (await import("../operations/edit-list")).add(caller, { ...options, id, description }),
        {
          text: (added, caller) => editedLines("Added", added, caller),
        },
      ),
    );
}

export function editedLines(what: string, { feature, warnings: cautions }: Edited, caller: Caller): Lines {
  return [
    `${what} ${brief(feature.id)}: ${count(feature.acceptance.length, "criterion", "criteria")}, priority ${feature.priority}.`,
    warnings(cautions),
    nextStep(command(caller, "next")),
  ];
}
