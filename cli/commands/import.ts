import type { Command } from "commander";
import type { Session } from "../project/session";
import type { Imported, ImportOptions } from "../setup/import";
import { count, oneLine, shellWord, someOf } from "../system/text";
import { command, type Lines, nextStep, warningLines } from "./render/style";
import { perform } from "./verb";

export function importList(program: Command): void {
  program
    .command("import [file]")
    .description("bring in another tool's list; finished items become unverified")
    .option("--tag <name>", "the Task Master tag, or the named list, to take")
    .option("--dry-run", "show what would be imported, and write nothing")
    .action((file: string | undefined, options: ImportOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/import")).importList(session, { ...options, file }), {
        text: (result, session) => importLines(result, session, file),
      }),
    );
}

function importLines(result: Imported, session: Session, file: string | undefined): Lines {
  const { source, tag, dryRun, items, added, updated, claimed, weak, commands } = result;
  const changed = added.length + updated.length;
  const tally = [
    `${added.length} ${dryRun ? "to add" : "added"}`,
    updated.length > 0 && `${updated.length} ${dryRun ? "to update" : "updated"}`,
    changed < items && `${items - changed} already here`,
  ];
  const again = ["import", file && shellWord(file), tag && `--tag ${shellWord(tag)}`].filter(Boolean).join(" ");
  return [
    result.initialized && !dryRun && "Set up foreman in ai/.",
    `${count(items, "item")} in ${oneLine(source)}${tag ? ` (${oneLine(tag)})` : ""}: ${tally.filter(Boolean).join(", ")}.`,
    changed > 0 && Object.entries(result.mapping).map(([to, from]) => `  ${someOf(from, 8)} → ${to}`),
    added.length > 0 &&
      `Ids: ${someOf(
        added.map(({ id }) => id),
        3,
      )}.`,
    claimed > 0 && `${claimed} marked done: unverified, until they pass the gate.`,
    // Show every command in full, because the gate will run them.
    commands.length > 0 && `The gate will run ${count(commands.length, "imported command")}:`,
    commands.map(({ id, command: text }) => `  ${id}: ${text.replaceAll("\n", "\n    ")}`),
    warningLines([
      ...result.warnings.slice(0, 12),
      ...(result.warnings.length > 12 ? [`${result.warnings.length - 12} more warnings are in --json.`] : []),
      ...(weak.length > 0
        ? [`${count(weak.length, "feature")} with missing or filler criteria: ${someOf(weak.map(({ id }) => id))}.`]
        : []),
    ]),
    dryRun && "Nothing was written.",
    nextStep(command(session, dryRun ? again : claimed > 0 ? "done --claimed" : "next")),
  ];
}
