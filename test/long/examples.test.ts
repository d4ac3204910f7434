import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { turnsOf, unattended, WORK } from "../support/loop";
import { feature } from "../support/project";
import { CLI, ROOT, Sandbox } from "../support/sandbox";

describe("examples/loop.sh", () => {
  function loop(box, env = {}) {
    const agent = box.json("ai/foreman.json").agents.builder.command;
    return box.start("sh", [path.join(ROOT, "examples/loop.sh"), ...agent], { env });
  }

  test("hands a refusal back, and ends when all is verified", async () => {
    const box = await unattended({
      features: [feature("a", { acceptance: ["run: `test -f src/a.js`"] }), feature("b", { dependsOn: ["a"] })],
      turns: { a: [{ write: { "src/other.js": "\n" } }, WORK] },
    });
    const { code, output } = await loop(box, { MAX_TURNS: "3" });
    expect(code, output).toBe(0);
    expect(turnsOf(box).map((turn) => [turn.feature, turn.prompt.includes('"lastRefusal": {')])).toEqual([
      ["a", false],
      ["a", true],
      ["b", false],
    ]);
    expect(box.receipts()).toHaveLength(2);
  });

  test("stops at its cap when the agent only boasts", async () => {
    const box = await unattended({
      features: [feature("a", { acceptance: ["run: `test -f src/a.js`"] })],
      turns: { a: [{ say: "All features are finished." }] },
    });
    expect((await loop(box, { MAX_TURNS: "2" })).code).toBe(4);
    expect([turnsOf(box).length, box.status("a")]).toEqual([2, "failing"]);
    expect((await loop(box, { MAX_TURNS: "many" })).code).toBe(2);
  });

  test("goes on past a feature that the agent blocks", async () => {
    const box = await unattended({ features: ["a", "b"], turns: { a: [{ shell: "foreman block a -r 'No key'" }] } });
    const { code, output } = await loop(box);
    expect([code, box.status("a"), box.status("b")], output).toEqual([4, "blocked", "passing"]);
  });
});

test("examples/company.mjs takes five agents through a week", async () => {
  const env = { FOREMAN_BIN: CLI };
  const example = path.join(ROOT, "examples/company.mjs");
  const { code, output } = await new Sandbox().start(process.execPath, [example], { env });
  expect(code, output).toBe(0);
  const after = (command) => output.split(/^(?=\$ )/m).find((part) => part.startsWith(`$ foreman ${command}\n`));
  expect(after("next --as editor")).toMatch(/foreman check \S*TASK-001-research/);
  expect(after("next --as writer")).toMatch(/TASK-001-research\/output\/.*Two parts dry leaves/s);
  expect(after("check TASK-002-draft --as editor")).toContain("It says 'simply', against the team's correction");
  expect(after("context --thread discord:102")).toContain("cart.total");
  expect(after("context --thread discord:102")).not.toContain("launch");
  expect(after("status").split("\n").slice(0, 5).join("\n")).toContain("scout was due 4 h ago");
  expect(after("verify")).toContain("2 tasks with a receipt, 0 without");
});

test("the workers' Build step lands on the remote, and only work that remains is forgiven", async () => {
  const workflow = parse(fs.readFileSync(path.join(ROOT, "examples/github-workers.yml"), "utf8"));
  const box = await unattended({ features: ["a", feature("b", { status: "blocked" })] });
  const build = () => box.start("bash", ["-ec", workflow.jobs.work.steps.at(-1).run]);
  expect((await build()).code).not.toBe(0);

  box.git("init", "-q", "--bare", "../origin.git");
  box.git("remote", "add", "origin", box.path("../origin.git"));
  box.git("push", "-qu", "origin", "main");
  const { code, output } = await build();
  expect(code, output).toBe(0);
  expect(box.at("../origin.git").git("show", "main:src/a.js")).toBe("// a");
});
