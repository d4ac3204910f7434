import fs from "node:fs";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { resolveAgent } from "../../cli/providers/agent";
import { ask, assign } from "../../cli/providers/ask";
import { Sandbox } from "../support/sandbox";

const BUILT_INS = ["codex", "gemini", "claude"];
let box;

beforeEach(() => {
  box = new Sandbox();
  for (const name of Object.keys({ ...process.env, ...box.env })) vi.stubEnv(name, box.env[name]);
});
afterEach(() => vi.unstubAllEnvs());

/** Puts a program on PATH that records how it was called, and then runs `script`. */
function standIn(name, script = "") {
  box.write({
    [`${box.bin}/${name}`]: `#!/usr/bin/env node
const fs = require("node:fs");
const call = { args: process.argv.slice(2), env: process.env, cwd: process.cwd(), input: fs.readFileSync(0, "utf8") };
fs.writeFileSync(${JSON.stringify(box.path("../call.json"))}, JSON.stringify(call));
${script}`,
  });
}

const call = () => box.json("../call.json");

function put(name, config, question) {
  return ask(resolveAgent(name, { [name]: config ?? {} }), {
    role: "reviewer",
    prompt: "Is it done?",
    folder: box.dir,
    feature: "cart.total",
    schema: { type: "object" },
    timeoutSeconds: 60,
    logFile: box.path("../review.log"),
    ...question,
  });
}

function give(name, config, assignment) {
  return assign(resolveAgent(name, { [name]: config ?? {} }), {
    prompt: "Build it",
    folder: box.dir,
    feature: "cart.total",
    timeoutSeconds: 60,
    logFile: box.path("../implement.log"),
    env: { FOREMAN_AGENT: "worker-1" },
    writable: [],
    ...assignment,
  });
}

describe("a custom agent", () => {
  const local = { command: ["local", "first"] };

  test("gets the prompt, its role and the feature, and answers on stdout", async () => {
    standIn("local", 'console.error("thinking"); console.log("yes")');
    const reply = await put("local", { ...local, args: ["second"], env: { MODE: "strict" }, model: "small" });
    expect(reply).toEqual({ ok: true, text: "yes\n", model: "small", usage: { tokens: null, costUsd: null } });
    expect(call()).toMatchObject({
      args: ["first", "second"],
      cwd: box.dir,
      input: "Is it done?",
      env: { FOREMAN_ROLE: "reviewer", FOREMAN_FEATURE: "cart.total", MODE: "strict" },
    });
    expect(box.read("../review.log")).toContain("thinking");
  });

  test("does not inherit the feature of an outer call", async () => {
    vi.stubEnv("FOREMAN_FEATURE", "outer");
    standIn("local");
    await put("local", local, { role: "planner", feature: undefined });
    expect(call().env).not.toHaveProperty("FOREMAN_FEATURE");
  });

  test("may live in the folder, and leave a large prompt unread", async () => {
    box.write({ "review.sh": "#!/bin/sh\necho yes\n" });
    const reply = await put("local", { command: ["./review.sh"] }, { prompt: "x".repeat(3_000_000) });
    expect(reply).toMatchObject({ ok: true, text: "yes\n" });
  });

  test("under a built-in's name gets none of its flags", async () => {
    standIn("local");
    await put("codex", local);
    expect(call().args).toEqual(["first"]);
  });

  test("keeps what it said before failing, and is not classified by its words", async () => {
    standIn("local", 'console.log("no"); console.error("429 usage limit"); process.exitCode = 7');
    expect(await put("local", local)).toMatchObject({ why: "down", text: "no\n", detail: "Exit 7: 429 usage limit." });
  });

  test.each([
    [75, "limit"],
    [1, "down"],
  ])("that exits %i is %s in either role", async (code, why) => {
    standIn("local", `process.exitCode = ${code}`);
    expect([await put("local", local), await give("local", local)]).toMatchObject([{ why }, { why }]);
  });

  test.each([[["nowhere"]], [["./broken.sh"]]])("%j is absent", async (command) => {
    box.write({ "broken.sh": "#!/no/such/interpreter\n" });
    expect(await put("local", { command })).toMatchObject({ ok: false, why: "absent" });
  });

  test("still runs in Codex's offline sandbox, as it may need no network", async () => {
    vi.stubEnv("CODEX_SANDBOX_NETWORK_DISABLED", "1");
    standIn("local", 'console.log("yes")');
    expect(await put("local", local)).toMatchObject({ ok: true });
  });

  test("has its secrets hidden, and its complaint cut to one short line", async () => {
    const complaint = "open-sesame-123 sk-abcd****ijkl Bearer abcd1234 https://me:pw@host/?api_key=zzz \\x1b[31m";
    standIn("local", `console.error("${complaint}" + "x".repeat(900)); process.exitCode = 1`);
    const { detail } = await put("local", { ...local, env: { ACME_TOKEN: "open-sesame-123" } });
    expect(detail).toMatch(
      /^Exit 1: \[hidden] \[hidden] Bearer \[hidden] https:\/\/\[hidden]@host\/\?api_key=\[hidden] x{1,200}…$/,
    );
  });
});

describe.each(BUILT_INS)("%s", (name) => {
  test("is absent where it is not on PATH", async () => {
    expect(await put(name)).toMatchObject({ why: "absent", detail: expect.stringContaining("npm install -g @") });
  });

  test("takes the model, arguments and environment from the config, and the prompt only on stdin", async () => {
    standIn(name);
    await put(name, { model: "chosen-model", args: ["--extra", "1"], env: { MODE: "strict" } });
    const { args, env, input } = call();
    expect(args.slice(-2)).toEqual(["--extra", "1"]);
    expect(args.join(" ")).toContain("chosen-model");
    expect(args.join(" ")).not.toContain("Is it done?");
    expect(input).toMatch(/^Is it done\?/);
    expect(env.MODE).toBe("strict");
    expect(fs.readdirSync(box.env.TMPDIR)).toEqual([]);
  });

  test.each([
    [0, "empty"],
    [1, "down"],
  ])("exit %i with no output is %s", async (code, why) => {
    standIn(name, `process.exitCode = ${code}`);
    expect(await put(name)).toMatchObject({ ok: false, why });
  });

  test("a timeout is a timeout, whatever was printed before it", async () => {
    standIn(name, 'console.log("usage limit, status 429"); setInterval(() => {}, 1000)');
    expect(await put(name, {}, { timeoutSeconds: 0.5 })).toMatchObject({ ok: false, why: "timeout" });
  });

  test("is not started in Codex's offline sandbox", async () => {
    vi.stubEnv("CODEX_SANDBOX_NETWORK_DISABLED", "1");
    standIn(name);
    expect(await put(name)).toMatchObject({ why: "down", detail: expect.stringContaining("no network") });
    expect(box.exists("../call.json")).toBe(false);
  });
});

describe.runIf(process.platform === "linux")("Codex's sandbox", () => {
  const answer = JSON.stringify({ type: "item.completed", item: { type: "agent_message", text: "no" } });
  const checkSays = (stderr, code) =>
    standIn(
      "codex",
      `if (call.args[0] === "sandbox") { console.error("${stderr}"); process.exit(${code}); }
console.error("bwrap: from a file"); console.log(${JSON.stringify(answer)});`,
    );

  test("that cannot start keeps the model from being asked, in either role, unless the user turned it off", async () => {
    checkSays("bwrap: setting up uid map: Permission denied", 1);
    const broken = { why: "sandbox", text: "", detail: expect.stringMatching(/uid map.*AppArmor/) };
    expect([await give("codex"), await put("codex")]).toMatchObject([broken, broken]);
    expect(call().args[0]).toBe("sandbox");
    expect(call().cwd).not.toBe(box.dir);
    expect(await put("codex", { args: ["--dangerously-bypass-approvals-and-sandbox"] })).toMatchObject({ ok: true });
  });

  test.each([
    ["error: unrecognized subcommand 'true'", 2],
    ["bwrap: only a warning", 0],
  ])("counts as working after %j and exit %i", async (stderr, code) => {
    checkSays(stderr, code);
    expect(await put("codex")).toMatchObject({ ok: true, text: "no" });
  });
});

test("Gemini's settings are not written through a link that leads out of the copy", async () => {
  box.write({ "../elsewhere/settings.json": "mine" });
  fs.symlinkSync(box.path("../elsewhere"), box.path(".gemini"));
  standIn("gemini");
  await put("gemini");
  expect(box.read("../elsewhere/settings.json")).toBe("mine");
  expect(box.json(".gemini/settings.json").hooksConfig).toEqual({ enabled: false });
});

test.each([
  [{}, "from-toml"],
  [{ model: "from-config" }, "from-config"],
  [{ args: ["-m", "from-args"] }, null],
])("Codex names no model, so under %j it is recorded as %s", async (config, model) => {
  box.write({ [`${box.home}/.codex/config.toml`]: 'model = "from-toml"\n' });
  standIn(
    "codex",
    'console.log(JSON.stringify({ type: "item.completed", item: { type: "agent_message", text: "y" } }))',
  );
  expect(await put("codex", config)).toMatchObject({ ok: true, model });
});

describe.each([...BUILT_INS, "local"])("%s as the implementer", (name) => {
  const base = name === "local" ? { command: [name] } : {};

  test("works in the tree, finds nothing of ours there, and need not say anything", async () => {
    standIn(name);
    const config = { ...base, args: ["--extra"], env: { FOREMAN_ROLE: "person", MODE: "strict" } };
    expect(await give(name, config)).toMatchObject({ ok: true, text: "" });
    expect(call()).toMatchObject({
      cwd: box.dir,
      input: "Build it",
      env: { FOREMAN_ROLE: "implementer", FOREMAN_FEATURE: "cart.total", FOREMAN_AGENT: "worker-1", MODE: "strict" },
    });
    expect(call().args.at(-1)).toBe("--extra");
    expect(call().args.join(" ")).not.toMatch(/yolo|bypass|danger/i);
    expect([fs.readdirSync(box.dir), fs.readdirSync(box.env.TMPDIR)]).toEqual([[], []]);
  });

  test("times out as such, whatever it printed", async () => {
    standIn(name, 'console.log("usage limit, status 429"); setInterval(() => {}, 1000)');
    const reply = await give(name, base, { timeoutSeconds: 0.3 });
    expect(reply).toMatchObject({ why: "timeout", detail: expect.stringContaining("timeouts.implement") });
  });
});

test.each([
  [{ subtype: "error_max_budget_usd" }, { ok: true }],
  [{ api_error_status: 429 }, { ok: false, why: "limit" }],
])("Claude, ending its work with %j, gives %j and what it spent", async (fields, expected) => {
  const result = { type: "result", is_error: true, total_cost_usd: 0.5, modelUsage: { big: { inputTokens: 9 } } };
  standIn("claude", `console.log(JSON.stringify(${JSON.stringify({ ...result, ...fields })})); process.exitCode = 1`);
  const reply = await give("claude", {}, { maxCostUsd: 0.7 - 0.3 });
  expect(reply).toMatchObject({ ...expected, usage: { tokens: 9, costUsd: 0.5 } });
  expect(call().args.join(" ")).toContain("--max-budget-usd 0.4000");
});

describe("Claude Code", () => {
  const says = (result) => `console.log(JSON.stringify(${JSON.stringify({ type: "result", ...result })}))`;

  test("is found by its own variable where it is not on PATH, unless that names an interpreter", async () => {
    standIn("2.1.358", says({ result: "yes" }));
    vi.stubEnv("CLAUDE_CODE_EXECPATH", `${box.bin}/2.1.358`);
    expect([await put("claude"), await put("codex")]).toMatchObject([{ text: "yes" }, { why: "absent" }]);
    vi.stubEnv("CLAUDE_CODE_EXECPATH", process.execPath);
    expect(await put("claude")).toMatchObject({ why: "absent", detail: expect.stringContaining("--allow-scripts=@") });
  });

  test("explains the hidden token only to its own commands", async () => {
    standIn("claude", says({ is_error: true, result: "Not logged in" }));
    expect((await put("claude")).detail).not.toContain("OAUTH_TOKEN");
    vi.stubEnv("CLAUDECODE", "1");
    expect(await put("claude")).toMatchObject({ why: "login", detail: expect.stringContaining("OAUTH_TOKEN") });
  });

  test.each([
    ["--safe-mode", "outdated", "claude update"],
    ["--mistyped", "down", "--mistyped"],
  ])("that does not know %s is %s", async (flag, why, said) => {
    standIn("claude", `console.error("error: unknown option '${flag}'"); process.exitCode = 1`);
    expect(await put("claude")).toMatchObject({ why, detail: expect.stringContaining(said) });
  });

  test.each(BUILT_INS)("has a sandbox, in which a failure of %s names the setting to change", async (name) => {
    vi.stubEnv("SANDBOX_RUNTIME", "1");
    standIn(name, 'console.error("bwrap: no permission"); process.exitCode = 1');
    expect(await put(name)).toMatchObject({ why: "sandbox", detail: expect.stringContaining("excludedCommands") });
  });
});

test.each([
  "Error authenticating: IneligibleTierError: This account cannot be used.\n    at setupUser (setup.js:1:1)",
  "An unexpected critical error occurred: This client is no longer supported for Gemini Code Assist for individuals.",
])("Gemini's ended personal sign-in is a login failure: %s", async (stderr) => {
  standIn("gemini", `console.error(${JSON.stringify(stderr)}); process.exitCode = 1`);
  const failure = { why: "login", detail: expect.stringMatching(/no longer serves.*GEMINI_API_KEY.*\/auth/) };
  expect([await put("gemini"), await give("gemini")]).toMatchObject([failure, failure]);
});
