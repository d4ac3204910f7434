import type { Command } from "commander";
import type { AgentsResult } from "../setup/settings";
import { dim, good, type Lines, nextStep } from "./render/style";
import { perform } from "./verb";

export function agents(program: Command): void {
  program
    .command("agents")
    .description("which AI CLIs are installed, and the order in which they review")
    .action((_options: object, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/settings")).agents(session), { text }),
    );
}

function text({ agents, reviewers, implementerVendors }: AgentsResult): Lines {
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
    nextStep(
      usable.length > 0
        ? "foreman next"
        : "npm install -g @openai/codex (or @google/gemini-cli, or @anthropic-ai/claude-code), and log in",
    ),
  ];
}
