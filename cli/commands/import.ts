import type { Command } from "commander";
import type { Session } from "../project/session";
import type { Imported, ImportOptions } from "../setup/import";
import { Failure } from "../system/errors";
import { count, oneLine, shellWord, someOf } from "../system/text";
import { command, type Lines, nextStep, warningLines } from "./render/style";
import { perform } from "./verb";

export function importList(program: Command): void {
  program
    .command("import [source...]")
    .summary("bring in plans, issues, or other tools' lists")
    .description("bring in plans, or other tools' lists; finished items become unverified")
    .option("--tag <name>", "the Task Master tag, or the named list, to take")
    .option("--dry-run", "show what would be imported, and write nothing")
    .option("--github", "take the open issues on GitHub, or those whose numbers you give, through gh")
    .option("--label <name>", "with --github: only the issues with this label")
    .action((words: string[], flags: Flags, verb: Command) =>
      perform(
        verb,
        async (session) => (await import("../setup/import")).importLists(session, optionsOf(words, flags)),
        {
          text: (results, session) => [results.map(importLines), closingLines(results, session, words, flags)],
          json: (results) => (results.length === 1 ? results[0] : { imports: results }),
        },
      ),
    );
}

type Flags = Pick<ImportOptions, "tag" | "dryRun"> & { github?: boolean; label?: string };

function optionsOf(words: string[], { github, label, tag, dryRun }: Flags): ImportOptions {
  if (github && tag !== undefined) throw new Failure("invalid", "--tag is for a file.", "With --github, use --label.");
  if (github) return { dryRun, issues: { numbers: words, label } };
  if (label !== undefined) throw new Failure("invalid", "--label is for issues on GitHub.", "Add --github.");
  return { files: words, tag, dryRun };
}

function importLines(result: Imported): Lines {
  const { source, tag, dryRun, items, added, updated, claimed, weak, commands } = result;
  const changed = added.length + updated.length;
  const tally = [
    `${added.length} ${dryRun ? "to add" : "added"}`,
    updated.length > 0 && `${updated.length} ${dryRun ? "to update" : "updated"}`,
    changed < items && `${items - changed} already here`,
  ];
  return [
    result.initialized && !dryRun && "Set up foreman in ai/.",
    result.backup && `The other tool's ${source} is kept at ${result.backup}`,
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
  ];
}

function closingLines(results: Imported[], session: Session, words: string[], flags: Flags): Lines {
  const { github, label, dryRun } = flags;
  const tag = results.length === 1 ? results[0]?.tag : flags.tag;
  const again = [
    "import",
    github && "--github",
    ...words.map(shellWord),
    label && `--label ${shellWord(label)}`,
    tag && `--tag ${shellWord(tag)}`,
  ];
  if (dryRun) return ["Nothing was written.", nextStep(command(session, again.filter(Boolean).join(" ")))];
  return [nextStep(command(session, results.some(({ claimed }) => claimed > 0) ? "done --claimed" : "next"))];
}
