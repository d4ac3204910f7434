import { Argument, type Command } from "commander";
import { TDD_MODES, type TddMode } from "../project/tiers";
import { command, nextStep } from "./render/style";
import { perform } from "./verb";

const MEANINGS: Record<TddMode, string> = {
  strict: "a feature must bring tests, and they must fail without it",
  recommended: "the reviewer and the receipt are told whether a feature's tests fail without it",
  disabled: "new tests are not tried on the old code",
};

export function tdd(program: Command): void {
  program
    .command("tdd")
    .addArgument(new Argument("[mode]").choices(TDD_MODES))
    .description("show or set how firmly new tests must fail without their feature")
    .action((mode: TddMode | undefined, _options: object, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/tdd")).tdd(session, mode), {
        text: (result, session) => [
          `TDD is ${result.mode}: ${MEANINGS[result.mode]}.`,
          nextStep(command(session, "next")),
        ],
      }),
    );
}
