import { type Command, Option } from "commander";
import { STATES } from "../board/files/rules";
import type { ListOptions } from "../features/look";
import { brief } from "../system/text";
import { STANDINGS, standingOf } from "../tasks/feature";
import { problemLines } from "./render/backlog";
import { nextStep } from "./render/style";
import { perform, wholeNumber } from "./verb";

const FILTERS = [...STANDINGS, ...STATES, "cancelled"];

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
    .action(({ limit, ...filter }: ListOptions & { limit: number }, verb: Command) =>
      perform(verb, async (session) => (await import("../features/look")).list(session, filter), {
        text: ({ features, problems }) => {
          const rows = features.slice(0, limit).map((feature) => ({
            ...feature,
            id: brief(feature.id, 60),
            standing: feature.awaitingMerge ? "awaiting merge" : standingOf(feature),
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
      }),
    );
}
