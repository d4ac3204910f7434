import type { Command } from "commander";
import type { Session } from "../project/session";
import type { Merged } from "../setup/plan/merge";
import type { PlanOptions } from "../setup/plan/plan";
import { brief, count, someOf } from "../system/text";
import type { Feature } from "../tasks/feature";
import { bold, command, type Lines, nextStep, section } from "./render/style";
import { perform } from "./verb";

export function plan(program: Command): void {
  program
    .command("plan [goal...]")
    .description("have an AI CLI turn a goal into features, and add them")
    .option("--from <file>", "plan from this specification; - for standard input")
    .option("--split <id>", "replace a feature that is too big with smaller ones")
    .option("--agent <name>", "ask this agent only")
    .option("--dry-run", "show the plan and write nothing")
    .action((words: string[], options: Omit<PlanOptions, "goal">, verb: Command) =>
      perform(
        verb,
        async (session) => (await import("../setup/plan/plan")).plan(session, { ...options, goal: words.join(" ") }),
        { text: plannedLines },
      ),
    );
}

export function plannedLines(merged: Merged, session: Session): Lines {
  const { added, split, dryRun } = merged;
  const what = `${count(added.length, "feature")}${split === null ? "" : ` in place of ${split}`}`;
  return [
    dryRun ? `Would add ${what}. Nothing was written.` : `Added ${what}.`,
    mergedLines(merged),
    nextStep(dryRun ? "run it again without --dry-run" : command(session, "next")),
  ];
}

/** Criteria are never cut: the gate will run the commands among them, and this is where they are seen first. */
function mergedLines({ added, kept, warnings }: Merged): Lines {
  return [
    added.map(featureLines),
    kept.length > 0 && ["", `Already in the list, and left as they are: ${someOf(kept)}`],
    section("Warnings", warnings, 20, "see --json"),
  ];
}

function featureLines({ id, description, acceptance, dependsOn, tags }: Feature): Lines {
  const tiers = tags.filter((tag) => tag.startsWith("tier:"));
  const details = (dependsOn.length > 0 ? [...tiers, `after ${someOf(dependsOn)}`] : tiers).join("; ");
  return [
    "",
    `${bold(id)}  ${brief(description, 200)}${details && ` [${details}]`}`,
    acceptance.map((text) => `  - ${text.replaceAll("\n", "\n    ")}`),
  ];
}

export function analyze(program: Command): void {
  program
    .command("analyze [output]")
    .description("have an AI CLI survey the codebase into docs/ARCHITECTURE.md")
    .option("--claim", "also add what the code already does to the list, as unverified")
    .option("--agent <name>", "ask this agent only")

    .action((output: string | undefined, options: { claim?: boolean; agent?: string }, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/analyze")).analyze(session, { ...options, output }), {
        text: ({ agent, file, claimed }) => [
          `Wrote the survey by ${agent} into ${file}.`,
          claimed && [`Entered ${count(claimed.added.length, "feature")} as unverified.`, mergedLines(claimed)],
          nextStep(claimed?.added.length ? "foreman done --claimed" : 'foreman plan "<goal>"'),
        ],
      }),
    );
}
