import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { withFreePort } from "../../cli/system/port";
import { buildPack } from "../support/pack";
import { Sandbox } from "../support/sandbox";
import { DUMMY_KEY } from "./support/hosts";
import { startModel } from "./support/model-server";
import { OpenClaw, tools } from "./support/openclaw";

const INTEL = "intel/DAILY-INTEL.md";
const ROBOT = "robot-小红";

test("a real gateway takes the schedule once, runs it, and is judged by doctor", { timeout: 900_000 }, async () => {
  const box = new Sandbox("Ann's team");
  const claw = new OpenClaw(box);
  claw.configure((config) => delete config.agents.defaults.skipBootstrap);
  box.write({
    "SOUL.md": "# Lead\n",
    "AGENTS.md": "# Rules\n",
    "USER.md": "- **Timezone:** Asia/Tokyo\n",
    "shared-context/FEEDBACK-LOG.md": "- Never use emoji.\n",
    "agents/scout/SOUL.md": "# Scout\n",
    "agents/scout/IDENTITY.md": "- **Name:** Scout\n",
    "agents/scout/AGENTS.md": "# Scout's rules\n",
    "ai/foreman.json": { team: { scout: { writes: [INTEL], schedule: "0 8 1 1 *" } } },
  });
  await box.ok("team", "add", "scout", "--role", "executor");
  await box.ok("project", "new", "news");
  await box.ok("add", "stories", "Find three stories", "--accept", "There are three");
  await box.ok("assign", "stories", "scout");
  await claw.run("plugins", "install", `git:${pathToFileURL(buildPack())}`, "--force", "--accept-capabilities");
  const kinds = async () => (await box.foreman("doctor", "--json")).json.findings.map(({ kind }) => kind);
  const jobs = async () =>
    (await claw.run("cron", "list", "--all", "--json")).json.jobs
      .filter(({ declarationKey }) => declarationKey?.startsWith("foreman:"))
      .sort((a, b) => b.agentId.localeCompare(a.agentId));
  const model = await startModel([
    ({ text }) => tools.exec(/Run `(node .+? context --as scout)`/.exec(text)[1]),
    tools.write(box.path(INTEL), "Three stories.\n"),
    { text: "Done." },
  ]);
  await claw.serve(model);

  const script = await box.start("sh", ["-e"], { input: (await box.ok("team", "schedule")).stdout });
  expect(script.code, script.output).toBe(0);
  expect(box.exists("agents/scout/.git")).toBe(false);
  box.edit("ai/foreman.json", "0 8 1 1", "0 9 1 1");
  expect(await kinds()).toEqual(["job-differs"]);
  // This one has all its files in its robot folder, and a name that cannot be an agent's id.
  box.write({
    [`20-robots/${ROBOT}/SOUL.md`]: "You translate for the team.\n",
    [`20-robots/${ROBOT}/profile.md`]: "- role: executor\n",
  });
  box.edit("ai/foreman.json", '"scout"', `"${ROBOT}": { "schedule": "0 10 1 1 *" }, "scout"`);
  await box.ok("add", "translation", "Translate the menu", "--accept", "It is in Chinese");
  await box.ok("assign", "translation", "小红");
  await box.ok("team", "schedule", "--apply");
  const made = await jobs();
  expect(made).toMatchObject([
    { agentId: "scout", schedule: { expr: "0 9 1 1 *", tz: "Asia/Tokyo" } },
    { agentId: expect.stringMatching(/^agent-\w{8}$/), schedule: { expr: "0 10 1 1 *" } },
  ]);

  /** Runs a job, and returns the first prompt that the model gets. */
  const promptOf = async (at) => {
    const first = model.requests.length;
    await claw.run("cron", "run", made[at].id);
    // Asking the gateway is slow, so wait for the script's last move first.
    await vi.waitUntil(() => model.requests.length > Math.max(first, 2), { timeout: 240_000, interval: 500 });
    const ran = await vi.waitUntil(async () => (await jobs())[at].state.lastRunStatus, {
      timeout: 240_000,
      interval: 3000,
    });
    expect(ran).toBe("ok");
    return model.requests[first].text;
  };
  for (const [at, name, soul] of [
    [0, "scout", "# Scout"],
    [1, ROBOT, "You translate for the team."],
  ]) {
    const prompt = await promptOf(at);
    const names = [...prompt.matchAll(/You are (main|scout|robot-\p{L}+)|^- \**Name:\** *(.*)/gmu)];
    expect.soft(new Set(names.map(([, said, card]) => (said ?? card).toLowerCase()))).toEqual(new Set([name]));
    for (const text of [soul, "Never use emoji.", "Waiting for you"]) expect.soft(prompt).toContain(text);
    expect.soft(prompt).toMatch(new RegExp(`TASK-00${at + 1}-`));
    for (const text of ["# Lead", "you are the owner", "BOOTSTRAP.md\n", `TASK-00${2 - at}-`])
      expect.soft(prompt).not.toContain(text);
  }
  expect(model.requests[1].results[0]).toContain("Never use emoji.");
  expect(box.read(INTEL)).toBe("Three stories.\n");
  expect(await kinds()).toEqual([]);

  await box.ok("team", "add", "scout", "--schedule", "");
  await box.ok("team", "remove", "小红");
  expect(await kinds()).toEqual(["removed-job", "removed-assignee"]);
  await box.ok("team", "schedule", "--apply");
  expect(await jobs()).toEqual([]);
});

test("doctor reports a gateway that is down", { timeout: 300_000 }, async () => {
  const claw = new OpenClaw();
  const port = await withFreePort(async (free) => free);
  claw.configure((config) => {
    config.gateway = { mode: "local", bind: "loopback", port, auth: { mode: "token", token: DUMMY_KEY } };
  });
  claw.box.write({ "SOUL.md": "# Lead\n", "ai/foreman.json": { team: { main: { schedule: "0 8 * * *" } } } });
  const { code, json } = await claw.box.foreman("doctor", "--json");
  expect(code).toBe(1);
  expect(json.findings).toMatchObject([{ kind: "scheduler-down", message: expect.stringMatching(/gateway/i) }]);
});
