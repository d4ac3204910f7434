import { type Command, Option } from "commander";
import { Failure } from "../system/errors";
import { findRepository } from "../system/git";
import { brief, count } from "../system/text";
import type { RememberOptions } from "../team/remember";
import type { SearchOptions } from "../team/search";
import { section } from "./render/style";
import { perform, wholeNumber } from "./verb";

const VISIBILITY = {
  agent: "It is loaded today and tomorrow, in groups too. Add --keep for what must last.",
  private: "It is private: only --direct shows it.",
  team: "Every agent loads it.",
};

type Options = RememberOptions & SearchOptions & { search?: boolean };

export function remember(program: Command): void {
  const places = ["keep", "lesson", "about"];
  program
    .command("remember [text...]")
    .description("write something down for a later day, or look it up")
    .option("--keep", "in the agent's private MEMORY.md, not in today's log")
    .option("--lesson", "in MEMORY.md, under its hard lessons")
    .option("--about <subject>", "in a private folder for that person or project")
    .addOption(new Option("--team", "in FEEDBACK-LOG.md, for every agent").conflicts(places))
    .addOption(new Option("--search", "look the words up in logs and memory").conflicts([...places, "team"]))
    .option("--direct", "with --search: only the user is listening, so search private memory too")
    .option("-n, --limit <count>", "with --search: how many to show (10)", wholeNumber)
    .action((words: string[], options: Options, verb: Command) =>
      (options.search ? lookUp : writeDown)(verb, words.join(" "), options),
    );
}

function writeDown(verb: Command, text: string, options: Options): Promise<void> {
  if (options.direct || options.limit) {
    const remedy = "Leave it out. To keep something private, give --keep.";
    throw new Failure("invalid", `${options.direct ? "--direct" : "--limit"} goes with --search.`, remedy);
  }
  return perform(verb, async (session) => (await import("../team/remember")).remember(session, text, options), {
    text: ({ file, reach, stored }, { cwd }) => [
      `${stored ? "Remembered" : "That is already"} in ${file}. ${VISIBILITY[reach]}`,
      reach === "team" &&
        stored &&
        findRepository(cwd) &&
        "`done` never commits that file. Commit it yourself, to share it.",
    ],
  });
}

function lookUp(verb: Command, words: string, options: SearchOptions): Promise<void> {
  return perform(verb, async (session) => (await import("../team/search")).search(session, words, options), {
    text: ({ matches, total, direct }) => [
      total === 0 && "Nothing matches.",
      section(
        `${total > matches.length ? `The best ${matches.length} of ` : ""}${count(total, "match", "matches")}`,
        matches.map(({ file, line, text }) => `${file}:${line}: ${brief(text, 300)}`),
        matches.length,
      ),
      !direct && ["", "Private memory was not searched. When you are alone with the user, add --direct."],
    ],
  });
}
