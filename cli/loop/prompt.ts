import role from "../../agents/implementer.md?raw";
import type { ClaimedTask } from "../features/next";
import { describeTest, type Stop } from "../gate/verdict";
import { roleText } from "../providers/provider";
import { maskSecrets } from "../system/secrets";

const RULES = `You are run by a loop, and nobody can answer a question. When you end, the loop runs the gate on the working tree, so
do not run \`foreman done\`. You may run \`foreman check\` to try the gate's steps up to the review, \`foreman note\`, and
\`foreman block -r\`. If the criteria really call for something that the gate objects to, such as changing an old test,
run \`foreman check --explain '<why>'\`: the loop passes your reason on to the reviewer.
Work in this folder only, and leave your work uncommitted: do not stash, reset or switch branches.`;

/** The implementer's whole prompt. */
export function featurePrompt(
  { feature, goal, checks, tdd, tests, lastRefusal, corrections }: ClaimedTask,
  refusal: string | undefined,
): string {
  const list = (title: string, lines: readonly string[]): string =>
    lines.length > 0 ? `## ${title}\n\n${lines.join("\n")}` : "";
  const refused = refusal ?? maskSecrets(lastRefusal?.reasons.join("\n") ?? "");
  const parts = [
    roleText(role),
    RULES,
    goal && `The project's goal: ${goal}`,
    `# Your feature: ${feature.id}\n\n${feature.description}`,
    list(
      "Criteria",
      feature.acceptance.map((criterion, at) => `${at + 1}. ${criterion}`),
    ),
    list(
      "Checks that must pass",
      Object.entries(checks).map(([name, command]) => `- ${name}: ${command}`),
    ),
    [tests && `Tests go in ${tests.pattern}.`, tdd === "strict" && "You must add tests that fail without your change."]
      .filter(Boolean)
      .join(" "),
    correctionsPart(corrections),
    list("Notes", maskSecrets(feature.notes).split("\n").filter(Boolean).slice(-20)),
    refused && `## The last attempt was refused\n\nIts work is still in the tree.\n\n${refused}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

export function correctionsPart(corrections: readonly string[]): string {
  const items = corrections.map((correction) => `- ${correction}`).join("\n");
  return items && `## Corrections that apply to all work here\n\n${items}`;
}

/** All that the gate said, for the implementer's next prompt. */
export function describeStop({ step, reasons, tail, log, tests = [], remedy }: Stop): string {
  const said = [`At the ${step} step:`, ...reasons, tail, log && `Full log: ${log}`].filter(Boolean).join("\n");
  return [maskSecrets(said), ...tests.map(describeTest), maskSecrets(remedy)].filter(Boolean).join("\n");
}
