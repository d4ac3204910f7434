import { expect, test } from "vitest";
import { handBoard } from "../support/ocws";
import { shop } from "../support/project";
import { Sandbox } from "../support/sandbox";

const said = async (box, ...args) => {
  const { stdout, stderr } = await box.foreman(...args);
  return stdout + stderr;
};

test("on a finished board, only a sponsor is told to add a task", async () => {
  const box = handBoard("later", [{ state: "archived" }]);
  expect(await said(box, "next", "--as", "robot-planner")).toContain("Next: nothing waits for you");
  expect(await said(box, "next", "--as", "robot-sponsor")).toMatch(/Next: foreman add .* --as robot-sponsor/);
});

test("a board is listed by its tasks' own states, which a feature list refuses", async () => {
  const box = handBoard("later", [{ state: "working" }, { name: "TASK-002-old", state: "archived" }]);
  for (const state of ["working", "archived"])
    expect(JSON.parse(await said(box, "list", "--status", state, "--json")).features).toMatchObject([{ state }]);
  const list = await shop({ claim: false });
  expect(await said(list, "list", "--status", "working")).toMatch(/Only a task on an OCWS board.*failing/s);
});

test("a task that is light by the settings needs no audit", async () => {
  const box = handBoard("later", [{ state: "archived" }]);
  expect(await said(box, "doctor", "--json")).toContain("unaudited");
  box.write({ "ai/foreman.json": { version: 1, tier: "light" } });
  expect(await said(box, "doctor", "--json")).not.toContain("unaudited");
});

test("a member who is no robot gets its context on a board", async () => {
  const box = handBoard("later").write({ "agents/scout/SOUL.md": "Finds the news\n" });
  const { stdout } = await box.ok("context", "--as", "scout");
  expect(stdout).toContain("Finds the news");
  expect(stdout).not.toContain("owner");
});

test("with no feature list, list points to the workstreams or the team", async () => {
  const streams = new Sandbox();
  await streams.ok("project", "new", "cafe");
  expect(await said(streams, "list")).toContain("foreman stream list");
  const team = await said(new Sandbox().write({ "SOUL.md": "Lead\n" }), "list");
  expect(team).toContain("foreman team list");
  expect(team).not.toContain("stream list");
});

test("a light task in a tick.md is told to add its criterion by hand", async () => {
  const box = new Sandbox().write({ "tick.md": "- [ ] Write the menu\n", "ai/foreman.json": { tier: "light" } });
  box.git("init");
  box.commit();
  await box.ok("next");
  const advice = await said(box.write({ "menu.txt": "Soup\n" }), "done");
  expect(advice).toContain("in tick.md, give the task the line");
  expect(advice).not.toContain("foreman edit");
  const append = (line) => box.write({ "tick.md": `${box.read("tick.md")}  ${line}\n` });
  expect(await said(append("- run: `test -s menu.txt`"), "done")).toContain("tick.md: the criteria changed");
  await append("- [ ] Write the menu").ok("done");
});

test("a blocked feature passes when it is named and the gate passes", async () => {
  const box = await shop({ checks: {} });
  await box.ok("block", "-r", "No key yet");
  await box.write({ "src/total.js": "exports.total = () => 0;\n" }).ok("done", "cart.total");
  expect(box.status()).toBe("passing");
});

test("a run with no implementer installed says how to name another", async () => {
  const box = await shop({ claim: false });
  expect(await said(box, "run", "--dry-run")).toMatch(/npm install -g .*name another with --implementer/s);
});
