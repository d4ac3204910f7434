import fs from "node:fs";
import { expect, test } from "vitest";
import { buildPack } from "../support/pack";
import { readmeLine } from "../support/readme";
import { Sandbox } from "../support/sandbox";
import { install } from "./support/hosts";
import { startModel } from "./support/model-server";
import { OpenClaw } from "./support/openclaw";

const BLOCK = "Run `foreman next` to claim one feature";

async function project() {
  const box = new Sandbox("my shop");
  box.git("init", "-q");
  await box.ok("init", "A shop");
  return box;
}

test.each([
  ["codex", ["exec", "Hello"]],
  ["gemini", ["-m", "gemini-2.5-flash", "-p", "Hello"]],
])("%s tells its model of the skill and the block, until uninstall", async (host, args) => {
  const box = await project();
  const model = await startModel({ text: "Hello" });
  install[host](box, model.url);
  const sent = async () => {
    const from = model.requests.length;
    const turn = await box.start(host, args, { env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } });
    expect(turn.code, turn.output).toBe(0);
    const requests = model.requests.slice(from);
    expect(requests).not.toEqual([]);
    return ["foreman/SKILL.md", BLOCK].map((words) => requests.some(({ text }) => text.includes(words)));
  };
  await box.ok("install", host);
  expect(await sent()).toEqual([true, true]);
  await box.ok("uninstall", host);
  expect(await sent()).toEqual([false, false]);
});

test("Claude Code lists the plugin, follows an upgrade, and loses it on uninstall", async () => {
  const box = new Sandbox();
  install.claude(box, (await startModel({})).url);
  const pack = box.at(buildPack()).write({ "node_modules/x/index.js": "" });
  const foreman = async (...args) => {
    const result = await box.start("node", [pack.path("bin/foreman"), ...args, "--json"]);
    expect(result.code, result.output).toBe(0);
    return result.json;
  };
  const listed = async () =>
    (await box.start("claude", ["plugin", "list", "--json"])).json.filter(({ id }) => id === "foreman@foreman");
  const state = () =>
    ["settings.json", "plugins/installed_plugins.json"].map((f) => box.read(`${box.home}/.claude/${f}`));

  const { folder } = await foreman("install");
  const [plugin] = await listed();
  expect(plugin).toMatchObject({ enabled: true, scope: "user" });
  expect(plugin.errors).toBeUndefined();
  expect(fs.readdirSync(box.home, { recursive: true }).filter((name) => name.includes("node_modules"))).toEqual([]);
  const first = state();
  expect((await foreman("install", "claude")).changed).toBe(false);
  expect(state()).toEqual(first);

  pack.edit(".claude-plugin/plugin.json", /"version": ".*"/, '"version": "99.0.0"');
  expect((await foreman("install")).files).toBe("updated");
  expect(await listed()).toMatchObject([{ version: "99.0.0" }]);

  await foreman("uninstall");
  expect([await listed(), box.exists(folder)]).toEqual([[], false]);

  await box.start("claude", ["plugin", "marketplace", "add", pack.dir]);
  expect(await box.foreman("uninstall")).toMatchObject({ code: 1, stderr: expect.stringContaining("did not add") });
  expect((await foreman("install", "-f")).files).toBe("installed");
  expect(await listed()).toMatchObject([{ readFromFolder: folder }]);
});

test("OpenClaw finds the skill eligible, and nothing is left after uninstall", async () => {
  const claw = new OpenClaw();
  const { folder } = (await claw.box.ok(...readmeLine("foreman install").split(" ").slice(1), "--json")).json;
  expect((await claw.run("skills", "info", "foreman", "--json")).json).toMatchObject({
    eligible: true,
    modelVisible: true,
  });
  expect((await claw.box.ok("install", "openclaw", "--json")).json.changed).toBe(false);
  await claw.box.ok("uninstall", "openclaw");
  expect(claw.box.exists(folder)).toBe(false);
});
