import type { Command } from "commander";
import type { Move, Moved } from "../features/move";
import type { Session } from "../project/session";
import { brief, someOf } from "../system/text";
import { command, type Lines, nextStep, warnings } from "./render/style";
import { perform } from "./verb";

export const WORK_LEFT =
  "The work stays in the tree, and the next `done` asks about it. To put uncommitted work aside: git stash -u -- :/ ':!ai'";

export function block(program: Command): void {
  moves(program.command("block [id]"), "block")
    .description("say that a feature waits on something outside your reach")
    .requiredOption("-r, --reason <why>", "what it waits for");
}

export function fail(program: Command): void {
  moves(program.command("fail [id]"), "fail")
    .description("say that a feature was tried and could not be made to work")
    .requiredOption("-r, --reason <why>", "what was tried, and what went wrong");
}

export function deprecate(program: Command): void {
  moves(program.command("deprecate <id>"), "deprecate")
    .description("mark a feature as no longer wanted")
    .option("-r, --reason <why>", "why");
}

export function reopen(program: Command): void {
  moves(program.command("reopen <id>"), "reopen")
    .description("put a feature back among those to do, voiding its receipt")
    .option("-r, --reason <why>", "why");
}

function moves(verb: Command, move: Move): Command {
  return verb.action((id: string | undefined, { reason }: { reason?: string }) =>
    perform(verb, async (session) => (await import("../features/routed")).move(session, { move, id, reason }), {
      text,
    }),
  );
}

function text(
  { feature, from, workLeft, dependants, parked }: Moved & { parked: string | null },
  session: Session,
): Lines {
  const stuck = feature.status !== "failing" && dependants.length > 0;
  return [
    `${brief(feature.id)} is ${from === feature.status ? "still" : "now"} ${feature.status}${from === "passing" ? ", and has no receipt" : ""}.`,
    parked && `Its work is parked on ${parked}.`,
    warnings([...(stuck ? [`These wait for it: ${someOf(dependants)}.`] : []), ...(workLeft ? [WORK_LEFT] : [])]),
    nextStep(command(session, "next")),
  ];
}
