import { spawn } from "node:child_process";
import { once } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { run, unattended } from "../support/loop";
import { feature } from "../support/project";
import { CLI } from "../support/sandbox";

const KILLS = 30;

test("killed at 30 random moments and restarted, the run commits each feature exactly once", async () => {
  // A life ends before its second feature does, so the work outlasts the kills on a machine of any speed.
  const ids = Array.from({ length: KILLS + 2 }, (_, index) => `part${index}`);
  const features = ids.map((id, index) => feature(id, { dependsOn: index % 3 ? [ids[index - 1]] : [] }));
  const box = await unattended({ features, checks: { lint: "true" } });
  const started = Date.now();
  await box.ok("run", ids[0]);
  const oneFeature = Date.now() - started;

  const moments = fc.sample(fc.record({ share: fc.noBias(fc.nat(1000)), group: fc.boolean() }), KILLS);
  for (const { share, group } of moments) {
    const { signal, output } = await killed(box, (oneFeature * share) / 1000, group);
    expect(signal, output).toBe("SIGKILL");
  }
  const { code, output } = await run(box);
  expect(code, output).toBe(0);

  const commitsOf = (file) => box.git("log", "--format=%H", "--", file).split("\n").filter(Boolean);
  for (const id of ids) {
    const commits = commitsOf(`src/${id}.js`);
    expect([id, commits.length, commitsOf(`ai/receipts/${id}.*`)]).toEqual([id, 1, commits]);
  }
  expect(box.read("ai/progress.log").match(/ STEP /g)).toHaveLength(ids.length);
  expect([box.git("status", "--porcelain"), box.git("branch")]).toEqual(["", "* main"]);
  expect((await box.ok("status", "--json")).json.stats.verified).toBe(ids.length);
});

/** Starts a run in a process group of its own, and kills it after `delay` ms, or as its second feature starts. */
async function killed(box, delay, group) {
  const child = spawn(process.execPath, [CLI, "run", "--json"], { cwd: box.dir, env: box.env, detached: true });
  let output = "";
  let sent = false;
  const kill = () => {
    if (!sent && child.exitCode === null) process.kill(group ? -child.pid : child.pid, "SIGKILL");
    sent = true;
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
      if (output.match(/"type":"claimed"/g)?.length > 1) kill();
    });
  }
  const timer = setTimeout(kill, delay);
  const [, signal] = await once(child, "close");
  clearTimeout(timer);
  return { signal, output };
}
