import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { handBoard } from "../support/ocws";
import { shop } from "../support/project";
import { CLI, ROOT, Sandbox } from "../support/sandbox";
import { TEAM } from "./team";
import { BOOTH, DISCORD_KEY, FLYER, SLACK_KEY, TWO_THREADS } from "./threads";

const KEY = "agent:main:telegram:group:-100:topic:7";
const LIST = "ai/feature_list.json";
const patch = (...lines) => ({ input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

/** The plugin, in a pack whose CLI is `source`, registered with a stand-in for OpenClaw whose workspace is `box`. */
async function load(box, { pluginConfig, config, agentId = "main", source = `require(${JSON.stringify(CLI)});` } = {}) {
  const pack = new Sandbox("the pack").write({
    "plugin/openclaw.mjs": fs.readFileSync(path.join(ROOT, "plugin/openclaw.mjs")),
    "plugin/quick-filter.cjs": fs.readFileSync(path.join(ROOT, "plugin/quick-filter.cjs")),
    "plugin/layouts.json": fs.readFileSync(path.join(ROOT, "plugin/layouts.json")),
    "skills/foreman/scripts/foreman.cjs": source,
  });
  for (const name of Object.keys({ ...process.env, ...box.env })) vi.stubEnv(name, box.env[name]);
  const hooks = {};
  const warnings = [];
  const on = (name, handler) => Object.assign(hooks, { [name]: handler });
  (await import(pathToFileURL(pack.path("plugin/openclaw.mjs")).href)).default.register({
    on,
    registerHook: on,
    pluginConfig,
    config,
    logger: { warn: (line) => warnings.push(line) },
    runtime: { agent: { resolveAgentWorkspaceDir: (_, id) => id === agentId && box.dir } },
  });
  return {
    hooks,
    warnings,
    call: (toolName, params) => hooks.before_tool_call({ toolName, params }, { agentId, sessionKey: KEY }),
    async context(bootstrapFiles = [], sessionKey = KEY) {
      const context = { agentId, workspaceDir: box.dir, bootstrapFiles };
      await hooks["agent:bootstrap"]({ sessionKey, context });
      return context.bootstrapFiles.map((file) => file.content);
    },
  };
}

let project;
beforeAll(async () => {
  project = await shop({ name: "my shop" });
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("context", () => {
  test("follows the workspace's own files, and is fresh on each turn", async () => {
    const plugin = await load(project);
    const own = [{ content: "Be kind" }];
    expect(await plugin.context(own)).toEqual(["Be kind", expect.stringContaining("cart.total")]);
    await project.ok("note", "Prices are in pence");
    expect(await plugin.context(own)).toEqual(["Be kind", expect.stringContaining("Prices are in pence")]);
  });

  test.each([
    ["absolute", () => project.dir],
    ["relative to the workspace", (box) => path.relative(box.dir, project.dir)],
    ["under ~", (box) => `~/${path.relative(box.home, project.dir)}`],
  ])("comes from a configured project, %s, and says where that is", async (_, folder) => {
    const box = new Sandbox();
    const [text] = await (await load(box, { pluginConfig: { project: folder(box) } })).context();
    expect(text).toContain("cart.total");
    expect(text).toContain(project.dir);
  });

  test("is the board's, in an OCWS workspace", async () => {
    expect(await (await load(handBoard("1.0"))).context()).toEqual([expect.stringContaining("is ready to assign")]);
  });

  test("is the thread's workstream, beside a project elsewhere, or says why it is not", async () => {
    const box = new Sandbox().write(TWO_THREADS);
    const plugin = await load(box, { pluginConfig: { project: project.dir } });
    const told = async (key) => (await plugin.context([], key)).join();
    const slack = await told(SLACK_KEY);
    expect(slack).toMatch(/Choose the paper.*cart\.total/s);
    expect(slack).not.toContain("booth");
    expect(await told(KEY)).toContain("foreman stream");
    box.write({ [`${FLYER}/BRIEF.md`]: box.read(`${BOOTH}/BRIEF.md`) });
    expect(await told(DISCORD_KEY)).toMatch(/2 workstreams are bound.*booth.*flyer.*foreman stream bind/);
    expect(plugin.warnings).toEqual([]);
  });

  test("is left out in silence where there is no project", async () => {
    const plugin = await load(new Sandbox());
    expect(await plugin.context()).toEqual([]);
    expect(plugin.warnings).toEqual([]);
  });
});

test("the session key reaches both exec and context", async () => {
  const plugin = await load(project, {
    source:
      "console.log(JSON.stringify({ hookSpecificOutput: { additionalContext: process.env.FOREMAN_SESSION_KEY } }));",
  });
  expect(plugin.hooks.resolve_exec_env({ sessionKey: KEY })).toEqual({ FOREMAN_SESSION_KEY: KEY });
  expect(plugin.hooks.resolve_exec_env({})).toStrictEqual({});
  expect(await plugin.context()).toEqual([expect.stringContaining(KEY)]);
});

describe("the write guard", () => {
  test.each([
    ["write", { path: LIST }],
    ["write", { path: `@${LIST}` }],
    ["write", { path: "~/../my shop/ai/progress.log" }],
    ["edit", { file_path: "src/../ai/receipts/cart.total.json" }],
    ["apply_patch", patch("*** Add File: ai/notes.md", "+x", `*** Delete File: ${LIST}`)],
    ["apply_patch", patch("*** Update File: list.json", `*** Move to: ${LIST}`)],
    ["exec", { command: `echo {} > ${LIST}` }],
    ["exec", { command: "echo {} > feature_list.json", workdir: "ai" }],
  ])("refuses %s %j, and names a verb", async (tool, params) => {
    const refusal = await (await load(project)).call(tool, params);
    expect(refusal).toEqual({ block: true, blockReason: expect.stringMatching(/foreman \w+/) });
  });

  test("covers a project outside the workspace", async () => {
    const plugin = await load(new Sandbox());
    expect(await plugin.call("write", { path: project.path(LIST) })).toMatchObject({ block: true });
    expect(await plugin.call("exec", { command: `echo > ${LIST}`, workdir: project.dir })).toMatchObject({
      block: true,
    });
  });

  test("allows reading the state, and editing the user's files in ai/", async () => {
    const plugin = await load(project);
    expect(await plugin.call("exec", { command: `cat ${LIST}` })).toBeUndefined();
    expect(await plugin.call("write", { path: "ai/init.sh" })).toBeUndefined();
    expect(plugin.warnings).toEqual([]);
  });

  test("starts no process for a call that cannot concern ai/", async () => {
    const plugin = await load(project, { source: "process.exit(1);" });
    await plugin.call("read", { path: LIST });
    await plugin.call("write", { path: "src/main.js", content: LIST });
    await plugin.call("apply_patch", patch("*** Add File: notes.md", `+*** Delete File: ${LIST}`));
    await plugin.call("exec", { command: "npm test | tail" });
    expect(plugin.warnings).toEqual([]);
    await plugin.call("write", { path: LIST });
    expect(plugin.warnings).toHaveLength(1);
  });
});

describe("in a team", () => {
  const scout = (options) => load(new Sandbox().write(TEAM).at("agents/scout"), { agentId: "research", ...options });
  const files = (...names) => names.map((name) => ({ path: name, content: "" }));

  test("an agent is the member whose folder it has, and is told only what OpenClaw has not loaded", async () => {
    const plugin = await scout();
    const text = (await plugin.context([...files("SOUL.md"), { path: "IDENTITY.md", missing: true }])).join();
    expect(text).toMatch(/You are scout.*Scout's card.*Root rule.*No emoji/s);
    expect(text).not.toContain("Scout's soul");
    expect(plugin.hooks.resolve_exec_env({}, { agentId: "research" })).toEqual({ FOREMAN_AGENT: "scout" });
  });

  test("at the root, an agent is the member of its name, or else the lead", async () => {
    const box = new Sandbox().write(TEAM);
    expect((await (await load(box, { agentId: "quill" })).context()).join()).toContain("Quill's soul");
    const lead = await load(box);
    expect((await lead.context()).join()).toContain("Lead's soul");
    expect(await lead.call("write", { path: "intel/today.md" })).toMatchObject({ block: true });
  });

  test("a workspace with only a soul is no team", async () => {
    expect(await (await load(new Sandbox().write({ "SOUL.md": "Alone" }))).context()).toEqual([]);
  });

  test.each([
    [true, "agent:research:main", ["MEMORY.md"]],
    [true, "agent:research:slack:direct:u1", ["MEMORY.md"]],
    [false, "agent:research:main", []],
    [false, "agent:research:main", ["MEMORY.md"], { bindings: [{ session: { groupScope: "main" } }] }],
    [false, "agent:research:slack:group:direct:u1", ["MEMORY.md"]],
    [false, "agent:research:something", ["MEMORY.md"]],
  ])("private notes are %s for %s with %j loaded", async (shown, key, loaded, config = {}) => {
    const text = (await (await scout({ config })).context(files(...loaded), key)).join();
    expect([text.includes("No emoji"), text.includes("PRIVATE")]).toEqual([true, shown]);
  });

  test("another's file is refused, and one's own starts no process", async () => {
    const plugin = await scout();
    for (const [tool, params] of [
      ["write", { path: "../../drafts/post.md" }],
      ["exec", { command: "cd ../quill && echo x >> MEMORY.md" }],
    ])
      expect((await plugin.call(tool, params)).blockReason).toContain("belongs to quill");
    const idle = await scout({ source: "process.exit(1);" });
    for (const file of ["MEMORY.md", "memory/2026-01-01.md", "../../intel/today.md", "../../notes.md"])
      await idle.call("write", { path: file });
    expect(idle.warnings).toEqual([]);
  });
});

describe("a turn goes on, with a warning in the log, when the CLI", () => {
  test.each([
    ["is missing", null],
    ["crashes", "throw new Error('broken');"],
    ["reports a fault", "console.error('foreman hook: broken');"],
    ["hangs", "setInterval(() => {}, 1000);"],
  ])("%s", async (_, source) => {
    const plugin = await load(project, { source });
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    vi.spyOn(AbortSignal, "timeout").mockImplementation((ms) => timeout(ms / 10));
    expect(await Promise.all([plugin.context(), plugin.call("write", { path: LIST })])).toEqual([[], undefined]);
    expect(plugin.warnings).toHaveLength(2);
  });
});
