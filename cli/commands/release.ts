import type { Command } from "commander";
import { brief } from "../system/text";
import { WORK_LEFT } from "./move";
import { command, nextStep, warnings } from "./render/style";
import { perform } from "./verb";

export function release(program: Command): void {
  program
    .command("release [id]")
    .description("give up your claim, or the claim on a feature whoever holds it")
    .action((id: string | undefined, _options: object, verb: Command) =>
      perform(verb, async (session) => (await import("../features/routed")).release(session, id), {
        text: ({ released, workLeft, parked }, session) => [
          released
            ? `Released ${brief(released.feature)}${released.mine ? "" : `, which ${released.holder} held`}.`
            : "There was no claim to release.",
          parked && `Its work is parked on ${parked}.`,
          warnings(workLeft ? [WORK_LEFT] : []),
          nextStep(command(session, "next")),
        ],
      }),
    );
}
