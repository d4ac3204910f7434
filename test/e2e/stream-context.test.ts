import fs from "node:fs";
import { expect, test } from "vitest";
import { feature, shop } from "../support/project";
import { Sandbox } from "../support/sandbox";
import { age, footprint, inStream, streamFiles } from "../support/stream-files";
import { DIALECTS, workspaceIn } from "../support/workstreams";

const task = (n, title, status, tag) => `### TASK-${n}\nstatus: ${status}\ntags: [${tag}]\n> ${title}\n`;
const FILES = {
  "projects/shop/AGENTS.md": "Prices include tax.\n",
  "projects/shop/TICK.md":
    task(1, "Weigh it", "todo", "cart") +
    task(2, "Finished", "done", "cart") +
    task(3, "Wheels", "todo", "cart-wheels"),
  ...streamFiles("cart", "discord:12"),
  ...streamFiles("cart-wheels", "slack:C01/17.100", { "MEMORY.md": "Wheels squeak\n" }),
};
const session = (key) => ({ env: { FOREMAN_SESSION_KEY: key } });
const workspace = () => new Sandbox().write(FILES);

test.each(Object.keys(DIALECTS))("loads a workstream in the %s dialect, and writes nothing", async (name) => {
  const { id, thread, objective, phase, next } = DIALECTS[name];
  const box = workspaceIn(name);
  const before = footprint(box);
  const { text, workstream } = (await box.ok("context", "--thread", thread, "--deep", "--json")).json;
  const tasks = { current: ["TASK-001 Taste the tarts (todo, high)"], article: ["- 整理价目表 (todo)"] }[name] ?? [];
  for (const part of [objective, phase, next, ...tasks]) expect(text).toContain(part);
  expect(workstream).toBe(id);
  expect(footprint(box)).toEqual(before);
});

test("gives the project's instructions, the brief, the status and its own open tasks, then the checkpoint", async () => {
  const { stdout } = await workspace().ok("context", "--thread", "discord:12");
  expect(stdout).toMatch(/include tax[\s\S]*aim of cart[\s\S]*phase of cart[\s\S]*TASK-1 Weigh it/);
  expect(stdout).toMatch(/foreman stream update shop\/cart --did .*\n$/);
  expect(stdout).not.toMatch(/wheels|Finished/i);
});

test("a session key or the folder selects too, and a thread that is given goes first", async () => {
  const box = workspace();
  const chosen = async (from, ...args) => (await from.ok("context", "--json", ...args)).json.workstream;
  expect(await chosen(box, session("agent:main:slack:channel:c01:thread:17.100"))).toBe("shop/cart-wheels");
  expect(await chosen(box.at(inStream("cart")))).toBe("shop/cart");
  expect(await chosen(box.at(inStream("cart-wheels")), "--thread", "agent:main:discord:channel:12")).toBe("shop/cart");
});

test("no match is exit 4 with how to bind, and two are exit 2 with both", async () => {
  const box = workspace().write(streamFiles("twin", "discord:12"));
  const none = { code: 4, stdout: "", stderr: expect.stringContaining("--thread discord:1\n") };
  expect(await box.foreman("context", "--thread", "discord:1")).toMatchObject(none);
  expect(await new Sandbox().foreman("context", "--thread", "discord:1")).toMatchObject(none);
  expect(await box.foreman("context", "--thread", "discord:12")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/workstreams\/cart, .*workstreams\/twin/),
  });
});

test("names the deeper files, the output and new notes, which --deep loads", async () => {
  const box = workspace().write(
    streamFiles("cart", "discord:12", {
      "MEMORY.md": Array.from({ length: 90 }, (_, n) => `memory ${n}.\n`).join(""),
      "note_20260101.md": "Already seen\n",
      "note_20260301.md": "Fresh word\n",
      "output/week/plan.md": "The plan\n",
      "output/photo.png": Buffer.from([0x89, 0xff, 0]),
    }),
  );
  age(box, inStream("cart", "STATUS.md"), 1);
  age(box, inStream("cart", "note_20260101.md"), 2);
  const { stdout } = await box.ok("context", "--thread", "discord:12");
  expect(stdout).toMatch(/note_20260301.md\n.*MEMORY.md\n.*photo.png, output\/week\/plan.md/);
  expect(stdout).not.toMatch(/20260101|Fresh word|memory \d|The plan/);
  const deep = (await box.ok("context", "--thread", "discord:12", "--deep")).stdout;
  expect(deep).toMatch(/Fresh word[\s\S]*memory 10\.[\s\S]*memory 89\.[\s\S]*The plan[\s\S]*photo.png is not UTF-8/);
  expect(deep).not.toMatch(/Already seen|memory 9\./);
});

test("follows no link out of the workspace or into another workstream", async () => {
  const box = workspace().write({ "../private.md": "Private words\n", "glossary.md": "Shared words\n" });
  const link = (target, name) => fs.symlinkSync(box.path(target), box.path(inStream("cart", name)));
  link("../private.md", "DECISIONS.md");
  link(inStream("cart-wheels", "MEMORY.md"), "MEMORY.md");
  link(inStream("cart-wheels"), "output");
  link("projects/shop/workstreams", "docs");
  link("glossary.md", "RESOURCES.md");
  const { stdout } = await box.ok("context", "--thread", "discord:12", "--deep");
  expect(stdout).not.toMatch(/Private|wheels/i);
  expect(stdout).toMatch(/Shared words[\s\S]*DECISIONS.md is a link out of[\s\S]*MEMORY.md is a link into another/);
});

test("the status and the checkpoint survive the smallest budget", async () => {
  const box = workspace().write({ [inStream("cart", "BRIEF.md")]: `thread_id: discord:12\n${"More.\n".repeat(900)}` });
  const { text } = (await box.ok("context", "--thread", "discord:12", "--budget", "300", "--json")).json;
  expect(text.length).toBeLessThanOrEqual(300);
  expect(text).toMatch(/phase of cart[\s\S]*Left out[\s\S]*stream update shop\/cart .*$/);
});

test("beside a feature list, a thread sees only its own features, and an unbound one no workstream's", async () => {
  const tagged = (id, name) => feature(id, { tags: [`stream:shop/${name}`] });
  const features = [tagged("wheels.oil", "cart-wheels"), tagged("basket.sum", "cart"), feature("door.bell")];
  const box = (await shop({ features })).write(FILES);
  await box.ok("note", "Wheels need grease");
  const bound = (await box.ok("context", "--thread", "discord:12")).stdout;
  expect(bound).toMatch(/basket.sum[\s\S]*stream update shop\/cart .*\n$/);
  expect(bound).not.toMatch(/wheels|door/i);

  const unbound = (await box.ok("context", session("agent:main:main"))).stdout;
  expect(unbound).toMatch(/A shop[\s\S]*door.bell[\s\S]*stream bind .* --thread agent:main:main\n$/);
  expect(unbound).not.toMatch(/wheels|basket|cart/i);
  expect((await workspace().ok("context", session("agent:main:main"))).stdout).toMatch(/^This thread has no .*\n$/);

  box.write({ "ai/feature_list.json": "{" });
  expect((await box.ok("context", "--thread", "discord:12")).stdout).toMatch(/phase of cart[\s\S]*not loaded/);
});

test("a cron run's key means the same in --thread, and a comment after an id is no part of it", async () => {
  const box = new Sandbox().write(streamFiles("menu", "1"));
  const [cron, brief] = ["agent:scout:cron:abc-123", inStream("menu", "BRIEF.md")];
  expect((await box.ok("context", "--thread", cron)).stdout).toBe((await box.ok("context", session(cron))).stdout);
  expect(await box.foreman("stream", "update", "--thread", cron, "--did", "x")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("Name one as"),
  });

  box.write({ [brief]: 'thread_id: "1234567890123456789"  # launch thread\n  - ask Kim\n' });
  expect((await box.ok("context", "--json", "--thread", "discord:1234567890123456789")).json.workstream).toBe(
    "shop/menu",
  );
  expect((await box.foreman("context", "--thread", "discord:1234567890123456800")).stderr).toContain("near miss");
  await box.ok("stream", "bind", "shop/menu", "--thread", "discord:2");
  expect(box.read(brief)).toBe('thread_id: "discord:2"  # launch thread\n  - ask Kim\n');
  box.write({ [brief]: "thread_id: #launch\n" });
  expect((await box.ok("context", "--json", "--thread", "#launch")).json.workstream).toBe("shop/menu");
});

test("a bare number matches a platform's id, a near miss is named, and a cron run is left alone", async () => {
  const id = "1234567890123456789";
  const box = new Sandbox().write({
    ...streamFiles("菜单", id),
    "projects/shop/tick.md": "- [ ] Menu (`workstreams/菜单`)\n- [ ] Gone (`workstreams/gone`)\n",
  });
  const key = session(`agent:main:discord:channel:${id}`);
  expect((await box.ok("context", "--json", key)).json.workstream).toBe("shop/菜单");
  const steps = Array.from({ length: 11 }, (_, n) => ["--did", `step ${n}.`]).flat();
  await box.ok("stream", "update", "--thread", `discord:${id}`, "--next", "Taste", "--note", "Soon", ...steps);
  expect(box.read(inStream("菜单", "STATUS.md")).match(/step \d+/g)).toHaveLength(10);
  expect((await box.foreman("stream", "new", "shop/twin", "--objective", "Again", key)).code).toBe(1);
  expect(await box.foreman("context", "--thread", "discord:1234567890123456800")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining(`near miss: shop/菜单 has ${id}`),
  });
  expect((await box.ok("context", session(`agent:main:cron:${id}`))).stdout).not.toMatch(/bind|菜单/);

  box.write(streamFiles("twin", `thread_${id}`));
  expect((await box.foreman("context", key)).code).toBe(2);
  const { findings } = (await box.foreman("doctor", "--json")).json;
  expect(findings.flatMap(({ kind, severity }) => (severity === "info" ? [] : kind)).sort()).toEqual([
    "dead-reference",
    "duplicate-thread",
    "not-on-board",
  ]);
});
