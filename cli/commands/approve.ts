import type { Command } from "commander";
import { brief, count } from "../system/text";
import { exitFor } from "./exit";
import { command, good, nextStep } from "./render/style";
import { evidenceLines, stopLines, verdictJson } from "./render/verdict";
import { perform } from "./verb";

export function approve(program: Command): void {
  program
    .command("approve <id>")
    .description("as a person at a terminal, accept the work as it now stands")
    .action((id: string, _options: object, verb: Command) =>
      perform(
        verb,
        async (session) =>
          (await import("../features/approve")).approve(session, { id, atTerminal: process.stdin.isTTY === true }),
        {
          exit: ({ verdict }) => exitFor(verdict.stop?.outcome),
          json: ({ feature, verdict }) => ({
            feature: { id: feature.id, status: feature.status },
            ...verdictJson(verdict),
          }),
          text: ({ verdict }, session) =>
            verdict.stop
              ? stopLines(verdict, verdict.stop, "approve", id, session)
              : [
                  `${good(`Approved ${brief(id)}`)}, with ${count(Object.keys(verdict.files).length, "changed file")}. Any further edit voids this.`,
                  evidenceLines(verdict),
                  nextStep(command(session, "done", id)),
                ],
        },
      ),
    );
}
