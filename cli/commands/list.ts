import { type Command, Option } from "commander";
import { STATES } from "../board/files/rules";
import type { ListOptions } from "../features/look";
import { brief } from "../system/text";
import { detailedStatusOf, STATUS_FILTERS } from "../tasks/feature";
import { problemLines, unreadableLines } from "./render/backlog";
import { type Lines, nextStep } from "./render/style";
import { Call, wholeNumber } from "./verb";

type Options = ListOptions & { limit: number };

const FILTERS = [...STATUS_FILTERS, ...STATES, "cancelled"];

export function list(program: Command): void {
  program
    .command("list")
    .description("list the features")
    .addOption(
      new Option(
        "--status <status>",
        "only features with this status; on a board, also a task state such as working",
      ).choices([...new Set(FILTERS)]),
    )
    .option("--module <name>", "only features in this module")
    .option("--tag <tag>", "only features with this tag")
    .option("--limit <n>", "how many lines of text to show; --json has all", wholeNumber, 50)
    .action((options: Options, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["status", "module", "tag", "limit"]);
      return root ? onBoard(call, root, options) : onList(call, options);
    });
}

function onList(call: Call, { limit, ...filter }: Options): Promise<void> {
  return call.perform(async (session) => (await import("../features/look")).list(session, filter), {
    text: ({ features, problems }) => [
      features.length === 0 && "No features.",
      table(features, limit, (feature) => [
        (feature.awaitingMerge ? "awaiting merge" : stateLabel(detailedStatusOf(feature))).padEnd(12),
        brief(feature.id, 60),
        brief(feature.description, 70),
      ]),
      problemLines(problems),
      nextStep(features.length > 0 ? "foreman show <id>" : "foreman status"),
    ],
  });
}

function onBoard(call: Call, root: string, { limit, ...filter }: Options): Promise<void> {
  return call.perform(async () => (await import("../board/look")).list(root, filter), {
    text: ({ features, warnings }) => [
      features.length === 0 && "No tasks.",
      table(features, limit, (task) => [
        stateLabel(task.standing),
        brief(task.id),
        brief(task.assignee ?? "-"),
        brief(task.description, 60),
      ]),
      unreadableLines(warnings),
      nextStep("foreman show <task>"),
    ],
  });
}

/** The first `limit` items, in aligned columns. */
function table<T>(items: readonly T[], limit: number, cellsOf: (item: T) => string[]): Lines {
  const rows = items.slice(0, limit).map(cellsOf);
  const widths = rows[0]?.slice(0, -1).map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  return [
    rows.map((row) => row.map((cell, at) => cell.padEnd(widths?.[at] ?? 0)).join("  ")),
    items.length > limit &&
      `… and ${items.length - limit} more: narrow it with --status or --module, or raise --limit.`,
  ];
}

/** `--status` and the JSON call it "claimed", but a reader would take that to mean "in progress". */
function stateLabel(state: string): string {
  return state === "claimed" ? "unverified" : state;
}
