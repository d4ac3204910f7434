import { expect, test } from "vitest";
import { allAgents, implementerVendors, locateAgent, resolveAgent } from "../../cli/providers/agent";
import { Sandbox } from "../support/sandbox";

const command = ["node", "review.mjs"];

test.each([
  ["codex", {}, "openai"],
  ["gemini", {}, "google"],
  ["claude", { claude: { model: "sonnet" } }, "anthropic"],
  ["claude", { claude: { vendor: "Acme" } }, "acme"],
  ["codex", { codex: { command } }, "openai"],
  ["local", { local: { command } }, "local"],
  ["local", { local: { command, vendor: "OpenAI" } }, "openai"],
  ["local", { local: { command, vendor: "Gemini" } }, "google"],
  ["copilot", {}, "unknown"],
  ["copilot", { copilot: { model: "auto" } }, "unknown"],
  ["copilot", { copilot: { model: "claude-sonnet-5.5" } }, "anthropic"],
  ["copilot", { copilot: { model: "gpt-5.3-codex" } }, "openai"],
  ["copilot", { copilot: { model: "gpt-5.5", args: ["--model=claude-opus-5"] } }, "unknown"],
  ["opencode", { opencode: { model: "amazon-bedrock/us.anthropic.claude-opus-5-v1:0" } }, "anthropic"],
  ["opencode", { opencode: { model: "ollama/qwen3-coder:30b" } }, "alibaba"],
  ["opencode", { opencode: { model: "ollama/dolphin3" } }, "unknown"],
  ["opencode", { opencode: { model: "openai/my-deployment" } }, "unknown"],
  ["opencode", { opencode: { model: "ollama/deepseek-r1-distill-llama" } }, "unknown"],
  ["opencode", { opencode: { model: "ollama/mine", vendor: "Acme" } }, "acme"],
  ["opencode", { opencode: { command, model: "gpt-5.5" } }, "opencode"],
  ["local", { local: { command, vendor: "Copilot" } }, "copilot"],
])("%s under %j belongs to %s", (name, agents, vendor) => {
  expect(resolveAgent(name, agents)).toEqual({ name, vendor, config: agents[name] ?? {} });
});

test.each([
  ["gemnii", {}, /no agent named "gemnii"/, /Did you mean "gemini"/],
  ["locl", { local: { command } }, /no agent named/, /Did you mean "local"/],
  ["local", { local: { model: "small" } }, /has no command/, /agents\.local\.command/],
  ["constructor", {}, /no agent named/, /codex, gemini, claude/],
])("%s under %j is refused with a way out", (name, agents, message, remedy) => {
  expect(() => resolveAgent(name, agents)).toThrow(
    expect.objectContaining({
      kind: "invalid",
      message: expect.stringMatching(message),
      remedy: expect.stringMatching(remedy),
    }),
  );
});

test("each agent is listed once, and an entry that cannot run is left out", () => {
  const agents = allAgents({ local: { command }, claude: { command }, typo: { model: "small" } });
  expect(agents.map(({ name }) => name)).toEqual(["codex", "gemini", "claude", "local", "opencode", "copilot"]);
});

test("an agent is found on its own PATH or by a relative path, and is not started", () => {
  const box = new Sandbox().write({ "tools/codex": '#!/bin/sh\n: > "$0.ran"\n', "tools/gemini": "not a program" });
  const env = { PATH: box.path("tools") };
  const agents = { codex: { env }, gemini: { env }, local: { command: ["./tools/codex"] } };
  const locate = (name) => locateAgent(resolveAgent(name, agents), box.dir);
  expect(["codex", "local", "gemini"].map(locate)).toEqual([
    box.path("tools/codex"),
    box.path("tools/codex"),
    undefined,
  ]);
  expect(box.exists("tools/codex.ran")).toBe(false);
});

test.each([
  [{}, []],
  [{ CLAUDECODE: "" }, []],
  [{ CLAUDECODE: "1" }, ["anthropic"]],
  [{ CLAUDECODE: "1", GEMINI_CLI: "1", CODEX_THREAD_ID: "t" }, ["openai", "google", "anthropic"]],
  [{ CLAUDECODE: "1", FOREMAN_IMPLEMENTER: "Codex" }, ["openai"]],
  [{ CLAUDECODE: "1", FOREMAN_IMPLEMENTER: " " }, ["anthropic"]],
  [{ COPILOT_CLI: "1" }, []],
  [{ CLAUDECODE: "1", OPENCODE_PID: "7" }, ["anthropic", "unknown"]],
  [{ FOREMAN_IMPLEMENTER: "opencode" }, ["unknown"]],
  [{ FOREMAN_IMPLEMENTER: "local" }, ["acme"]],
  [{ FOREMAN_IMPLEMENTER: "Mistral" }, ["mistral"]],
])("the implementer under %j is %j", (env, vendors) => {
  expect(implementerVendors({ local: { command, vendor: "Acme" } }, env.FOREMAN_IMPLEMENTER, env)).toEqual(vendors);
});
