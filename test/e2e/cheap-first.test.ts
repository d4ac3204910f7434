import { expect, test } from "vitest";
import { asClaude, run, turnsOf, unattended } from "../support/loop";
import { TestProject } from "../support/project";

const say = { type: "result", result: "Finished.", total_cost_usd: 0.25, modelUsage: { m: { inputTokens: 70 } } };
const draft = (number) => ({ write: { "src/a.js": `// ${number}\n` }, say });
const APPROVE = "echo '{}' > '@OUTSIDE@/acme.json'";

test("the next implementer takes over after two refusals, and every call is on the receipt", async () => {
  const turns = { a: [draft(1), draft(2), { ...draft(3), shell: APPROVE }] };
  const box = asClaude(await unattended({ turns })).script({ reject: "Not yet." });
  expect((await box.ok("config", "implementer", "claude,builder", "--json")).json.value).toEqual(["claude", "builder"]);

  const { code, output, events, endings } = await run(box);
  expect(code, output).toBe(0);
  expect(events[0]).toMatchObject({
    implementer: "claude",
    implementers: ["claude", "builder"],
    caps: { attempts: 5 },
  });
  expect(turnsOf(box)[2].prompt).toContain("Not yet.");
  expect(endings.a).toMatchObject({
    attempts: 3,
    usage: { implementers: ["claude", "builder"], calls: 6, tokens: 140, costUsd: 0.5, callsOfUnknownCost: 4 },
  });
  const [receipt] = box.receipts();
  expect(receipt.implementer.vendors).toEqual(["anthropic", "builder"]);
  expect(receipt.calls.map(({ agent }) => agent).join(" ")).toBe("claude acme claude acme builder acme");

  await box.ok("report", "../report.html");
  const page = box.read("../report.html");
  expect(page).toContain("3 turns: at least 140 tokens, $0.50, plus 1 of 3 calls at unknown cost");
  expect(page).toContain("3 reviews: tokens unknown, cost unknown");
  expect((await box.ok("show", "a")).stdout).toMatch(/red proof skipped.*the change adds no test/);
});

test("preflight tries every implementer, and wants a reviewer that is independent of them all", async () => {
  const box = await unattended({ config: { review: { requireIndependent: true } } });
  const dryRun = async (names) => (await run(box, "--dry-run", "--implementer", names)).summary.error.message;
  expect(await dryRun("builder,codex")).toContain("The implementer codex is not installed");
  expect(await dryRun("builder,acme")).toContain("No reviewer");
});

test("on a board, a low attempt limit hands over sooner, and both vendors count", async () => {
  const box = new TestProject();
  await box.ok("init", "--layout", "ocws");
  const { reviewers, agents } = box.reviewers("acme");
  const writes = (text) => ["sh", "-c", `for to in output output/*/; do echo ${text} > "$to/a.md"; done; true`];
  const builders = { cheap: { command: writes("poor"), vendor: "acme" }, dear: { command: writes("good") } };
  box.write({ "ai/foreman.json": { reviewers, agents: { ...agents, ...builders } } });
  box.script({ evidence: "output/a.md" });
  await box.ok("project", "new", "guide");
  await box.ok("team", "add", "robot-writer", "--role", "executor");
  await box.ok("add", "a", "Write it", "--accept", "It is written", "--run", "grep -rq good output");

  const { code, output, summary } = await run(box, "--implementer", "cheap,dear", "--attempts", "2");
  expect(code, output).toBe(0);
  const [{ attempts, usage }] = summary.endings;
  expect([attempts, usage.implementers, usage.costUsd]).toEqual([2, ["cheap", "dear"], null]);
  const receipt = box.json(box.names().find((file) => /receipt[^/]*\.json$/.test(file)));
  expect(receipt).toMatchObject({ implementer: { vendors: ["acme", "dear"] }, independent: false });
  expect(receipt.calls.map(({ agent }) => agent)).toEqual(["cheap", "dear", "acme"]);
});
