import type { Command } from "commander";
import type { GuardOptions, GuardResult } from "../features/guard";
import { count } from "../system/text";
import type { Finding } from "../tasks/receipt";
import { EXIT } from "./output";
import { bad, good, type Lines, nextStep, section } from "./render/style";
import { findingLine } from "./render/verdict";
import { perform } from "./verb";

export function guard(program: Command): void {
  program
    .command("guard")
    .description("read a change for shortcuts, in any repository; runs nothing")
    .option("--base <ref>", "compare from where the head left this commit (default: the claim's base, or HEAD)")
    .option("--head <ref>", "read this commit, not the working tree (alone: against its parent)")
    .action((options: GuardOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../features/guard")).guard(session, options), {
        text,
        exit: ({ findings }) => (findings.some(isBlock) ? EXIT.refused : EXIT.ok),
      }),
    );
}

function isBlock({ severity }: Finding): boolean {
  return severity === "block";
}

function text({ files, findings }: GuardResult): Lines {
  const [blocks, notices] = [findings.filter(isBlock), findings.filter((finding) => !isBlock(finding))];
  const heading = blocks.length > 0 ? bad("Blocked") : good("Nothing blocks");
  return [
    `${heading}: ${count(blocks.length, "block")} and ${count(notices.length, "notice")} in ${count(files, "changed file")}.`,
    section("Blocks", blocks.map(findingLine), 20, "--json has all"),
    section("Notices", notices.map(findingLine), 10, "--json has all"),
    nextStep(
      blocks.length > 0
        ? 'Undo the blocked change. If it is right, say why: foreman done --explain "why"'
        : "foreman check",
    ),
  ];
}
