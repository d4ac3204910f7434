import fs from "node:fs";
import { expect, test } from "vitest";
import { handBoard } from "../support/ocws";
import { feature, listOf } from "../support/project";
import { Sandbox } from "../support/sandbox";

const LOG = "shared-context/FEEDBACK-LOG.md";
const said = async (box, ...args) => (await box.ok(...args)).stdout;
const findings = async (box, ...flags) => (await box.foreman("doctor", "--json", ...flags)).json.findings;

async function isDenied(box, agent, tool_name, tool_input) {
  const input = JSON.stringify({ cwd: box.dir, tool_name, tool_input });
  return (await said(box, "hook", "pre-tool-use", "--input", input, "--as", agent)).includes("belongs to");
}

test.concurrent("a member joins the board, works under either name, leaves and comes back", async () => {
  const box = new Sandbox();
  await box.ok("init", "--layout", "team");
  await box.ok("team", "add", "kelly", "--role", "Writes posts", "--schedule", "0 * * * *");
  expect((await box.ok("team", "add", "kelly", "--role", "executor", "--json")).json).toMatchObject({
    name: "kelly",
    path: "agents/kelly",
    role: "Writes posts",
    roles: ["executor"],
    startedBoard: true,
  });
  await box.ok("team", "add", "robot-kelly", "--role", "Helps the auditor");
  await box.ok("team", "add", "小红", "--role", "planner", "--schedule", "0 * * * *");
  expect((await box.ok("team", "list", "--json")).json.members).toMatchObject([
    { name: "main", roles: [] },
    { name: "kelly", role: "Helps the auditor", roles: ["executor"] },
    { name: "小红", robot: "robot-小红", roles: ["planner"] },
  ]);
  expect(await said(box, "team", "schedule")).toMatch(/agents add (agent-\w{8}) --workspace \S+小红.*--agent \1 /s);

  // Both were due long ago, and have written no log.
  for (const file of ["agents/kelly/SOUL.md", "agents/小红/SOUL.md", "ai/foreman.json"])
    fs.utimesSync(box.path(file), 1, 1);
  const faults = async () => (await findings(box)).map(({ kind, member }) => `${kind} ${member}`);
  expect(await faults()).toEqual(["stale-output kelly", "stale-output 小红"]);
  await box.ok("project", "new", "site");
  await box.ok("add", "post", "Write a post", "--accept", "It is short");
  await box.ok("assign", "post", "kelly", "--as", "小红");
  expect(await faults()).toEqual(["stale-output kelly"]);
  await box.ok("next", "--as", "kelly");
  expect(await faults()).toEqual([]);

  await box.ok("remember", "Likes herons", "--keep", "--as", "robot-kelly");
  box.write({ "20-robots/robot-kelly/MEMORY.md": "- An older note\n" });
  const context = await said(box.at("20-robots/robot-kelly"), "context", "--direct");
  expect(context).toMatch(/^You are kelly .*Likes herons.*An older note.*Write a post/s);
  expect(context).not.toMatch(/You are robot-|you are the owner/);
  const write = { file_path: box.path("20-robots/robot-kelly/MEMORY.md") };
  expect(await isDenied(box, "kelly", "Write", write)).toBe(false);
  expect(await isDenied(box, "robot-kelly", "Write", { file_path: box.path("agents/kelly/SOUL.md") })).toBe(false);
  expect(await isDenied(box, "小红", "Write", write)).toBe(true);
  expect(await isDenied(box, "小红", "Bash", { command: "rm -r 20-robots/robot-kelly" })).toBe(true);

  expect(await said(box, "team", "remove", "kelly")).toMatch(/TASK-001-post is working.*release.*schedule --apply/s);
  expect((await box.ok("team", "schedule", "--json")).json.members).toEqual(["小红"]);
  expect(await faults()).toEqual(["removed-assignee kelly"]);
  for (const verb of ["context", "next"])
    expect((await box.foreman(verb, "--as", "kelly")).stderr).toContain("kelly was removed");
  expect(await isDenied(box, "小红", "Write", write)).toBe(true);
  expect((await box.ok("team", "add", "kelly", "--json")).json).toMatchObject({
    restored: true,
    schedule: "0 * * * *",
  });
  expect(await said(box, "context", "--as", "kelly", "--direct")).toBe(context);
});

test.concurrent("a robot with a soul stays in its team, and doctor merges the log that it once kept", async () => {
  const home = "20-robots/robot-old";
  const stray =
    "# FEEDBACK-LOG.md\n\n- 2026-03-01: Cite sources (via main)\n- No emoji\n\n## Titles\n\nKeep them\nshort\n";
  const box = new Sandbox().write({
    "10-projects/.gitkeep": "",
    "ai/foreman.json": { team: { "robot-old": { role: "executor" } } },
    [LOG]: "- No emoji\n",
    [`${home}/SOUL.md`]: "An old soul\n",
    [`${home}/USER.md`]: "# User\n",
    [`${home}/AGENTS.md`]: "# Rules\n",
    [`${home}/${LOG}`]: stray,
  });
  await box.at(home).ok("remember", "Give prices", "--team");
  expect(await findings(box, "--fix")).toMatchObject([{ kind: "stray-log", fixed: true }]);
  expect(box.read(`${home}/${LOG}.merged`)).toBe(stray);
  expect(box.read(LOG).match(/No emoji/g)).toHaveLength(1);
  expect(await findings(box)).toEqual([]);

  await box.ok("team", "add", "old", "--role", "Once a planner");
  const context = await said(box.at(home), "context");
  for (const text of ["robot-old (Once a planner)", "robot-old: executor.", "An old soul", "Give prices"])
    expect(context).toContain(text);
  for (const text of ["2026-03-01: Cite sources (via main)", "Titles: Keep them short"])
    expect(context).toContain(text);
  expect((await box.ok("team", "add", "ann", "--json")).json).toMatchObject({ path: "agents/ann", offBoard: true });
});

test.concurrent("beside a list, a short name keeps its claim, and an executor with no task gets a feature", async () => {
  const box = handBoard("later").write({ "ai/feature_list.json": listOf([feature("cart"), feature("pay")]) });
  box.git("init", "-q");
  box.commit();
  const nextFor = async (name) => (await box.foreman("next", "--as", name, "--json")).json;
  expect((await nextFor("writer")).feature.id).toBe("cart");
  expect((await nextFor("planner")).jobs).toMatchObject([{ move: "assign" }]);
  await box.ok("add", "tax", "Add tax", "--as", "planner");
  expect(box.json("ai/feature_list.json").features.map(({ id }) => id)).toContain("tax");
  expect((await box.ok("next", "--no-branch", "-d", "--as", "planner", "--json")).json.feature.id).toBe("pay");
  await box.ok("assign", "TASK-001", "writer");
  expect(await nextFor("writer")).toMatchObject({ feature: { id: "cart" }, resumed: true });
  expect((await box.foreman("done", "--as", "writer", "--json")).json.feature.id).toBe("cart");
  await box.ok("release", "cart");
  expect((await nextFor("writer")).feature.state).toBe("working");
  expect(await nextFor("robot-editor")).toMatchObject({ complete: false, jobs: [] });

  expect((await nextFor("editor")).feature.id).toBe("cart");
  expect(await said(box, "team", "remove", "editor")).toMatch(/cart stays claimed.*: foreman release cart\n/);
  expect(await said(box, "add", "draft", "Draft it", "--project", "guide", "--depends", "TASK-001")).toMatch(
    /until \S+TASK-001-notes \(working\) is archived.*Next: foreman status\n$/s,
  );
});
