import type { Command } from "commander";
import type { EditOptions } from "../features/edit-list";
import { editedLines, withFeatureOptions, withStreamId } from "./add";
import { perform, wholeNumber } from "./verb";

export function edit(program: Command): void {
  withFeatureOptions(program.command("edit <id>"))
    .summary("change a feature")
    .description("change a feature; criteria, dependencies and tags are added to those it has")
    .option("--description <text>", "a new description")
    .option("--replace", "the criteria or dependencies given take the place of the present ones")
    .option("--drop <n...>", "remove criteria, by number", (text, earlier: number[] = []) => [
      ...earlier,
      wholeNumber(text),
    ])
    .option("--drop-depends <id...>", "remove dependencies")
    .option("--drop-tag <tag...>", "remove tags")
    .action((id: string, options: EditOptions, verb: Command) =>
      perform(
        verb,
        async (session) =>
          (await import("../features/edit-list")).edit(session, { ...(await withStreamId(session, options)), id }),
        {
          text: (edited, session) => editedLines("Changed", edited, session),
        },
      ),
    );
}
