import type { Command } from "commander";
import type { DrillResult } from "../drill/drill";
import type { AgentsResult } from "../setup/agents";
import { installCommand } from "../system/environment";
import { Failure } from "../system/errors";
import { EXIT, type ExitCode } from "./output";
import { drillLines } from "./render/drill";
import { dim, good, type Lines, nextStep } from "./render/style";
import { perform, wholeNumber } from "./verb";

const PACKAGES = ["@openai/codex", "@google/gemini-cli", "@anthropic-ai/claude-code"];

interface Options {
  drill?: string | true;
  cases?: number;
}

export function agents(program: Command): void {
  program
    .command("agents")
    .description("which AI CLIs are installed, and the order in which they review")
    .option("--drill [name]", "test the reviewers, or one, on changes with known faults; this calls their models")
    .option("--cases <n>", "with --drill: at most this many calls for each reviewer", wholeNumber)
    .action(({ drill, cases }: Options, verb: Command) => {
      if (drill !== undefined) {
        const options = { name: drill === true ? undefined : drill, limit: cases };
        return perform(verb, async (session) => (await import("../drill/drill")).drill(session, options), {
          text: drillLines,
          exit: drillExit,
        });
      }
      if (cases) throw new Failure("invalid", "--cases applies only to a drill.", "Add --drill, or leave it out.");
      return perform(verb, async (session) => (await import("../setup/agents")).agents(session), {
        text: agentLines,
      });
    });
}

function drillExit({ reviewers }: DrillResult): ExitCode {
  const outcomes = reviewers.map(({ outcome }) => outcome);
  if (outcomes.includes("failed")) return EXIT.refused;
  return outcomes.includes("incomplete") ? EXIT.unavailable : EXIT.ok;
}

function agentLines({ agents, reviewers, implementerVendors, suggestions }: AgentsResult): Lines {
  const usable = reviewers.filter((name) => agents.some((agent) => agent.name === name && agent.installed));
  return [
    agents.map(
      ({ name, vendor, path }) =>
        `${name.padEnd(8)}  ${vendor.padEnd(10)}  ${path ? good(path) : dim("not installed")}`,
    ),
    "",
    `Implementer's vendor: ${implementerVendors.join(", ") || "unknown"}`,
    usable.length > 0
      ? `Reviewers, in order: ${usable.join(", ")}`
      : "No reviewer is installed, so only light features can pass.",
    suggestions.map(({ message, remedy }) => `${message} ${remedy}`),
    usable.length > 0 ? [] : ["Install one, and log in:", ...PACKAGES.map((name) => `  ${installCommand(name)}`)],
    nextStep(usable.length > 0 ? "foreman next" : "foreman doctor"),
  ];
}
