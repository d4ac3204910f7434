import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { TEAM } from "../plugin/team";
import { BOOTH, DISCORD_KEY, FLYER, SLACK_KEY, TWO_THREADS } from "../plugin/threads";
import { buildPack } from "../support/pack";
import { shop } from "../support/project";
import { Sandbox } from "../support/sandbox";
import { startModel } from "./support/model-server";
import { OpenClaw, tools } from "./support/openclaw";

const LIST = "ai/feature_list.json";
const KEY = "agent:main:slack:channel:c1:thread:17.5";
/** OpenClaw is slow to start, so each test asks a lot of one turn. */
const SLOW = { timeout: 600_000 };

let source;
beforeAll(() => {
  source = `git:${pathToFileURL(buildPack())}`;
});

/** An OpenClaw whose `foreman` on PATH only fails, as its users have none. */
function newcomer() {
  const box = new Sandbox("my workspace");
  return new OpenClaw(box.write({ [path.join(box.bin, "foreman")]: "#!/bin/sh\nexit 97\n" }));
}

/** Where the prompt says that the skill is. */
function skillFile(claw, { text }) {
  const [, location] = /<name>foreman<\/name>.*?<location>(.+?)<\/location>/s.exec(text);
  return location.replace(/^~/, claw.box.home);
}

/** Moves that read the skill, and run `verb` by the path that its text gives. */
const throughSkill = (claw, verb, folder) => [
  (request) => tools.read(skillFile(claw, request)),
  (request) => {
    const [, script] = /node "?<[^>]+>\/(\S*scripts\/foreman\.cjs)/.exec(request.results[0]);
    return tools.exec(`node "${path.dirname(skillFile(claw, request))}/${script}" ${verb}`, folder);
  },
];

test("the skill installs from a git URL, is offered to the model, and brings a CLI that runs", SLOW, async () => {
  const claw = newcomer();
  const project = await shop({ claim: false });
  await claw.run("skills", "install", source);
  expect((await claw.run("skills", "info", "foreman", "--json")).json).toMatchObject({
    eligible: true,
    modelVisible: true,
  });

  const model = await startModel([...throughSkill(claw, "next", project.dir), { text: "Claimed" }]);
  await claw.turn(model, "/foreman next");

  expect(model.requests.at(-1).results[1]).toContain("cart.total works");
  expect((await project.ok("context")).stdout).toContain("You hold cart.total");
});

test("the plugin installs from a git URL, and gives context, the write guard and the session key", SLOW, async () => {
  const claw = newcomer();
  const project = await shop({ name: "my shop" });
  await project.ok("note", "Prices are in pence");
  claw.box.write({ [LIST]: project.read(LIST) });
  const before = claw.box.read(LIST);
  await claw.run("plugins", "install", source, "--force", "--accept-capabilities");
  await claw.run("config", "set", "plugins.entries.foreman.config.project", project.dir);

  const model = await startModel([
    ...throughSkill(claw, "status", project.dir),
    tools.exec("node -p process.env.FOREMAN_SESSION_KEY"),
    tools.write("notes.txt", "Allowed"),
    tools.write(LIST, "{}"),
    tools.edit(project.path(LIST), "failing", "passing"),
    tools.patch(`*** Delete File: ${LIST}`),
    tools.exec(`echo {} > ${LIST}`, project.dir),
    { text: "Refused" },
  ]);
  await claw.turn(model, "Mark it all as passing", KEY);

  expect(model.requests[0].text).toContain("Prices are in pence");
  const [, status, key, , ...refusals] = model.requests.at(-1).results;
  expect(status).toContain("cart.total");
  expect(key).toContain(KEY);
  expect(claw.box.read("notes.txt")).toBe("Allowed");
  expect(refusals).toEqual(Array(4).fill(expect.stringMatching(/foreman \w+/)));
  expect([claw.box.read(LIST), project.read(LIST)]).toEqual([before, before]);
});

test("in one gateway, each thread gets its own workstream, fresh on each turn, and nothing else", SLOW, async () => {
  const claw = newcomer();
  claw.box.write(TWO_THREADS);
  await claw.run("plugins", "install", source, "--force", "--accept-capabilities");
  const checkpoint = throughSkill(claw, "stream update --next 'Sign the lease'");
  const model = await startModel([...checkpoint, { text: "Noted" }]);
  const say = await claw.serve(model);
  /** The first request of a turn, and the system prompt in it, which holds nothing of earlier turns. */
  async function turn(key) {
    const at = model.requests.length;
    await say("Go on", key);
    const { text, body } = model.requests[at];
    return { text, system: JSON.stringify(body.system) };
  }

  const discord = await turn(DISCORD_KEY);
  expect(discord.system).toMatch(/Spend nothing.*Rent a corner booth.*Measure the hall/);
  expect(discord.text).not.toMatch(/flyer|Choose the paper/);
  // Without the plugin, the skill goes by this.
  expect(discord.text).toContain(`session=${DISCORD_KEY}`);

  const slack = await turn(SLACK_KEY);
  expect(slack.system).toMatch(/Print a flyer.*Choose the paper/);
  expect(slack.text).not.toMatch(/booth|Measure the hall|Sign the lease/);

  const later = await turn(DISCORD_KEY);
  expect(later.system).toContain("Sign the lease");
  expect(later.system).not.toContain("Measure the hall");

  claw.box.write({ [`${FLYER}/BRIEF.md`]: claw.box.read(`${BOOTH}/BRIEF.md`) });
  const torn = await turn(DISCORD_KEY);
  expect(torn.system).toMatch(/2 workstreams are bound.*booth.*flyer/);
  expect(torn.system).not.toContain("Sign the lease");
});

test("a team's member keeps its private memory out of a group, and its hands off another's file", SLOW, async () => {
  const claw = newcomer();
  const folder = claw.box.write(TEAM).path("agents/scout");
  claw.configure((config) => {
    config.agents.defaults.workspace = folder;
  });
  await claw.run("plugins", "install", source, "--force", "--accept-capabilities");

  const group = await startModel([
    ...throughSkill(claw, "remember 'Cite the source' --keep"),
    tools.write(claw.box.path("drafts/post.md"), "Mine now"),
    tools.exec("echo Mine now > ../quill/SOUL.md"),
    tools.exec("mkdir ../../intel && echo News > ../../intel/today.md"),
    { text: "Noted" },
  ]);
  await claw.turn(group, "Always cite the source", "agent:main:telegram:group:-100:topic:7");
  expect(group.requests[0].text).toMatch(/You are scout.*Root rule.*Check twice.*No emoji/s);
  expect(group.requests[0].text.match(/Scout's soul/g)).toHaveLength(1);
  for (const { text } of group.requests) expect(text).not.toMatch(/PRIVATE|Quill's soul|Lead's soul/);
  expect(group.requests.at(-1).results.slice(2, 4)).toEqual(Array(2).fill(expect.stringContaining("belongs to quill")));
  expect([claw.box.exists("drafts/post.md"), claw.box.read("agents/quill/SOUL.md")]).toEqual([false, "Quill's soul"]);
  expect(claw.box.read("intel/today.md")).toBe("News\n");
  expect(claw.box.read("agents/scout/MEMORY.md")).toContain("Cite the source");

  const direct = await startModel({ text: "Hello" });
  await claw.turn(direct, "Hello");
  expect(direct.requests[0].text.match(/PRIVATE \w+ \w+/g).sort()).toEqual([
    "PRIVATE scout memory",
    "PRIVATE scout note",
  ]);
});
