import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { handBoard, stateOf, TASK, tray } from "../support/ocws";
import { shop, TOTAL_WORK } from "../support/project";
import { ROOT, Sandbox } from "../support/sandbox";
import { DIALECTS } from "../support/workstreams";

const NODE_OPTIONS = `--require ${JSON.stringify(path.join(ROOT, "test/support/failing-disk.cjs"))}`;
const times = (text, word) => text.split(word).length - 1;
const stream = DIALECTS.current;

/** `holds` is what must be so once the verb has been repeated on a fixed disk. */
const VERBS = {
  add: {
    start: () => shop({ claim: false }),
    args: ["add", "cart.tax", "Add tax", "--accept", "Tax is added"],
    holds: (box) =>
      expect(box.json("ai/feature_list.json").features.map(({ id }) => id)).toEqual(["cart.total", "cart.tax"]),
  },
  note: {
    start: () => shop(),
    args: ["note", "Prices are in cents"],
    holds(box) {
      expect(box.read("ai/progress.log")).toContain("Prices are in cents");
      expect(box.read("ai/progress.log")).toMatch(/^(#.*\n|\n|\d{4}-\S+ [A-Z]+ .*"\n)+$/);
    },
  },
  done: {
    start: async () => (await shop({ checks: { test: "node test/total.test.js" } })).write(TOTAL_WORK),
    args: ["done"],
    holds(box) {
      expect([box.status(), box.receipts().length, box.git("status", "--short")]).toEqual(["passing", 1, ""]);
      expect(box.git("show", "HEAD:src/cart.js")).toBe(TOTAL_WORK["src/cart.js"].trimEnd());
    },
  },
  "stream update": {
    start: () => new Sandbox().write(stream.files),
    args: ["stream", "update", stream.id, "--next", "Order flour", "--decision", "No icing"],
    holds(box) {
      expect(box.read(`${stream.folder}/STATUS.md`)).toMatch(/Phase: Tasting\nNext: Order flour\n.*Updated: /s);
      expect(box.read(`${stream.folder}/DECISIONS.md`)).toMatch(/No marzipan.*No icing/s);
    },
  },
  remember: {
    start: () => new Sandbox().write({ "SOUL.md": "# Soul\n", "MEMORY.md": "# Memory\n\n- The oven runs hot\n" }),
    args: ["remember", "--keep", "Flour comes on Monday"],
    holds: (box) =>
      expect(["oven runs hot", "on Monday"].map((word) => times(box.read("MEMORY.md"), word))).toEqual([1, 1]),
  },
  assign: {
    start: () => handBoard("later"),
    args: ["assign", TASK, "robot-writer", "--as", "robot-planner"],
    holds: (box) => expect([stateOf(box), tray(box, "robot-writer", "inbox").length]).toEqual(["assigned", 1]),
  },
};

describe.each([
  ["a full disk", "ENOSPC", /disk is full/, 12],
  ["a read-only folder", "EROFS", /read-only/, 3],
])("%s", (_, code, remedy, points) => {
  test.each(Object.keys(VERBS))("gives %s a plain message and loses nothing", async (name) => {
    const { start, args, holds } = VERBS[name];
    const box = await start();
    const saved = path.join(box.outside, "saved");
    fs.cpSync(box.dir, saved, { recursive: true });
    const env = { NODE_OPTIONS, FAIL_WITH: code };
    const counted = path.join(box.outside, "count");
    await box.ok(...args, { env: { ...env, FAIL_AT: "Infinity", FAIL_COUNT: counted } });
    const changes = Number(box.read(counted));
    expect(changes).toBeGreaterThan(2);

    for (let at = changes; at > 0; at -= Math.ceil(changes / points)) {
      fs.rmSync(box.dir, { recursive: true });
      fs.cpSync(saved, box.dir, { recursive: true });
      const failed = await box.foreman(...args, { env: { ...env, FAIL_AT: String(at) } });
      const said = `change ${at} of ${changes}: ${failed.output}`;
      expect(failed.output, said).not.toMatch(/\n +at |Unexpected error/);
      if (failed.code !== 0) {
        expect([failed.code, remedy.test(failed.output)], said).toEqual([3, true]);
        await box.foreman(...args);
      }
      holds(box);
    }
  });
});

test.each(Object.keys(VERBS))("%s breaks the locks of a process that died holding them", async (name) => {
  const { start, args, holds } = VERBS[name];
  const box = await start();
  const preload = path.join(box.outside, "die.cjs");
  box.write({
    [preload]: `const fs = require("node:fs"), { renameSync } = fs;
      fs.renameSync = (from, to) => { renameSync(from, to); if (/lock$/.test(to)) process.kill(process.pid, "SIGKILL"); };`,
  });
  expect((await box.foreman(...args, { env: { NODE_OPTIONS: `--require ${preload}` } })).signal).toBe("SIGKILL");
  await box.ok(...args);
  holds(box);
});

test("an install onto a disk that fills puts no half file in place", async () => {
  const box = new Sandbox();
  const skill = path.join(box.home, ".codex/skills/foreman");
  const installed = () =>
    (fs.existsSync(skill) ? fs.readdirSync(skill, { recursive: true }) : [])
      .filter((name) => fs.statSync(path.join(skill, name)).isFile())
      .map((name) => [name, fs.statSync(path.join(skill, name)).size]);
  const [env, counted] = [{ NODE_OPTIONS, FAIL_WITH: "ENOSPC" }, path.join(box.outside, "count")];
  await box.ok("install", "codex", { env: { ...env, FAIL_AT: "Infinity", FAIL_COUNT: counted } });
  const whole = installed();

  for (let at = Number(box.read(counted)); at > 0; at--) {
    fs.rmSync(path.join(box.home, ".codex"), { recursive: true, force: true });
    expect((await box.foreman("install", "codex", { env: { ...env, FAIL_AT: String(at) } })).code).toBe(3);
    expect(whole).toEqual(expect.arrayContaining(installed()));
  }
});
