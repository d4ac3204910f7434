import type { Command } from "commander";
import { Option } from "commander";
import { STATES } from "../board/files/rules";
import type { ListOptions } from "../features/look";
import { brief } from "../system/text";
import { detailedStatusOf, STATUS_FILTERS } from "../tasks/feature";
import { logLine, problemLines } from "./render/backlog";
import { unreadableLines } from "./render/board";
import { nextStep } from "./render/style";
import { Call, perform, wholeNumber } from "./verb";

type Options = ListOptions & { limit: number };

const FILTERS = [...STATUS_FILTERS, ...STATES, "cancelled"];

export function list(program: Command): void {
  program
    .command("list")
    .description("list the features")
    .addOption(
      new Option("--status <status>", "only these; on a board, a task's state too").choices([...new Set(FILTERS)]),
    )
    .option("--module <name>", "only this module")
    .option("--tag <tag>", "only those with this tag")
    .option("--limit <n>", "how many lines of text to show; --json has all", wholeNumber, 50)
    .action((options: Options, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["status", "module", "tag", "limit"]);
      return root ? onBoard(call, root, options) : onList(call, options);
    });
}

function onList(call: Call, { limit, ...filter }: Options): Promise<void> {
  return call.perform(async (session) => (await import("../features/look")).list(session, filter), {
    text: ({ features, problems }) => {
      const rows = features.slice(0, limit).map((feature) => ({
        ...feature,
        id: brief(feature.id, 60),
        standing: feature.awaitingMerge ? "awaiting merge" : stateLabel(detailedStatusOf(feature)),
      }));
      const width = Math.max(0, ...rows.map(({ id }) => id.length));
      const column = Math.max(12, ...rows.map(({ standing }) => standing.length));
      return [
        features.length === 0 && "No features.",
        rows.map((row) => `${row.standing.padEnd(column)}  ${row.id.padEnd(width)}  ${brief(row.description, 70)}`),
        features.length > limit &&
          `… and ${features.length - limit} more: narrow it with --status or --module, or raise --limit.`,
        problemLines(problems),
        nextStep("foreman show <id>"),
      ];
    },
  });
}

function onBoard(call: Call, root: string, { limit, ...filter }: Options): Promise<void> {
  return call.perform(async () => (await import("../board/look")).list(root, filter), {
    text: ({ features, warnings }) => {
      const rows = features
        .slice(0, limit)
        .map((task) => ({ ...task, standing: stateLabel(task.standing), assignee: task.assignee ?? "-" }));
      const column = (key: "standing" | "id" | "assignee", row: (typeof rows)[number]): string =>
        brief(row[key]).padEnd(Math.max(...rows.map((each) => brief(each[key]).length)));
      return [
        features.length === 0 && "No tasks.",
        rows.map((row) =>
          [column("standing", row), column("id", row), column("assignee", row), brief(row.description, 60)].join("  "),
        ),
        features.length > limit &&
          `… and ${features.length - limit} more: narrow it with --status or --module, or raise --limit.`,
        unreadableLines(warnings),
        nextStep("foreman show <task>"),
      ];
    },
  });
}

/** `--status` and the JSON call it "claimed", but in text that word means work in progress. */
function stateLabel(state: string): string {
  return state === "claimed" ? "unverified" : state;
}

export function log(program: Command): void {
  program
    .command("log [id]")
    .description("the latest entries of the progress log, or of one feature")
    .option("-n, --limit <n>", "how many", wholeNumber, 20)
    .action((feature: string | undefined, { limit }: { limit: number }, verb: Command) =>
      perform(verb, async (session) => (await import("../features/look")).log(session, { limit, feature }), {
        text: ({ entries }) => [
          entries.length === 0 && "No entries.",
          entries.map((entry) => logLine(entry, 300)),
          nextStep("foreman status"),
        ],
      }),
    );
}
