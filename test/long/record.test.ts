import { describe, expect, test, vi } from "vitest";
import { expectGone } from "../support/loop";
import { shop } from "../support/project";
import { CLI } from "../support/sandbox";

const FILES = { "src/cart.js": "\n" };
const ready = async (options) =>
  (await shop({ files: FILES, checks: {}, ...options })).write({ "src/cart.js": "// total;;\n" });
const hook = (box, name, body) => box.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${body}\n` });

function expectNothingRecorded(box) {
  expect([box.status(), box.receipts(), box.git("rev-list", "--count", "HEAD")]).toEqual(["failing", [], "1"]);
  expect(box.read("ai/progress.log")).not.toContain("STEP");
  expect(box.git("diff", "--cached", "--name-only")).toBe("");
}

describe("git hooks", () => {
  test.each(["pre-commit", "commit-msg"])(
    "a %s hook that refuses undoes everything, and a retry costs no review",
    async (name) => {
      const box = hook(await ready(), name, "echo the hook says no; exit 1");
      expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("the hook says no") });
      expectNothingRecorded(box);
      await hook(box, name, "exit 0").ok("done");
      expect(box.calls()).toHaveLength(1);
    },
  );

  test("run even where the host has blanked core.hooksPath", async () => {
    const box = hook(await ready(), "pre-commit", "exit 1");
    const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.hooksPath", GIT_CONFIG_VALUE_0: "" };
    expect((await box.foreman("done", { env })).code).toBe(1);
  });

  const reformat = "grep -q ';;' src/cart.js || exit 0; echo '// total;' > src/cart.js";
  test.each([
    ["stages it", `${reformat}; git add src/cart.js`],
    ["leaves it unstaged", reformat],
    ["then refuses", `${reformat}; exit 1`],
  ])("one that reformats a file and %s makes the gate go once more", async (_, body) => {
    const box = hook(await ready(), "pre-commit", body);
    await box.ok("done");
    expect([
      box.git("show", "HEAD:src/cart.js"),
      box.git("rev-list", "--count", "HEAD"),
      box.git("status", "--porcelain"),
    ]).toEqual(["// total;", "2", ""]);
    expect(box.receipts()[0].files["src/cart.js"]).toBe(box.git("rev-parse", "HEAD:src/cart.js"));
  });

  test("one that keeps slipping something else into the commit gets none", async () => {
    const box = hook(await ready(), "pre-commit", "echo // >> src/cart.js; git add -A");
    expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("twice in a row") });
    expectNothingRecorded(box);
  });

  test("may call foreman, since no lock is held", async () => {
    const box = hook(await ready(), "pre-commit", "foreman verify && foreman note 'from a hook'");
    await box.ok("done");
    expect(box.read("ai/feature_list.json")).toContain("from a hook");
  });
});

describe("a crash", () => {
  /** Kills foreman at its nth write or spawn, counted from the moment that the journal is first written. */
  const KILLER = `
    let left = Number(process.env.KILL_AT), armed = false;
    for (const [module, names] of [["fs", ["renameSync", "rmSync", "fsyncSync"]], ["child_process", ["spawnSync"]]]) {
      for (const name of names) {
        const real = require(module)[name];
        require(module)[name] = (...args) => {
          armed ||= String(args[1]).endsWith("recording.json");
          if (armed && left-- === 0) process.kill(process.pid, "SIGKILL");
          return real(...args);
        };
      }
    }`;

  test("at any point of recording leaves all or nothing, and `done` then ends with one commit", async () => {
    const template = (await ready()).write({ "../killer.cjs": KILLER });
    await template.ok("check");
    const outcomes = new Set();
    for (let at = 0; !outcomes.has("survived"); at += 3) {
      await template.start("cp", ["-a", ".", `../copy-${at}`]);
      const box = template.at(`../copy-${at}`);
      const killed = await box.start("node", ["-r", "../killer.cjs", CLI, "done"], { env: { KILL_AT: String(at) } });
      const { stats } = (await box.ok("status", "--json")).json;
      outcomes.add(killed.signal ? `${stats.verified}` : "survived");
      if (stats.verified === 0) expectNothingRecorded(box);
      await box.ok("done", "cart.total");
      expect([
        at,
        box.git("rev-list", "--count", "HEAD"),
        box.git("status", "--porcelain"),
        box.read("ai/progress.log").match(/STEP/g),
      ]).toEqual([at, "2", "", ["STEP"]]);
    }
    expect([...outcomes]).toEqual(["0", "1", "survived"]);
  });

  test("during a slow hook ends the commit too", async () => {
    const box = hook(await ready(), "pre-commit", "echo $$ > ../hook.pid; sleep 60");
    await stopWhenStarted(box, "../hook.pid", "SIGKILL");
    await box.ok("status");
    expectNothingRecorded(box);
  });
});

describe("no process is left", () => {
  const STUBBORN = `node -e "require('child_process').spawn('sh', ['-c', 'trap \\"\\" TERM; echo \\$\\$ > ../child.pid; while :; do sleep 1; done'], { detached: true, stdio: 'inherit' })"`;

  test("after a check times out", async () => {
    const box = await ready({ checks: { test: STUBBORN }, config: { timeouts: { check: 3 } } });
    expect(await box.foreman("done")).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/timed out after 3 s[\s\S]*timeouts.check/),
    });
    await expectGone(box, "../child.pid");
  });

  test("after a check that leaves a server behind", async () => {
    const box = await ready({ checks: { test: "sleep 600 & echo $! > ../child.pid" } });
    await box.ok("done");
    await expectGone(box, "../child.pid");
  });

  test("after Ctrl-C during a check", async () => {
    const box = await ready({ checks: { test: STUBBORN } });
    expect((await stopWhenStarted(box, "../child.pid", "SIGINT")).code).toBe(130);
    expectNothingRecorded(box);
  });

  test("after kill -9 during a check", async () => {
    const box = await ready({ checks: { test: STUBBORN } });
    expect((await stopWhenStarted(box, "../child.pid", "SIGKILL")).signal).toBe("SIGKILL");
  });

  test("after a reviewer is late, and the next is asked", async () => {
    const box = await ready({ reviewers: ["acme", "beta"], config: { timeouts: { review: 3 } } });
    await box.script({ shell: `echo $$ > '${box.path("../child.pid")}'; sleep 600` }).ok("done");
    expect(box.receipts()[0].passedOver).toMatchObject([{ reviewer: "acme", why: "timeout" }]);
    await expectGone(box, "../child.pid");
  });
});

async function stopWhenStarted(box, pidFile, signal) {
  const run = box.foreman("done");
  await vi.waitFor(() => expect(box.read(pidFile)).toMatch(/\d\n/), { timeout: 60_000 });
  run.child.kill(signal);
  const result = await run;
  await expectGone(box, pidFile);
  return result;
}
