import fs from "node:fs";
import { expect, test } from "vitest";
import { receiptParts } from "../../cli/commands/render/report/receipt";
import { handBoard, PROJECT, taskFolder } from "../support/ocws";
import { feature, listOf } from "../support/project";
import { CLI, Sandbox } from "../support/sandbox";

const CODE = `10-projects/${PROJECT}/my site`;
const STREAMS = "projects/bakery/workstreams";
const stream = (name, blockers) => ({
  [`${STREAMS}/${name}/BRIEF.md`]: `Objective: Open\nthread_id: discord:${name}\n`,
  [`${STREAMS}/${name}/STATUS.md`]: `Phase: Started\nNext: Go on\nBlockers: ${blockers}\n`,
});

function company() {
  const box = handBoard("later", [{ state: "failed" }, { name: "TASK-002-odd" }]).write({
    "SOUL.md": "# Lead\n",
    "agents/scout/SOUL.md": "# Scout\n",
    "intel/NEWS.md": "Old news\n",
    "ai/foreman.json": { version: 1, team: { scout: { writes: ["intel/NEWS.md"], schedule: "0 8 * * *" } } },
    [`${CODE}/ai/feature_list.json`]: listOf([feature("cart", { status: "blocked" }), feature("pay")]),
    "tools/broken/ai/feature_list.json": "{",
    "projects/bakery/tick.md":
      "## To do\n- [ ] Bake\n## Waiting\n- [ ] Menu (`workstreams/menu`)\n## Done\n- [x] Sweep\n",
    ...stream("menu", "No oven"),
    ...stream("sign", "None"),
  });
  box.edit(`${taskFolder("TASK-002-odd")}/task.md`, "`new`", "`paused`");
  for (const file of ["agents/scout/SOUL.md", "intel/NEWS.md"]) fs.utimesSync(box.path(file), 1e9, 1e9);
  return box;
}

test("at the root, the three verbs show the same needs, whose commands work there", async () => {
  const box = company();
  // With no planner, a failed task is the owner's to assign.
  fs.rmSync(box.path("20-robots/robot-planner"), { recursive: true });
  const { stats, overview } = (await box.ok("status", "--json")).json;
  expect(stats).toMatchObject({ total: 1, failed: 1 });
  expect(overview.needs.map(({ kind, folder, id, detail }) => [kind, folder, id ?? detail])).toEqual([
    ["error", undefined, expect.stringContaining('unknown state "paused"')],
    ["error", undefined, expect.stringContaining("scout was due")],
    ["error", "tools/broken", expect.stringContaining("ai/feature_list.json")],
    ["failed", undefined, `${PROJECT}/TASK-001-notes`],
    ["blocked", undefined, "bakery/menu"],
    ["blocked", CODE, "cart"],
    ["claimed", "projects/bakery", expect.stringContaining("no receipt")],
  ]);
  const names = ["Board", `${CODE}/ai/feature_list.json`, "projects/bakery/tick.md", "Workstreams", "Team"];
  expect(overview.parts.map(({ name }) => name)).toEqual(names);

  const commands = overview.needs.map(({ command }) => command);
  for (const verb of ["status", "context"]) {
    const { stdout } = await box.ok(verb);
    expect(stdout).toMatch(
      /^7 things need you: 3 errors, 1 failed, 2 blocked, 1 unverified\..*\nNext: foreman doctor\n$/s,
    );
    for (const words of [...commands, ...names, "1 scheduled, 1 late"]) expect(stdout).toContain(words);
  }
  const { file, needs, states } = (await box.ok("report", "--json")).json;
  expect(needs.map(({ command }) => command)).toEqual(expect.arrayContaining(commands));
  expect(needs.filter(({ detail }) => detail.includes("scout was due"))).toHaveLength(1);
  expect(states).toMatchObject({ failed: 1, blocked: 2, open: 2, claimed: 1 });
  expect(fs.readFileSync(file, "utf8")).toMatch(/<a class="id" href="#f\d">[^<]*my site: cart</);

  const pasted = overview.needs.filter(({ id }) => id).map(({ command }) => command);
  const script = `foreman() { "${process.execPath}" "${CLI}" "$@"; }; ${pasted.join(" && ")}`;
  expect(await box.start("sh", ["-c", script])).toMatchObject({ code: 0 });
  expect((await box.ok("status", "-q")).stdout).toMatch(/^4 things need you\. Board: 1 task: 1 assigned\.\n$/);

  for (const caller of [
    ["--as", "robot-writer"],
    ["--as", "scout"],
    ["--thread", "discord:sign"],
    ["-C", CODE],
  ])
    expect((await box.ok("context", ...caller)).stdout).not.toMatch(/needs? you|tools\/broken/);
});

test("a robot's work is not the owner's, and a mistake in the settings hides nothing", async () => {
  const old = ["TASK-002-a", "TASK-003-b"].map((name) => ({ name, state: "archived" }));
  const box = handBoard("later", [{ state: "failed" }, ...old]).write({
    "agents/planner/SOUL.md": "# Planner\n",
    "agents/writer/SOUL.md": "# Writer\n",
    "shop/ai/feature_list.json": listOf([feature("cart", { dependsOn: ["nowhere"] })]),
    "shop/tick.md": "## To do\n- [ ] Bake\n## Done\n- [x] Sweep\n",
  });
  const { overview } = (await box.ok("status", "--json")).json;
  expect(overview.needs.map(({ command }) => command)).toEqual([
    "foreman -C shop doctor",
    "foreman list --status claimed",
  ]);
  expect(overview.parts.find(({ name }) => name === "shop/tick.md").next).toBe("foreman -C shop import tick.md");
  const { needs } = (await box.ok("report", "--json")).json;
  expect(needs.filter(({ id }) => id).map(({ kind, robot }) => robot ?? kind)).toEqual([
    "robot-planner",
    "claimed",
    "claimed",
  ]);
  expect((await box.foreman("doctor")).stdout).toMatch(/Error: shop: .*nowhere.*\n {2}See: foreman -C shop doctor/);
  expect((await box.foreman("next", "--as", "planner")).stdout).toMatch(/--auto --as planner\n$/);
  expect((await box.ok("assign", "TASK-001", "robot-writer")).stdout).toMatch(/next --as writer\n$/);

  const broken = await box.write({ "ai/foreman.json": { tier: "huge" } }).foreman("status", "--json");
  expect(broken).toMatchObject({ code: 2, json: { error: expect.stringContaining("tier") } });
  expect(broken.json.overview.parts.map(({ kind }) => kind)).toEqual(["board", "list", "list", "team"]);
  expect(broken.json.overview.needs.filter(({ detail }) => detail.includes("tier"))).toHaveLength(1);
});

test("doctor at the root names a broken dependency in the tick.md of a project with workstreams", async () => {
  const tick = "### TASK-001 · Menu\n\n```yaml\nstatus: todo\ntags: [menu]\ndepends_on: [TASK-009]\n```\n";
  const box = new Sandbox().write({ ...stream("menu", "None"), "projects/bakery/TICK.md": tick });
  expect((await box.foreman("doctor")).stdout).toMatch(/Error: projects\/bakery: .*TASK-009/);
});

test("one agent alone has a status and a context, and a list that cannot be read does not hide it", async () => {
  const box = new Sandbox().write({ "SOUL.md": "# Soul\n", "USER.md": "# User\n", "AGENTS.md": "# Rules\n" });
  for (const verb of ["status", "context"])
    expect((await box.ok(verb)).stdout).toMatch(/^Nothing needs you.*1 member.*Next: foreman context --as main\n$/s);
  box.write({ "ai/feature_list.json": "{" });
  expect(await box.foreman("status", "--json")).toMatchObject({
    code: 2,
    json: { error: expect.stringContaining("feature_list.json"), overview: { parts: [{ kind: "team" }] } },
  });
});

test("the report's command for a concern names the task's project, or the folder of the list", () => {
  const reviews = [{ reviewer: "r", summary: "", criteria: [], concerns: ["It is slow"] }];
  const receipt = { feature: "cart", reviews, criteria: [], checks: [], findings: [], passedOver: [], files: {} };
  const shown = (item) => JSON.stringify(receiptParts(receipt, item, new Map()));
  expect(shown({ project: PROJECT })).toMatch(/foreman add cart-concern-1 [^<]* --project PRJ-001-guide</);
  expect(shown({ folder: "site" })).toContain("foreman -C site add cart-concern-1 ");
});
