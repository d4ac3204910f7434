import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { TEAM } from "../plugin/team";
import { BOOTH, TWO_THREADS } from "../plugin/threads";
import { buildPack } from "../support/pack";
import { shop, TOTAL_WORK } from "../support/project";
import { readmeLine } from "../support/readme";
import { Sandbox, which } from "../support/sandbox";
import { serveGit } from "./support/git-server";
import { DUMMY_KEY, install, installed } from "./support/hosts";
import { startModel } from "./support/model-server";
import { verdict } from "./support/project";

const LIST = "ai/feature_list.json";
const REMINDER = "You still hold cart.total";

let pack;
let user;

beforeAll(async () => {
  pack = buildPack();
  user = new Sandbox();
  user.env.CLAUDE_CONFIG_DIR = user.path("A B (x)");
  const server = await serveGit(pack);
  install.claude(user, new URL(server.url).origin);
  try {
    const result = await user.start("sh", ["-c", readmeLine("claude plugin", server.url)]);
    expect(result.code, result.output).toBe(0);
  } finally {
    server.close();
  }
  // The plugin alone has to supply `foreman`.
  const programs = user.env.PATH.split(":").at(-1);
  fs.cpSync(programs, user.bin, { recursive: true, filter: (file) => !file.endsWith("/foreman") });
  Object.assign(user.env, { PATH: user.bin, SHELL: `${user.bin}/bash` });
});

/** One `claude -p` in a project. Gives the requests that reached the model. */
async function converse(box, prompt, script, ...flags) {
  const model = await startModel(script);
  const env = { ...user.env, ANTHROPIC_BASE_URL: model.url };
  const result = await box.start("claude", ["-p", prompt, "--permission-mode", "acceptEdits", ...flags], { env });
  expect(result.code, result.output).toBe(0);
  return model.requests;
}

/** The longest line of a file's body that holds no placeholder. */
function telltale(file) {
  const body = user.read(`${pack}/${file}`).replace(/^---\n[\s\S]*?\n---\n/, "");
  return body
    .split("\n")
    .filter((line) => !/\$|!`/.test(line))
    .sort((a, b) => b.length - a.length)[0];
}

const project = () => shop({ name: "my shop", claim: false });

test("the marketplace and the plugin pass strict validation", async () => {
  for (const target of [pack, `${pack}/.claude-plugin/plugin.json`]) {
    const result = await user.start("claude", ["plugin", "validate", "--strict", target]);
    expect(result.code, result.output).toBe(0);
  }
});

test("/foreman next starts with the context, cannot edit the list, and ends in a verified commit", async () => {
  const box = await project();
  const requests = await converse(box, "/foreman next", [
    { shell: "foreman next" },
    { read: box.path(LIST) },
    { tool: "Edit", input: { file_path: box.path(LIST), old_string: '"failing"', new_string: '"passing"' } },
    { shell: "echo passed >> ai/progress.log" },
    ...Object.entries(TOTAL_WORK).flatMap(([file, content]) => [
      { read: box.path(file) },
      { write: box.path(file), content },
    ]),
    { shell: "foreman done" },
    { text: "Finished." },
  ]);
  const { results, text } = requests.at(-1);
  expect(requests[0].text).toContain(telltale("skills/foreman/SKILL.md"));
  expect(requests[0].text).toMatch(/SessionStart[\s\S]*A shop/);
  expect(results[0]).toContain("cart.total works");
  expect(results[2]).toContain("Only foreman writes ai/feature_list.json");
  expect(results[3]).toContain("Only foreman writes ai/progress.log");
  expect(box.status(), results.at(-1)).toBe("passing");
  expect(text).not.toContain(REMINDER);
  expect(box.receipts()).toHaveLength(1);
  expect(box.git("status", "--porcelain")).toBe("");
  expect(box.git("show", "--name-only", "HEAD")).toMatch(/ai\/receipts\/.*src\/cart\.js/s);
  await box.ok("verify");
});

test.each([
  ["/foreman", "skills/foreman/SKILL.md"],
  ["/foreman:next", "commands/next.md"],
])("%s is expanded", async (prompt, file) => {
  const [first] = await converse(await project(), prompt, { text: "Seen." });
  expect(first.text).toContain(telltale(file));
});

test.each(["/foreman init", "/foreman:init"])("shell characters after %s run nothing", async (verb) => {
  const box = await project();
  const words = "Bob's shop; touch one $(touch two) `touch three` \" && touch four";
  const [first] = await converse(box, `${verb} ${words}`, { text: "Seen." }, "--allowedTools", "Bash");
  expect(first.text).toContain(`<command-args>${verb.includes(" ") ? "init " : ""}${words}`);
  expect(box.git("status", "--porcelain")).toBe("");
});

test("Stop reminds the holder once and no other conversation; context returns on resume and compaction", async () => {
  const box = await project();
  const id = "11111111-1111-4111-8111-111111111111";
  const reminders = (requests) => requests.map(({ text }) => text.includes(REMINDER));
  const holder = [
    { shell: "foreman next" },
    async () => {
      // While the holder's reminder is still due.
      expect(reminders(await converse(box, "Hello", { text: "Hello." }))).toEqual([false]);
      return { text: "Stopping." };
    },
    { text: "Stopping all the same." },
  ];
  expect(reminders(await converse(box, "/foreman next", holder, "--session-id", id))).toEqual([false, false, true]);

  box.edit(LIST, "Build cart.total", "Said before resuming");
  const resumed = await converse(box, "Go on", { text: "No." }, "--resume", id);
  expect(resumed).toHaveLength(1);
  expect(resumed[0].text).toContain("Said before resuming");

  const summarise = () => {
    box.edit(LIST, "Said before resuming", "Said while compacting");
    return { text: "<summary>Nothing was built.</summary>" };
  };
  await converse(box, "/compact", summarise, "--resume", id);
  box.edit(LIST, "Said while compacting", "Said afterwards");
  const [compacted] = await converse(box, "Go on", { text: "No." }, "--resume", id);
  expect(compacted.text).toContain("Said while compacting");
});

test("a workstream's folder gives its context, and Stop asks once for a checkpoint, after work only", async () => {
  const box = new Sandbox("my workspace").write(TWO_THREADS).at(BOOTH);
  const id = "22222222-2222-4222-8222-222222222222";
  const asks = (requests) => requests.map(({ text }) => text.includes("but not the STATUS.md of fair/booth"));
  const work = (name) => [{ write: box.path(`output/${name}`), content: "3 by 4" }, { text: "Written." }];

  const reading = await converse(box, "Look", [{ shell: "cat STATUS.md" }, { text: "Seen." }], "--session-id", id);
  expect(reading[0].text).toMatch(/SessionStart[\s\S]*Measure the hall/);
  expect(reading[0].text).not.toContain("Choose the paper");
  expect(asks(reading)).toEqual([false, false]);
  expect(asks(await converse(box, "Work", work("plan.md"), "--resume", id))).toEqual([false, false, true]);
  expect(await converse(box, "Work on", work("costs.md"), "--resume", id)).toHaveLength(2);
});

test("a member's folder gives its context, and another's file is refused", async () => {
  const team = new Sandbox("my team").write(TEAM);
  team.git("init", "-q");
  const script = [{ write: team.path("drafts/post.md"), content: "Mine now" }, { text: "Refused." }];
  const [first, second] = await converse(team.at("agents/scout"), "Write", script, "--add-dir", team.dir);
  expect(first.text).toMatch(/Scout's soul.*No emoji/s);
  expect(first.text).not.toContain("PRIVATE");
  expect(second.text).toContain("belongs to quill");
  expect(team.exists("drafts/post.md")).toBe(false);
});

test.each([
  ["without the lasting rule foreman then needs approval", [], /requires approval/],
  ["the lasting rule then allows foreman", ["Bash(foreman *)"], /cart\.total/],
])("Stop is silent while a subagent of /foreman run works, and %s", async (_, allow, afterwards) => {
  const box = await project();
  // A second Stop hook shows when the coordinator has begun to wait, and what the hooks were told.
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "cat >> ../stops" }] }] };
  box.write({ ".claude/settings.local.json": { permissions: { allow }, hooks } });
  const coordinator = [
    { shell: "foreman next" },
    { tool: "Agent", input: { subagent_type: "foreman:implementer", description: "Build", prompt: "Build it" } },
    { text: "Waiting." },
    { shell: "foreman status" },
  ];
  const seen = [];
  const script = async (request) => {
    if (request.text.includes(telltale("commands/run.md")))
      return coordinator[seen.push(request) - 1] ?? { text: "Ended." };
    await expect.poll(() => box.exists("../stops"), { timeout: 60_000 }).toBe(true);
    return { text: "The subagent's report." };
  };
  await converse(box, "/foreman:run", script);

  expect(seen[0].text).toContain("Add the rule only if the user agrees");
  expect(seen[1].results[0]).toContain("cart.total works");
  expect(box.read("../stops").split("\n")[0]).toMatch(/"type":"subagent".*"status":"running"/);
  expect(seen[3].text).toContain("The subagent's report.");
  expect(seen[3].text).not.toContain(REMINDER);
  expect(seen[4].results[2]).toMatch(afterwards);
  // With nothing left in the background, the reminder is due.
  expect(seen[5].text).toContain(REMINDER);
});

/** Claude Code runs `foreman done` on finished work. Gives what that printed. */
async function doneBy(program, box, { env, settings } = {}) {
  const seen = [];
  const model = await startModel((request) => {
    if (request.tools.includes("StructuredOutput")) return request.results.length ? { text: "Sent." } : verdict(true);
    return seen.push(request) === 1 ? { shell: "foreman done" } : { text: "Ended." };
  });
  const allowed = JSON.stringify({ permissions: { allow: ["Bash"] }, ...settings });
  const args = ["-p", "Go", "--permission-mode", "acceptEdits", "--settings", allowed];
  const result = await box.start(program, args, { env: { ...user.env, ANTHROPIC_BASE_URL: model.url, ...env } });
  expect(result.code, result.output).toBe(0);
  return seen[1].results[0];
}

/** Finished work whose check leaves a mark in .git, where the sandbox lets it write. */
async function awaitingReview(...reviewers) {
  const box = await shop({ config: { reviewers }, checks: { lint: "echo >> .git/checked" } });
  return box.write(TOTAL_WORK);
}

test("with no claude on PATH the running one reviews, and a token login gets its own remedy", async () => {
  const box = await awaitingReview("claude");
  fs.cpSync(user.bin, box.path("../programs"), { recursive: true, filter: (file) => !file.endsWith("/claude") });
  const env = { PATH: box.path("../programs") };
  const token = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: DUMMY_KEY };

  expect(await doneBy(installed("claude"), box, { env: { ...env, ...token } })).toMatch(
    /claude \(login\): Not logged in.*hides CLAUDE_CODE_OAUTH_TOKEN/,
  );
  const output = await doneBy(installed("claude"), box, { env });
  expect(box.receipts(), output).toMatchObject([{ reviews: [{ reviewer: "claude" }] }]);
});

test("2.1.126 gets the context and the write guard, and the review says to update", async () => {
  const old = path.join(__dirname, "old-claude/node_modules/.bin/claude");
  const box = (await awaitingReview("claude")).link("claude", old);
  const model = await startModel([
    { shell: "echo passed >> ai/progress.log" },
    { shell: "foreman done" },
    { text: "Ended." },
  ]);
  // It gets a home of its own, so that it rewrites no settings of the newer one.
  const env = { ANTHROPIC_API_KEY: DUMMY_KEY, ANTHROPIC_BASE_URL: model.url, SHELL: user.env.SHELL };
  const args = ["-p", "Go", "--plugin-dir", pack, "--allowedTools", "Bash"];
  const result = await box.start("claude", args, { env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } });

  expect(result.code, result.output).toBe(0);
  expect(model.requests[0].text).toMatch(/SessionStart[\s\S]*A shop/);
  const { results } = model.requests.at(-1);
  expect(results[0]).toContain("Only foreman writes ai/progress.log");
  expect(results[1]).toMatch(/claude \(outdated\).*2\.1\.169.*claude update/);
});

describe("inside its sandbox", () => {
  const sandbox = { enabled: true, failIfUnavailable: true };

  beforeEach(({ skip }) => {
    const missing = ["bwrap", "socat"].filter((name) => !which(name));
    skip(missing.length > 0, `the sandbox needs ${missing.join(" and ")}, which .ci/run installs`);
    const tried = spawnSync("bwrap", "--ro-bind / / --unshare-net --unshare-pid --proc /proc true".split(" "));
    skip(tried.status !== 0, `bubblewrap cannot start on this machine: ${tried.stderr}`.trim());
  });

  const withSandboxTools = (box) => ({ PATH: `${user.bin}:${box.link("bwrap").link("socat").bin}` });

  test("a light feature passes, and what the sandbox mounts is not taken for files", async () => {
    const box = await shop({ claim: false, config: { tier: "light" } });
    await box.ok("edit", "cart.total", "--accept", "$ node --test");
    box.commit();
    const model = await startModel([
      { shell: "foreman next; test -c .bashrc && echo mounted" },
      () => box.write(TOTAL_WORK) && { shell: "foreman done" },
      { text: "Finished." },
    ]);
    const env = { ...user.env, ...withSandboxTools(box), ANTHROPIC_BASE_URL: model.url };
    const settings = JSON.stringify({ sandbox, permissions: { allow: ["Bash"] } });
    await box.start("claude", ["-p", "Go", "--permission-mode", "acceptEdits", "--settings", settings], { env });
    const { results } = model.requests.at(-1);
    expect(results[0]).toMatch(/cart\.total.*mounted/s);
    expect(results.join("\n")).not.toContain(".bashrc");
    expect(box.status(), results.join("\n")).toBe("passing");
    expect(box.git("show", "--name-only", "--format=", "HEAD")).not.toMatch(/^\./m);
  });

  test("Codex cannot review, which is said before the checks, and the setting that is named lets it", async () => {
    const box = await awaitingReview("codex");
    install.codex(box, (await startModel(verdict(true))).url);
    const env = { ...withSandboxTools(box), CODEX_HOME: `${box.home}/.codex`, CODEX_API_KEY: DUMMY_KEY };

    const inside = await doneBy("claude", box, { env, settings: { sandbox } });
    expect(inside).toMatch(/codex \(sandbox\).*"foreman \*" to sandbox\.excludedCommands/);
    expect(box.exists(".git/checked")).toBe(false);

    const settings = { sandbox: { ...sandbox, excludedCommands: ["foreman *"] } };
    const outside = await doneBy("claude", box, { env, settings });
    expect(box.receipts(), outside).toMatchObject([{ reviews: [{ reviewer: "codex" }] }]);
    expect(box.exists(".git/checked")).toBe(true);
  });
});
