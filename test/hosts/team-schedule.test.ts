import { expect, test, vi } from "vitest";
import { withFreePort } from "../../cli/system/port";
import { Sandbox } from "../support/sandbox";
import { DUMMY_KEY } from "./support/hosts";
import { startModel } from "./support/model-server";
import { OpenClaw, tools } from "./support/openclaw";

const INTEL = "intel/DAILY-INTEL.md";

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
  const kinds = async () => (await box.foreman("doctor", "--json")).json.findings.map(({ kind }) => kind);
  const jobs = async () =>
    (await claw.run("cron", "list", "--all", "--json")).json.jobs.filter(({ name }) => name === "scout");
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
  await box.ok("team", "schedule", "--apply");
  const made = await jobs();
  expect(made).toMatchObject([{ agentId: "scout", schedule: { expr: "0 9 1 1 *", tz: "Asia/Tokyo" } }]);

  await claw.run("cron", "run", made[0].id);
  const ran = await vi.waitUntil(async () => (await jobs())[0].state.lastRunStatus, {
    timeout: 240_000,
    interval: 3000,
  });
  expect(ran).toBe("ok");
  expect(model.requests[1].results[0]).toContain("Never use emoji.");
  expect(box.read(INTEL)).toBe("Three stories.\n");
  expect(await kinds()).toEqual([]);

  box.edit("ai/foreman.json", '"schedule"', '"role"');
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
