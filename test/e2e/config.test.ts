import fs from "node:fs";
import { expect, test } from "vitest";
import { backlog, CONFIG } from "../support/backlog";
import { lacks } from "../support/platform";
import { TestProject } from "../support/project";

test("sets, reads and unsets, keeping the file's other bytes", async () => {
  const original = '\ufeff{\r\n\t"mine": [1,  2]\r\n}\r\n';
  const box = backlog([]).write({ [CONFIG]: original });
  expect((await box.ok("config", "reviewers", "claude,", "codex", "--json")).json.value).toEqual(["claude", "codex"]);
  await box.ok("config", "reviewers", "--unset");
  expect(box.read(CONFIG)).toBe(original);
  await box.ok("config", "set", "timeouts.check", "60");
  expect((await box.ok("config", "--json")).json).toMatchObject({
    tier: "standard",
    timeouts: { check: 60, review: 900 },
  });
});

test("config and status warn of an unknown key, which can be unset", async () => {
  const box = backlog([]).write({ [CONFIG]: { reviewer: ["codex"], agents: { codex: { modle: "x" } } } });
  for (const verb of ["config", "status"]) {
    expect((await box.ok(verb)).stdout).toMatch(
      /"reviewer".*Did you mean "reviewers"\?\n.*Did you mean "agents.codex.model"/,
    );
    expect((await box.ok(verb, "--json")).json.warnings).toHaveLength(2);
  }
  await box.ok("config", "reviewer", "--unset");
  expect(Object.keys(box.json(CONFIG))).toEqual(["agents"]);
});

test.each([
  ["{}", ["teir", "light"], "Did you mean tier?"],
  ["{}", ["teir", "--unset"], "Did you mean tier?"],
  ["{}", ["tier", "lite"], "not a value"],
  ["{}", ["timeouts.check", "0"], "not a value"],
  ["{}", ["reviewers", "codx"], "codx"],
  ["{}", ["agents.__proto__.model", "x"], "no setting"],
  ["{}", ["agents.local.command", "node review.mjs"], "list of words"],
  ["[]", ["tier", "light"], "the top level"],
  ['{"version":2}', ["tier", "light"], "upgrade foreman"],
  ['{"tier":"critical","tier":"standard"}', ["tier", "light"], "repeats a key"],
])("on %s, config %j is refused", async (text, args, message) => {
  const box = backlog([]).write({ [CONFIG]: text });
  expect(await box.foreman("config", ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.read(CONFIG)).toBe(text);
});

test("fixes a bad value, and hides keys", async () => {
  const box = backlog([]).write({ [CONFIG]: { timeouts: 5, agents: { codex: { env: { API_KEY: "hunter2" } } } } });
  await box.ok("config", "timeouts.check", "5");
  expect((await box.ok("config")).stdout).toMatch(/timeouts\.check = 5\n.*API_KEY = "\(hidden\)"/s);
});

test("agents says what is installed, and puts the implementer's vendor last", async () => {
  const box = backlog([]);
  expect((await box.ok("agents")).stdout).toContain("No reviewer is installed");
  await box.ok("config", "agents.local.command", "--", "node", "--title=a,b");
  await box.ok("config", "reviewers", "codex,local");
  const { json } = await box.ok("agents", "--json", { env: { FOREMAN_IMPLEMENTER: "codex" } });
  expect(json.reviewers).toEqual(["local", "codex"]);
  expect(json.agents.filter(({ installed }) => installed).map(({ name }) => name)).toEqual(["local"]);
});

test("warns of settings for an agent that does not exist", async () => {
  const { stdout } = await backlog([]).ok("config", "agents.codx.model", "x");
  expect(stdout).toMatch(/unknown agent.*codx\. Did you mean "codex"\?/);
});

test.each(["team", "ocws"])("in the %s layout, config and doctor name an unknown key at any depth", async (layout) => {
  const box = new TestProject();
  await box.ok("init", "--layout", layout);
  box.write({ [CONFIG]: { team: { main: { shedule: "" } }, checks: { e2e: { paralel: true } } } });
  for (const verb of ["config", "doctor"]) {
    const { stdout } = await box.foreman(verb);
    expect(stdout).toContain('Did you mean "team.main.schedule"?');
    expect(stdout).toContain('Did you mean "checks.e2e.parallel"?');
  }
});

test("--schema prints the JSON Schema anywhere, and the settings can point to it", async () => {
  const { stdout, json } = await new TestProject().ok("config", "--schema");
  expect(json.properties.tier).toMatchObject({ default: "standard", enum: ["light", "standard", "critical"] });
  const box = backlog([]).write({ "ai/foreman.schema.json": stdout });
  expect((await box.ok("config", "$schema", "./foreman.schema.json", "--json")).json.warnings).toEqual([]);
});

const USER = "../home/.config/foreman/config.json";

test("--global works outside a project, and agents uses it", async () => {
  const box = new TestProject();
  await box.ok("config", "--global", "agents.local.command", "--", "node", "review.mjs");
  await box.ok("config", "--global", "reviewers", "local");
  if (!lacks("file modes")) expect(fs.statSync(box.path(USER)).mode & 0o077).toBe(0);
  expect((await box.ok("agents", "--json")).json.reviewers).toEqual(["local"]);
  const elsewhere = { env: { XDG_CONFIG_HOME: box.path("../xdg") } };
  expect((await box.ok("config", "--global", "reviewers", "--json", elsewhere)).json.sources).toEqual({});
  expect(await box.foreman("config", "--global", "tier", "light")).toMatchObject({ code: 2 });
  await box.ok("config", "--global", "reviewers", "--unset");
  expect(Object.keys(box.json(USER))).toEqual(["version", "agents"]);
});

test("the project's settings lie over the user's, and init hides none of them", async () => {
  const agents = { mine: { command: ["a"], vendor: "x" }, other: { command: ["b"], vendor: "y" } };
  const mine = { reviewers: ["mine"], agents, timeouts: { check: 7, review: 8 }, tier: "light" };
  const box = new TestProject().write({ [USER]: { ...mine, review: { runTests: false, defects: "note" } } });
  await box.ok("init");
  expect(box.json(CONFIG)).toEqual({ version: 1 });
  box.write({ [CONFIG]: { timeouts: { check: 9 }, agents: { mine: { model: "m" }, other: { command: ["c"] } } } });
  const { json } = await box.ok("config", "--json");
  expect(json).toMatchObject({
    reviewers: ["mine"],
    tier: "standard",
    timeouts: { check: 9, review: 8 },
    review: { runTests: false, defects: "refuse" },
    sources: { "timeouts.check": CONFIG, "timeouts.review": box.path(USER) },
    warnings: [expect.stringContaining('"tier"'), expect.stringContaining('"review.defects"')],
  });
  expect(json.agents).toEqual({ mine: { ...agents.mine, model: "m" }, other: { command: ["c"] } });
  expect((await box.ok("config", "reviewers", "mine")).stdout).toMatch(/From ai.foreman.json: reviewers.*CI will not/s);

  box.write({ [USER]: { timeouts: { check: "long" } } });
  const { findings } = (await box.foreman("doctor", "--json")).json;
  expect(findings).toContainEqual(expect.objectContaining({ kind: "unreadable", path: box.path(USER) }));
});

test("checks.NAME.command is stored with the checks, and survives a scan", async () => {
  const box = new TestProject().write({ "package.json": { scripts: { test: "node --test", lint: "eslint ." } } });
  const { checks: found } = (await box.ok("init", "--json")).json;
  await box.ok("config", "checks.test.command", "make a && make b");
  await box.ok("config", "checks.lint.command", "");
  expect((await box.ok("init", "--json")).json.checks).toEqual({ test: "make a && make b" });
  expect(box.json(CONFIG)).toEqual({ version: 1 });
  expect((await box.ok("config", "checks.test.command", "--unset", "--json")).json).toMatchObject({
    value: found.test,
    sources: { "checks.test.command": "ai/capabilities.json" },
  });
});
