import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { plain } from "../system/text";
import { print } from "./output";
import { openSession } from "./verb";

export function hook(program: Command): void {
  program
    .command("hook [event]", { hidden: true })
    .description("answer a host's session-start, pre-tool-use or stop hook, given its JSON on stdin")
    .option("--input <json>", "the JSON, from a caller that has already read stdin")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (event: string | undefined, { input }: { input?: string }, verb: Command) => {
      try {
        const { answerHook } = await import("../overview/hooks/answer");
        const given = JSON.parse(input ?? (process.stdin.isTTY ? "" : await text(process.stdin)));
        const session = openSession(verb.optsWithGlobals());
        const answer = await answerHook(event, given, session);
        if (answer) print("stdout", `${JSON.stringify(answer)}\n`);
      } catch (error) {
        // Any exit code but 0 would put an error into the conversation, or block it.
        print("stderr", `foreman hook: ${plain(error instanceof Error ? error.message : String(error))}\n`);
      }
    });
}
