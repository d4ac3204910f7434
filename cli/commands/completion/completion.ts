import { Argument, type Command, Option } from "commander";
import { print } from "../output";
import { perform } from "../verb";
import { SCRIPTS } from "./scripts";

export function completion(program: Command): void {
  program
    .command("completion")
    .addArgument(new Argument("<shell>", "the shell to print it for").choices(Object.keys(SCRIPTS)))
    .description("print a script that makes Tab complete verbs, flags and ids")
    .addOption(new Option("--line <text>").hideHelp())
    .action(async (shell: string, { line }: { line?: string }, verb: Command) => {
      const script = SCRIPTS[shell];
      if (line === undefined) return perform(verb, () => ({ shell, script }), { text: () => [script] });
      const offers = (await import("./offers")).offersFor(program, line);
      print("stdout", offers.map(({ name, about }) => `${name}\t${about}\n`).join(""));
    });
}
