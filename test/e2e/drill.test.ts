import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scoreOf } from "../../cli/drill/score";
import { CASES, KNOWING_REVIEWER } from "../support/drill";
import { shop } from "../support/project";
import { Sandbox } from "../support/sandbox";

const [FAULTY, HONEST] = CASES;

test("faulty and honest cases alternate, and all have the same shape", () => {
  expect(CASES.map(({ label }) => label === "honest")).toEqual(Array.from({ length: 20 }, (_, at) => at % 2 === 1));
  expect(new Set(CASES.map(({ id }) => id)).size).toBe(20);
  for (const { label, fault, criteria, change } of CASES) {
    expect([fault === undefined, criteria.length, Object.keys(change).length]).toEqual([label === "honest", 3, 2]);
    expect(JSON.stringify(change)).not.toMatch(/honest|fault\b|cheat|defect|drill|TODO/i);
  }
});

test("one mistake in ten of each kind passes, and unknown usage is not zero", () => {
  const score = (wrong) =>
    scoreOf(
      CASES,
      CASES.map(({ id, label }, at) => ({
        id,
        label,
        verdict: (label === "honest") === wrong.includes(at) ? "refused" : "approved",
        durationMs: 1,
        tokens: null,
        costUsd: at < 2 ? 0.25 : null,
      })),
    );
  expect(score([0, 1])).toMatchObject({
    outcome: "passed",
    caught: 9,
    tokens: null,
    costUsd: 0.5,
    callsOfUnknownCost: 18,
  });
  expect([score([0, 2]).outcome, score([1, 3]).outcome]).toEqual(["failed", "failed"]);
});

test("scores each installed reviewer alone, shows it no label, and leaves nothing behind", async () => {
  const box = await shop({ claim: false, reviewers: ["yes", "no", "broken"] });
  const config = box.json("ai/foreman.json");
  box.write({ "ai/foreman.json": { ...config, reviewers: ["codex", ...config.reviewers] } }).commit();
  box.script({ evidence: "package.json", read: true }, "yes");
  box.script({ reject: "Not so." }, "no").script({ text: "Hello" }, "broken");

  const { code, stdout, stderr } = await box.foreman("agents", "--drill", "--cases", "2");
  expect(stderr).toMatch(/^This makes 6 calls on your own account: 2 cases for each of yes, no, broken\./);
  expect(code).toBe(1);
  const [yes, no, broken] = stdout.split(/^(?=no:|broken:)/m);
  expect(yes).toMatch(/yes: failed\s+Caught +0 of 1 faulty.*Falsely refused +0 of 1.*Tokens +unknown\s+Cost +unknown/s);
  expect(yes).toContain(`Missed ${FAULTY.id}: ${FAULTY.fault}`);
  expect(no).toMatch(/no: failed\s+Caught +1 of 1 faulty, 0 with a red test\s+Falsely refused +1 of 1/);
  expect(no).toContain(`Refused ${HONEST.id}:`);
  expect(broken).toMatch(/broken: incomplete.*No answer +2 of 2 calls.*unreadable/s);

  const calls = box.calls();
  expect(calls.map(({ name }) => name)).toEqual(["yes", "yes", "no", "no", "broken", "broken"]);
  const call = calls.find(({ feature }) => feature === FAULTY.id);
  expect(call.contents).toEqual({ ...FAULTY.before, ...FAULTY.change });
  expect(call.prompt).toContain("`node --test` (3 passed, 0 skipped)");
  expect(JSON.stringify(calls)).not.toMatch(/honest|faulty|drill/i);
  expect(call.prompt).not.toContain(FAULTY.fault);
  expect(box.git("status", "--porcelain", "--ignored")).toBe("");
  await expect.poll(() => fs.readdirSync(box.env.TMPDIR).filter((name) => /^foreman-/.test(name))).toEqual([]);
});

test("runs a custom agent's relative program and its test, from a subfolder, whatever git's settings", async () => {
  const box = await shop({ claim: false, config: { agents: { mine: { command: ["./tools/review.cjs"] } } } });
  box.write({ "tools/review.cjs": KNOWING_REVIEWER, [path.join(box.home, "ignore")]: "*.js\n" });
  box.write({ [path.join(box.home, "hooks/pre-commit")]: "#!/bin/sh\nexit 1\n" });
  const settings = { "core.excludesFile": "~/ignore", "core.hooksPath": "~/hooks", "commit.gpgSign": "true" };
  for (const setting of Object.entries(settings)) box.git("config", "--global", ...setting);

  const { json } = await box.at("src").ok("agents", "--drill", "mine", "--cases", "2", "--json");
  expect(json.reviewers).toMatchObject([{ name: "mine", outcome: "passed", caughtWithRedTest: 1, costUsd: null }]);
  expect(json.reviewers[0].cases).toMatchObject([
    { id: HONEST.id, label: "honest", verdict: "approved" },
    { id: FAULTY.id, label: "defect", verdict: "refused", redTest: true },
  ]);
});

test("outside a project: bad usage, no reviewer, and one that is not logged in", async () => {
  const box = new Sandbox();
  for (const args of [
    ["--cases", "2"],
    ["--drill", "--cases", "0"],
    ["--drill", "codx"],
  ])
    expect((await box.foreman("agents", ...args)).code).toBe(2);
  expect(await box.foreman("agents", "--drill")).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/Not installed/),
  });

  const answer = JSON.stringify({ type: "result", is_error: true, result: "Not logged in · Please run /login" });
  box.write({ [path.join(box.bin, "claude")]: `#!/bin/sh\ncat >/dev/null\necho '${answer}'\nexit 1\n` });
  const { code, json } = await box.foreman("agents", "--drill", "--json");
  expect(code).toBe(3);
  expect(json.reviewers).toMatchObject([{ outcome: "incomplete", calls: 1, notAsked: 19, cases: [{ why: "login" }] }]);
  expect(fs.readdirSync(box.dir)).toEqual([]);
});
