import { expect, test } from "vitest";
import { countVendors, isIndependent } from "../../cli/providers/vendors";
import { finishedWork, receipts, verdict } from "../hosts/support/project";
import { Sandbox } from "../support/sandbox";

test.each([
  ["openai", ["anthropic"], true],
  ["openai", ["anthropic", "openai"], false],
  ["openai", ["unknown", "openai"], false],
  ["openai", [], null],
  ["openai", ["unknown"], null],
  ["unknown", ["anthropic"], null],
  ["unknown", ["unknown"], null],
  ["unknown", ["human"], true],
])("%s, reviewing the work of %j, is independent: %s", (vendor, implementers, expected) => {
  expect(isIndependent(vendor, implementers)).toBe(expected);
});

test("an unknown vendor is a review, but never a second vendor", () => {
  const count = (...vendors) => countVendors(vendors.map((vendor) => ({ vendor })));
  expect([count(), count("unknown"), count("unknown", "openai"), count("google", "openai")]).toEqual([0, 1, 1, 2]);
});

const printing = (value) => `#!/bin/sh\ncat > /dev/null\necho '${JSON.stringify(value)}'\n`;

test("a custom agent named opencode or copilot is still the user's own, with its name as its vendor", async () => {
  const box = new Sandbox();
  const builtIn = "#!/bin/sh\nexit 9\n";
  const programs = { mine: printing(verdict(true).json), opencode: builtIn, copilot: builtIn };
  box.at(box.bin).write(programs);
  const agents = { copilot: { command: ["mine"] }, opencode: { command: ["mine"] } };
  await finishedWork({ tier: "critical", reviewers: ["opencode", "copilot"], agents }, {}, box);
  const { json } = await box.ok("agents", "--json");
  await box.ok("done");

  expect(json.agents.map(({ name }) => name)).toEqual(["codex", "gemini", "claude", "copilot", "opencode"]);
  expect(json.suggestions).toEqual([]);
  expect(receipts(box)).toMatchObject([{ reviews: [{ vendor: "opencode" }, { vendor: "copilot" }] }]);
});

test("an installed CLI is suggested, and the model that answers decides whether its approval is independent", async () => {
  const box = new Sandbox();
  box.env.CLAUDECODE = "1";
  const data = { model: "claude-opus-5", content: JSON.stringify(verdict(true).json) };
  box.at(box.bin).write({ copilot: printing({ type: "assistant.message", data }), opencode: "#!/bin/sh\nexit 9\n" });
  const { stdout } = await box.ok("agents");
  expect(stdout).toContain("foreman config reviewers codex,gemini,claude,copilot");
  expect(stdout).toContain("@anthropic-ai/claude-code --allow-scripts=@anthropic-ai/claude-code");

  const agents = { copilot: { model: "gpt-5.5" } };
  await finishedWork({ reviewers: ["opencode", "copilot"], review: { requireIndependent: true }, agents }, {}, box);
  const { code, json } = await box.foreman("done", "--json");
  expect([code, json.passedOver]).toMatchObject([
    3,
    [
      { reviewer: "copilot", why: "same-vendor" },
      { reviewer: "opencode", why: "unknown-vendor" },
    ],
  ]);
});
