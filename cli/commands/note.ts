import type { Command } from "commander";
import { brief } from "../system/text";
import { command, nextStep } from "./render/style";
import { perform } from "./verb";

export function note(program: Command): void {
  program
    .command("note <text...>")
    .description("leave a note on your feature, for whoever picks it up next")
    .option("--feature <id>", "another feature than the one you hold")
    .action((words: string[], { feature }: { feature?: string }, verb: Command) =>
      perform(
        verb,
        async (session) => (await import("../features/move")).note(session, { text: words.join(" "), id: feature }),
        {
          text: (noted, session) => [
            noted.feature === null
              ? "Noted in the log. You hold no claim, so it belongs to no feature."
              : `Noted on ${brief(noted.feature)}.`,
            nextStep(
              noted.feature === null
                ? command(session, "next")
                : `go on, then ${command(session, "done", noted.feature)}`,
            ),
          ],
        },
      ),
    );
}
