import { expect, test } from "vitest";
import { billedKey, resolveAgent } from "../../cli/providers/agent";

test.each([
  ["claude", {}, { ANTHROPIC_API_KEY: "k" }, "ANTHROPIC_API_KEY"],
  ["claude", {}, { CODEX_API_KEY: "k" }, undefined],
  ["claude", { env: { ANTHROPIC_API_KEY: "" } }, { ANTHROPIC_API_KEY: "k" }, undefined],
  ["claude", { command: ["wrapper"] }, { ANTHROPIC_API_KEY: "k" }, undefined],
  ["codex", { env: { CODEX_API_KEY: "k" } }, {}, "CODEX_API_KEY"],
  ["codex", {}, { OPENAI_API_KEY: "k" }, undefined],
  ["gemini", {}, { GOOGLE_API_KEY: "k" }, "GOOGLE_API_KEY"],
])("%s with %j under %j is billed to %s", (name, config, env, key) => {
  expect(billedKey(resolveAgent(name, { [name]: config }), env)).toBe(key);
});
