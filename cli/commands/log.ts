import type { Command } from "commander";
import type { Session } from "../project/session";
import { logLine } from "./render/backlog";
import { nextStep } from "./render/style";
import { Call, wholeNumber } from "./verb";

export function log(program: Command): void {
  program
    .command("log [id]")
    .description("the latest entries of the progress log, or of one feature")
    .option("-n, --limit <n>", "how many entries to show", wholeNumber, 20)
    .action(async (feature: string | undefined, { limit }: { limit: number }, verb: Command) => {
      const call = new Call(verb);
      const root = await call.boardRootUnlessListed(["limit"]);
      const operation = async (session: Session) =>
        root
          ? (await import("../board/log")).boardLog(root, feature, limit)
          : (await import("../features/look")).log(session, { limit, feature });
      return call.perform(operation, {
        text: ({ entries }) => [
          entries.length === 0 && "No entries.",
          entries.map((entry) => logLine(entry, 300)),
          nextStep("foreman status"),
        ],
      });
    });
}
