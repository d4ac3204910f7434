import { expect, test, vi } from "vitest";
import { run, turnsOf, unattended, WORK } from "../support/loop";
import { feature } from "../support/project";
import { landed, withRemote } from "../support/remote";

test("three clones finish 30 features, none twice, though one is killed on the way", async () => {
  const ids = Array.from({ length: 30 }, (_, n) => `f${n}`);
  const features = ids.map((id, n) => feature(id, { dependsOn: n >= 10 ? [ids[n - 10]] : [] }));
  const box = await unattended({
    features,
    checks: { test: "for file in src/*.js; do test -s $file; done" },
    config: { timeouts: { lease: 20 } },
  });
  const { remote, others } = withRemote(box, 2);
  const stuck = box.path("../stuck");
  // The first clone's third turn never ends, so it dies holding a claim.
  const shell = `test -z "$DOOMED" || { echo >> '${stuck}.turns'; test $(wc -l < '${stuck}.turns') -lt 3 || { echo @ID@ > '${stuck}'; sleep 600; }; }`;
  box.write({ "../implementer.json": { "*": [{ ...WORK, shell }] } });

  const doomed = box.foreman("run", "--remote", "origin", { env: { DOOMED: "1" } });
  const survivors = Promise.all(others.map((clone) => run(clone, "--remote", "origin")));
  await vi.waitFor(() => expect(box.read(stuck)).toMatch(/\n/), { timeout: 300_000, interval: 100 });
  doomed.child.kill("SIGKILL");

  expect((await survivors).map(({ code, output }) => code && output)).toEqual([0, 0]);
  expect(landed(remote).toSorted()).toEqual(ids.toSorted());
  const twice = turnsOf(box)
    .map((turn) => turn.feature)
    .filter((id, at, all) => all.indexOf(id) !== at);
  expect([twice, remote.git("for-each-ref", "refs/foreman")]).toEqual([[box.read(stuck).trim()], ""]);
  await others[0].ok("verify");
});

test("a lease that is renewed is respected, and one that is not expires", async () => {
  const box = await unattended({ config: { timeouts: { lease: 4 } } });
  const { remote, others } = withRemote(box, 1);
  box.write({
    "../implementer.json": {
      a: [{ ...WORK, shell: `until test -e '${box.path("../go")}'; do sleep 0.2; done` }, WORK],
    },
  });
  const slow = box.foreman("run", "--remote", "origin");
  await vi.waitFor(() => expect(turnsOf(box)).toHaveLength(1), { timeout: 60_000 });
  expect([(await run(others[0], "--remote", "origin", "--max-time", "8s")).code, turnsOf(box).length]).toEqual([4, 1]);

  // As when a laptop sleeps.
  slow.child.kill("SIGSTOP");
  const taker = await run(others[0], "--remote", "origin").finally(() => slow.child.kill("SIGCONT"));
  box.write({ "../go": "" });
  expect([taker.code, (await slow).output]).toEqual([0, expect.stringContaining("has taken a over")]);
  expect(landed(remote)).toEqual(["a"]);
});
