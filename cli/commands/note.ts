import type { Command } from "commander";
import { brief } from "../system/text";
import { command, nextStep } from "./render/style";
import { Call } from "./verb";

export function note(program: Command): void {
  program
    .command("note <text...>")
    .description("leave a note on your feature, for whoever works on it next")
    .option("--feature <id>", "add it to this feature, not to the one that you hold")
    .action((words: string[], { feature }: { feature?: string }, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["feature"]);
      return root ? onBoard(call, root, feature, words.join(" ")) : onList(call, feature, words.join(" "));
    });
}

function onList(call: Call, id: string | undefined, text: string): Promise<void> {
  return call.perform(async (session) => (await import("../features/move")).note(session, { text, id }), {
    text: (noted, session) => [
      noted.feature === null
        ? "Noted in the log. You hold no claim, so it belongs to no feature."
        : `Noted on ${brief(noted.feature)}.`,
      nextStep(
        noted.feature === null ? command(session, "next") : `go on, then ${command(session, "done", noted.feature)}`,
      ),
    ],
  });
}

function onBoard(call: Call, root: string, id: string | undefined, text: string): Promise<void> {
  return call.perform(async (session) => (await import("../board/actions")).noteOnTask(root, session, id, text), {
    text: ({ feature }, session) => [`Noted on ${brief(feature, 200)}.`, nextStep(command(session, "next"))],
  });
}
