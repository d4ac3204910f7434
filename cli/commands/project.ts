import type { Command } from "commander";
import { shellWord } from "../system/text";
import { nextStep } from "./render/style";
import { perform, withSubverbs } from "./verb";

export function project(program: Command): void {
  withSubverbs(program.command("project"))
    .description("start a project, to hold workstreams")
    .command("new <name>")
    .description("make a project's folder, with its AGENTS.md and task board")
    .action((name: string, _options: object, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/streams/project")).newProject(caller, name), {
        text: ({ path, written }) => [
          written.length > 0 ? ["Wrote:", written.map((file) => `  ${file}`)] : `${path} already has all its files.`,
          nextStep(`foreman stream new ${shellWord(name)}/<name> --thread ID --objective "…"`),
        ],
      }),
    );
}
