import type { Command } from "commander";
import type { StatusResult } from "../features/look";
import type { Session } from "../project/session";
import { brief } from "../system/text";
import { describeStats } from "../tasks/stats";
import { howToAddWork, howToUnblock, logLine, problemLines, waitingLines } from "./render/backlog";
import { unreadableLines } from "./render/board";
import { bold, command, type Lines, nextStep, section, warningLines } from "./render/style";
import { Call } from "./verb";

export function status(program: Command): void {
  program
    .command("status")
    .description("show the state of the project")
    .option("-q, --quiet", "one line")
    .action(({ quiet = false }: { quiet?: boolean }, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["quiet"]);
      return root ? onBoard(call, root, quiet) : onList(call, quiet);
    });
}

function onList(call: Call, quiet: boolean): Promise<void> {
  return call.perform(async (session) => (await import("../features/look")).status(session), {
    text: quiet ? ({ stats, awaitingMerge }) => [describeStats(stats, awaitingMerge)] : text,
  });
}

function onBoard(call: Call, root: string, quiet: boolean): Promise<void> {
  return call.perform(async (session) => (await import("../board/look")).status(session, root), {
    text: ({ summary, pending, problems, warnings: unreadable, next }) =>
      quiet
        ? [summary]
        : [
            `${summary}.`,
            unreadableLines(unreadable),
            section(
              "Open",
              pending.map(({ id, detail }) => brief(`${id} ${detail}`, 200)),
              10,
              "foreman list",
            ),
            problemLines(problems),
            nextStep(next),
          ],
  });
}

function text(result: StatusResult, session: Session): Lines {
  const { goal, stats, claims, nextFeature, awaitingMerge } = result;
  const holders = claims.map(({ feature, agent, folder, mine }) =>
    brief(`${feature}: ${mine ? "you" : (agent ?? folder)}`, 160),
  );
  return [
    goal !== "" && bold(brief(goal, 200)),
    `${describeStats(stats, awaitingMerge)}.`,
    nextFeature && `Up next: ${brief(`${nextFeature.id}: ${nextFeature.description}`, 160)}`,
    warningLines(result.warnings),
    section("In progress", holders, 5),
    section(
      "Awaiting merge",
      awaitingMerge.map(({ id, branch }) => brief(`${id}: ${branch}`, 160)),
      5,
      "foreman list --status awaiting-merge",
    ),
    waitingLines(result.waiting.filter(({ reason }) => reason !== "awaiting-merge")),
    problemLines(result.problems),
    section(
      "Recent activity",
      result.recentActivity.map((entry) => logLine(entry, 100)),
    ),
    nextStep(nextCommand(result, session)),
  ];
}

function nextCommand({ stats, nextFeature, waiting }: StatusResult, session: Session): string {
  if (nextFeature) return command(session, "next");
  return waiting.length > 0 ? howToUnblock(waiting, session) : howToAddWork(stats);
}
