import { expect, test } from "vitest";
import { run, unattended } from "../support/loop";
import { feature, nodeTest, SHOP } from "../support/project";

test("20 features with dependencies end as 20 verified commits that a fresh clone accepts", async () => {
  // Part n is built on part n/2, and priorities ask for the reverse of a workable order.
  const numbers = Array.from({ length: 20 }, (_, index) => index + 1);
  const below = (n) => (n > 1 ? [`part${n >> 1}`] : []);
  const features = numbers.map((n) => feature(`part${n}`, { dependsOn: below(n), priority: 30 - n }));
  const turn = (n) => {
    const value = n > 1 ? `require("./${below(n)}") * 2 + ${n % 2}` : "1";
    const spec = nodeTest({ [`is ${n}`]: `assert.equal(part, ${n});` }, 'const part = require("../src/@ID@");');
    // One file for the whole suite, since node starts a process for each.
    const shell = `echo 'require("../spec/@ID@.spec");' >> test/count.test.js`;
    return { write: { "src/@ID@.js": `module.exports = ${value};\n`, "spec/@ID@.spec.js": spec }, shell };
  };
  const turns = Object.fromEntries(numbers.map((n) => [`part${n}`, [turn(n)]]));
  const box = await unattended({ files: SHOP, checks: { test: "node --test" }, features, turns });

  const { code, summary, output } = await run(box);
  expect(code, output).toBe(0);
  const commits = box.git("rev-list", "--reverse", "HEAD").split("\n").slice(1);
  expect(commits).toHaveLength(20);
  expect(summary.endings).toMatchObject(commits.map((commit) => ({ outcome: "verified", attempts: 1, commit })));

  box.git("clone", "-q", ".", "../clone");
  const clone = box.at("../clone");
  await clone.ok("verify");
  expect((await clone.ok("status", "--json")).json.stats.verified).toBe(20);
  expect((await clone.start("node", ["--test", "--test-reporter=tap"])).stdout).toContain("# pass 21");
});
