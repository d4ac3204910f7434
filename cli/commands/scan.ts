import type { Command } from "commander";
import { checkLines } from "./render/backlog";
import { nextStep } from "./render/style";
import { perform } from "./verb";

export function scan(program: Command): void {
  program
    .command("scan")
    .description("find the check commands from the project's own files")
    .option("-f, --force", "drop hand edits of ai/capabilities.json")
    .action((options: { force?: boolean }, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/scan")).scan(caller, options), {
        text: ({ checks, changed, kept, detection }) => [
          `${detection.languages.join(", ") || "No known language"}: ${changed.length > 0 ? `updated ${changed.join(", ")}` : "nothing new"}.`,
          kept.length > 0 && `Kept your edit of ${kept.join(", ")}; --force would drop it.`,
          Object.keys(checks).length > 0
            ? checkLines(checks)
            : "No check command was found. You can write them in ai/capabilities.json.",
          nextStep("foreman check"),
        ],
      }),
    );
}
