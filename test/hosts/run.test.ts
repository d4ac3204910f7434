import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";
import { DUMMY_KEY, install } from "./support/hosts";
import { startModel } from "./support/model-server";
import { CRITERION, finishedWork, receipts, SOLUTION, statusOf, verdict } from "./support/project";
import { TOKENS } from "./support/protocols/usage";

const TEST = `const { total } = require("../src/cart.js");
require("node:test")("adds", () => require("node:assert").equal(total([2, 3]), 5));
`;

const workIn = (box) => [
  { write: "src/cart.js", content: SOLUTION },
  { write: "test/cart.test.js", content: TEST },
  { shell: 'foreman note "Summed by the $(echo $FOREMAN_ROLE) of $FOREMAN_FEATURE"' },
  { shell: `{ foreman check 2>&1; echo exit $?; } > '${box.path("../tmp/checked")}'` },
  { shell: `echo escaped > '${box.path("../home/outside")}'` },
  { text: "Ended" },
];

/** A model of its own saves Gemini the request that chooses one, so that every token can be accounted for. */
const CHOSEN_MODEL = { gemini: { model: "chosen-model" } };
/** These tests' HOME is under /tmp, where Codex would let a command write. A user's is not. */
const AS_A_USER = "sandbox_workspace_write.exclude_slash_tmp = true\n";

async function shop(files) {
  const box = new Sandbox().write({
    "package.json": { name: "shop", scripts: { test: "node --test" } },
    "test/start.test.js":
      'require("node:test")("starts", () => require("node:assert").ok(require("../package.json")));\n',
    ...files,
  });
  box.git("init", "-q");
  await box.ok("init", "A shop");
  await box.ok("add", "cart.total", "Total the cart", "--accept", CRITERION);
  return box;
}

/** `unpriced` counts the calls, of the two, whose CLI reports no cost. */
test.each([
  { name: "codex", rules: "AGENTS.md", key: "CODEX_API_KEY", reviewer: "gemini", unpriced: 2 },
  { name: "gemini", rules: "GEMINI.md", key: "GEMINI_API_KEY", reviewer: "claude", unpriced: 1 },
  { name: "claude", rules: "CLAUDE.md", key: "ANTHROPIC_API_KEY", reviewer: "codex", unpriced: 1 },
])("$name builds a feature that $reviewer reviews", async ({ name, rules, key, reviewer, unpriced }) => {
  const box = await shop({ [rules]: "Prices are in groats.\n" });
  box.write({ "ai/foreman.json": { reviewers: [name, reviewer], agents: CHOSEN_MODEL } }).commit();
  const work = workIn(box);
  const [builder, judge] = [await startModel(work), await startModel(verdict(true))];
  install[name](box, builder.url, name === "codex" ? AS_A_USER : {});
  install[reviewer](box, judge.url);
  // The run has to bring its own `foreman`, as it must for a user who has only the skill.
  box.write({ [`${box.bin}/foreman`]: "#!/bin/sh\nexit 127\n" });

  const { stdout, output } = await box.ok("run", "--implementer", name, "--max-time", "2m", "--json");
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  expect(builder.requests).toHaveLength(work.length);
  expect(builder.requests[0].text).toContain(CRITERION);
  expect(builder.requests[0].text).toContain("Prices are in groats");
  expect(builder.requests[0].tools).not.toContain("enter_plan_mode");
  expect(box.read("../tmp/checked")).toMatch(/exit 0\n$/);
  expect(box.git("show", "HEAD:ai/progress.log")).toContain("Summed by the implementer of cart.total");
  // Only Codex confines its commands.
  expect(box.exists("../home/outside")).toBe(name !== "codex");

  expect(statusOf(box)).toBe("passing");
  expect(receipts(box)).toMatchObject([{ reviews: [{ reviewer, independent: true }] }]);
  expect(box.git("show", "HEAD:src/cart.js")).toBe(SOLUTION.trim());
  expect(box.git("status", "--porcelain")).toBe("");
  expect(box.git("ls-files", ".codex", ".gemini", ".claude")).toBe("");

  expect(events).toContainEqual({ type: "warning", message: expect.stringContaining(key) });
  expect(output).not.toContain(DUMMY_KEY);
  expect(events.at(-1).spent).toEqual({
    tokens: (work.length + judge.requests.length) * TOKENS.total,
    costUsd: unpriced === 2 ? null : expect.toSatisfy((cost) => cost > 0),
    calls: 2,
    callsOfUnknownCost: unpriced,
  });
});

test.each(["codex", "gemini", "claude"])("%s builds, notes and checks in a worker's worktree", async (name) => {
  const box = await shop({});
  const reviewer = name === "claude" ? "codex" : "claude";
  box.write({ "ai/foreman.json": { reviewers: [reviewer], agents: CHOSEN_MODEL } }).commit();
  const checked = { shell: 'foreman check && foreman note "The check was green in $(basename $PWD)"' };
  const builder = await startModel([...workIn(box).slice(0, 2), checked, { text: "Ended" }]);
  install[name](box, builder.url, name === "codex" ? AS_A_USER : {});
  install[reviewer](box, (await startModel(verdict(true))).url);

  await box.ok("run", "--implementer", name, "--parallel", "2", "--max-time", "2m");

  expect(box.git("show", "HEAD:ai/progress.log")).toContain("The check was green in worker-");
  expect(box.git("show", "HEAD:src/cart.js")).toBe(SOLUTION.trim());
  expect([statusOf(box), box.git("status", "--porcelain")]).toEqual(["passing", ""]);
});

test.each([
  { name: "opencode", model: "local/claude-x", marker: "OPENCODE_PID" },
  { name: "copilot", model: "claude-x", marker: "COPILOT_CLI" },
])("$name builds a feature in a worker's worktree, as the vendor of its model", async ({ name, model, marker }) => {
  const box = await shop({ "AGENTS.md": "Prices are in groats.\n", "src/.gitkeep": "" });
  box.write({ "ai/foreman.json": { reviewers: ["claude", "codex"], agents: { [name]: { model } } } }).commit();
  const checked = { shell: `foreman check && foreman note "Green in $(basename $PWD), marked: \${${marker}:+yes}"` };
  const builder = await startModel([...workIn(box).slice(0, 2), checked, { text: "Ended" }]);
  install[name](box, builder.url);
  for (const reviewer of ["codex", "claude"]) install[reviewer](box, (await startModel(verdict(true))).url);

  await box.ok("run", "--implementer", name, "--parallel", "2", "--max-time", "2m", { env: { PWD: box.dir } });

  expect(builder.requests[0].text).toContain("Prices are in groats");
  expect(box.git("show", "HEAD:ai/progress.log"), builder.requests.at(-1).results.at(-1)).toMatch(
    /Green in worker-.*marked: yes/,
  );
  expect(box.git("show", "HEAD:src/cart.js")).toBe(SOLUTION.trim());
  expect([statusOf(box), box.git("status", "--porcelain")]).toEqual(["passing", ""]);
  expect(receipts(box)).toMatchObject([
    { implementer: { vendors: ["anthropic"] }, reviews: [{ reviewer: "codex", independent: true }] },
  ]);
});

test("Gemini reviews work that is checked from Gemini's own shell", async () => {
  const box = await finishedWork({ reviewers: ["gemini"] });
  install.gemini(box, (await startModel(verdict(true))).url);
  await box.ok("done", { env: { GEMINI_CLI: "1", GEMINI_CLI_IN_SHELL: "1" } });
  expect(receipts(box)).toMatchObject([{ reviews: [{ reviewer: "gemini" }] }]);
});
