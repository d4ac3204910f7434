import type { Command } from "commander";
import type { Pending } from "../board/view";
import type { StatusResult } from "../features/look";
import { hasLayout, isAtWorkspaceRoot, type LayoutName } from "../overview/layouts";
import type { Session } from "../project/session";
import { brief } from "../system/text";
import { describeStats } from "../tasks/stats";
import { failureJson } from "./failure";
import { EXIT } from "./output";
import { howToAddWork, howToUnblock, logLine, problemLines, unreadableLines, waitingLines } from "./render/backlog";
import { afterApproval, bold, command, type Lines, nextStep, section, warningLines } from "./render/style";
import { Call } from "./verb";

export function status(program: Command): void {
  program
    .command("status")
    .description("show the state of the project or workspace")
    .option("-q, --quiet", "one line")
    .action(async ({ quiet = false }: { quiet?: boolean }, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["quiet"]);
      const own = root ? "board" : call.session.findProject() && "features";
      if (await showsOverview(call.session, own)) return inWorkspace(call, own, quiet);
      return root ? onBoard(call, root, quiet) : onList(call, quiet);
    });
}

/** At a workspace's root the owner gets the overview. Where there is no backlog to show, everyone does. */
async function showsOverview(session: Session, own: LayoutName | undefined): Promise<boolean> {
  if (!own) return hasLayout(session.cwd);
  return isAtWorkspaceRoot(session) && (await import("../overview/overview")).speaksForOwner(session);
}

function onList(call: Call, quiet: boolean): Promise<void> {
  return call.perform(async (session) => (await import("../features/look")).status(session), {
    text: (result, session) => {
      const summary = describeStats(result.stats, result.awaitingMerge);
      if (quiet) return [summary];
      return [
        result.goal !== "" && bold(brief(result.goal, 200)),
        `${summary}.`,
        listLines(result),
        nextStep(nextCommand(result, session)),
      ];
    },
  });
}

function onBoard(call: Call, root: string, quiet: boolean): Promise<void> {
  return call.perform(async (session) => (await import("../board/look")).status(session, root), {
    text: ({ summary, pending, problems, warnings: unreadable, next }) =>
      quiet
        ? [summary]
        : [`${summary}.`, unreadableLines(unreadable), openLines(pending, 10), problemLines(problems), nextStep(next)],
  });
}

/** The JSON of the folder's own backlog, or of the failure to read it, is at the top level as in any other folder. */
async function inWorkspace(call: Call, own: LayoutName | undefined, quiet: boolean): Promise<void> {
  const { overviewOf, readWorkspace } = await import("../overview/overview");
  const { countNeeds, headline, needEntries, partLines, shownNeeds } = await import("../overview/text");
  const readings = await readWorkspace(call.session);
  const overview = overviewOf(readings);
  // A team's corrections alone are no workspace.
  if (overview.parts.length + overview.needs.length === 0) return onList(call, quiet);
  const { part, faults } = readings.find(({ layout }) => own && layout === own) ?? {};
  const failure = part && !faults?.badSettings ? undefined : faults?.all[0];
  return call.perform(() => ({ status: part?.status, overview }), {
    exit: () => EXIT[failure?.kind ?? "ok"],
    json: ({ status }) => ({ ...(failure ? failureJson(failure) : status), overview }),
    text: ({ status, overview }) => {
      if (quiet) return [[headline(overview), ...partLines(overview).slice(0, 1)].join(". ")];
      const shown = new Set(shownNeeds(overview).map(({ id }) => id));
      return [
        bold(`${countNeeds(overview)}.`),
        needEntries(overview),
        "",
        partLines(overview),
        status &&
          ("pending" in status
            ? openLines(
                status.pending.filter(({ id }) => !shown.has(id)),
                5,
              )
            : listLines(status)),
        nextStep(overview.next),
      ];
    },
  });
}

function openLines(pending: readonly Pending[], limit: number): Lines {
  const lines = pending.map(({ id, detail }) => brief(`${id} ${detail}`, 200));
  return section("Open", lines, limit, "foreman list");
}

function listLines(result: StatusResult): Lines {
  const { claims, nextFeature, awaitingMerge } = result;
  const holders = claims.map(({ feature, agent, folder, mine, awaitsApproval }) =>
    brief(`${feature}: ${awaitsApproval ? "waits for a person's approval" : mine ? "you" : (agent ?? folder)}`, 160),
  );
  return [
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
  ];
}

function nextCommand({ stats, claims, nextFeature, waiting }: StatusResult, session: Session): string {
  const unapproved = claims.find(({ mine, awaitsApproval }) => mine && awaitsApproval);
  if (unapproved) return afterApproval("done", unapproved.feature, session);
  if (nextFeature) return command(session, "next");
  return waiting.length > 0 ? howToUnblock(waiting, session) : howToAddWork(stats);
}
