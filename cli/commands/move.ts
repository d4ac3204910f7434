import type { Command } from "commander";
import type { TakenBack } from "../board/actions";
import type { Move, Moved } from "../features/move";
import type { Parked } from "../features/routed";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { brief, shellWord, someOf } from "../system/text";
import { command, type Lines, nextStep, warningLines } from "./render/style";
import { Call } from "./verb";

const WORK_LEFT =
  "The work stays in the tree, and the next `done` asks about it. To put uncommitted work aside: git stash -u -- :/ ':!ai'";

interface Options {
  reason?: string;
}

export function block(program: Command): void {
  program
    .command("block [id]")
    .description("say that a feature waits for something that you cannot provide")
    .requiredOption("-r, --reason <why>", "what it waits for")
    .action(async (id: string | undefined, { reason }: Options, verb: Command) => {
      const call = new Call(verb);
      const root = await call.boardRootUnlessListed(["reason"]);
      if (!root) return onList(call, "block", id, reason);
      return call.perform(async (session) => (await import("../board/actions")).blockTask(root, session, id, reason), {
        text: takenBackLines,
      });
    });
}

export function fail(program: Command): void {
  program
    .command("fail [id]")
    .description("say that a feature was tried and could not be made to work")
    .requiredOption("-r, --reason <why>", "what was tried, and what went wrong")
    .action((id: string | undefined, { reason }: Required<Options>, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["reason"]);
      if (!root) return onList(call, "fail", id, reason);
      return call.perform(async (session) => (await import("../board/actions")).failTask(root, session, id, reason), {
        text: ({ feature }, session) => [
          `${feature.id} is now failed. The planner assigns it again, or cancels it.`,
          nextStep(command(session, "next")),
        ],
      });
    });
}

export function deprecate(program: Command): void {
  program
    .command("deprecate <id>")
    .description("mark a feature as no longer wanted")
    .option("-r, --reason <why>", "why")
    .action((id: string, { reason }: Options, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["reason"]);
      if (!root) return onList(call, "deprecate", id, reason);
      return call.perform(async (session) => (await import("../board/actions")).cancelTask(root, session, id, reason), {
        text: ({ feature, warnings }, session) => [
          `${feature.id} is archived as cancelled.`,
          warningLines(warnings),
          nextStep(command(session, "status")),
        ],
      });
    });
}

export function reopen(program: Command): void {
  program
    .command("reopen <id>")
    .description("set a feature back to failing, and remove its receipt")
    .option("-r, --reason <why>", "why")
    .action(async (id: string, { reason }: Options, verb: Command) => {
      const call = new Call(verb);
      const root = await call.boardRootUnlessListed(["reason"]);
      if (!root) return onList(call, "reopen", id, reason);
      return call.perform(async (session) => (await import("../board/actions")).reopenTask(root, session, id, reason), {
        text: takenBackLines,
      });
    });
}

function takenBackLines({ feature: { id, state, blocked } }: TakenBack, session: Session): Lines {
  // Beside a feature list, the owner's `next` would claim a feature.
  const next = nextStep(command(session, session.agent || !session.findProject() ? "next" : "status"));
  if (!blocked) return [`${id} is now ${state}. Its files are kept.`, next];
  return [
    `${id} is ${state} and blocked, and waits for the owner: ${brief(blocked, 800)}`,
    `Once the cause is gone: foreman reopen ${shellWord(id)}`,
    next,
  ];
}

function onList(call: Call, move: Move, id: string | undefined, reason: string | undefined): Promise<void> {
  const options = { move, id, reason };
  return call.perform(async (session) => (await import("../features/routed")).move(session, options), { text });
}

function text({ feature, from, workLeft, dependants, parked }: Parked<Moved>, session: Session): Lines {
  const stuck = feature.status !== "failing" && dependants.length > 0;
  return [
    `${brief(feature.id)} is ${from === feature.status ? "still" : "now"} ${feature.status}${from === "passing" ? ", and has no receipt" : ""}.`,
    parked && `Its work is parked on ${parked}.`,
    warningLines([
      ...(stuck ? [`These features depend on it: ${someOf(dependants)}.`] : []),
      ...(workLeft ? [WORK_LEFT] : []),
    ]),
    nextStep(command(session, "next")),
  ];
}

export function release(program: Command): void {
  program
    .command("release [id]")
    .description("give up your claim, or anyone's claim on the named feature")
    .option("-r, --reason <why>", "on an OCWS board: why the task is taken back")
    .action(async (id: string | undefined, { reason }: Options, verb: Command) => {
      const call = new Call(verb);
      const root = await call.boardRootUnlessListed(["reason"]);
      if (root)
        return call.perform(
          async (session) => (await import("../board/actions")).releaseTask(root, session, id, reason),
          {
            text: takenBackLines,
          },
        );
      if (reason !== undefined) throw new Failure("invalid", "--reason is for an OCWS board.", "Leave it out.");
      return call.perform(async (session) => (await import("../features/routed")).release(session, id), {
        text: ({ released, workLeft, parked }, session) => [
          released
            ? `Released ${brief(released.feature)}${released.mine ? "" : `, which ${released.holder} held`}.`
            : "There was no claim to release.",
          parked && `Its work is parked on ${parked}.`,
          warningLines(workLeft ? [WORK_LEFT] : []),
          nextStep(command(session, "next")),
        ],
      });
    });
}
