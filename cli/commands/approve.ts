import type { Command } from "commander";
import { brief, count } from "../system/text";
import { exitFor } from "./output";
import { auditView, forRole } from "./render/board";
import { command, good, nextStep } from "./render/style";
import { evidenceLines, stopLines, verdictJson } from "./render/verdict";
import { Call } from "./verb";

type Options = { id: string; atTerminal: boolean };

export function approve(program: Command): void {
  program
    .command("approve <id>")
    .description("as a person at a terminal, accept the work as it is now")
    .action((id: string, _options: object, verb: Command) => {
      const options = { id, atTerminal: process.stdin.isTTY === true };
      const call = new Call(verb);
      const root = call.boardRoot();
      return root ? onBoard(call, root, options) : onList(call, options);
    });
}

function onList(call: Call, options: Options): Promise<void> {
  const { id } = options;
  return call.perform(async (session) => (await import("../features/check")).approve(session, options), {
    exit: ({ verdict }) => exitFor(verdict.stop?.outcome),
    json: ({ feature, verdict }) => ({
      feature: { id: feature.id, status: feature.status },
      ...verdictJson(verdict),
    }),
    text: ({ verdict }, session) =>
      verdict.stop
        ? stopLines(verdict, verdict.stop, "approve", id, session)
        : [
            `${good(`Approved ${brief(id)}`)}, with ${count(Object.keys(verdict.files).length, "changed file")}. Any further edit cancels the approval.`,
            evidenceLines(verdict),
            nextStep(command(session, "done", id)),
          ],
  });
}

function onBoard(call: Call, root: string, options: Options): Promise<void> {
  return call.perform(
    async (session) => (await import("../board/audit")).approve(session, root, options),
    auditView("approve", ({ feature: { id } }) => [
      `${good(`Approved ${brief(id)}`)}. Any further edit of its deliverables cancels the approval.`,
      forRole("planner", "done", id),
    ]),
  );
}
