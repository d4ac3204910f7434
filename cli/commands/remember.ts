import { type Command, Option } from "commander";
import type { RememberOptions } from "../operations/team/remember";
import { perform } from "./verb";

const REACH = {
  agent: "It is loaded today and tomorrow, in groups too. Add --keep for what must last.",
  private: "It is private: only --direct shows it.",
  team: "Every agent loads it.",
};

export function remember(program: Command): void {
  program
    .command("remember [text...]")
    .description("write something down for later sessions, or look it up")
    .option("--keep", "in the agent's private MEMORY.md, not in today's log")
    .option("--lesson", "in MEMORY.md, under its hard lessons")
    .option("--about <subject>", "in a private folder for that person or project")
    .addOption(new Option("--team", "in FEEDBACK-LOG.md, for every agent").conflicts(["keep", "lesson", "about"]))
    .action((words: string[], options: RememberOptions, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/team/remember")).remember(caller, words.join(" "), options), {
        text: ({ file, reach, stored }) => [`${stored ? "Remembered" : "That is already"} in ${file}. ${REACH[reach]}`],
      }),
    );
}
