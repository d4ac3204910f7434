import { expect, test } from "vitest";
import { backlog, LIST, LOG, stateOf } from "../support/backlog";
import { feature, listOf } from "../support/project";
import { ROOT } from "../support/sandbox";

const ids = (length) => Array.from({ length }, (_, at) => `f${at}`);

test("30 processes changing different features lose no update", async () => {
  const box = backlog(ids(30).map((id) => feature(id)));
  await Promise.all(ids(30).map((id) => box.ok("block", id, "-r", `because ${id}`)));
  expect(box.json(LIST).features.map(({ status, notes }) => [status, notes.split(" ").at(-1)])).toEqual(
    ids(30).map((id) => ["blocked", id]),
  );
  expect(
    box
      .read(LOG)
      .match(/(?<= feature=)\w+/g)
      .sort(),
  ).toEqual(ids(30).sort());
});

test("20 agents at once get 20 features", async () => {
  const box = backlog(ids(25).map((id) => feature(id)));
  const results = await Promise.all(ids(20).map((name) => box.ok("next", "--as", name, "--json")));
  expect(results.map(({ json }) => json.feature.id).sort()).toEqual(ids(20).sort());
});

test("kill -9 at any point of a write leaves a readable list, and the next command proceeds", async () => {
  const box = backlog([feature("a"), feature("b")]);
  const preload = `--require ${JSON.stringify(`${ROOT}/test/support/kill-at-write.cjs`)}`;
  const outcomes = new Set();
  await box.ok("init");
  const files = Object.keys(stateOf(box));
  for (let point = 1; ; point++) {
    box.write({ [LIST]: listOf([feature("a"), feature("b")]) });
    const { code, signal } = await box.foreman("block", "a", "-r", "why", {
      env: { NODE_OPTIONS: preload, KILL_AT: `${point}` },
    });
    if (code === 0) break;
    expect(signal).toBe("SIGKILL");
    const [{ status, notes }] = box.json(LIST).features;
    outcomes.add(`${status}${notes.slice(12)}`);
    await box.ok("deprecate", "b");
    expect([box.status("a"), box.status("b")]).toEqual([status, "deprecated"]);
    expect(Object.keys(stateOf(box))).toEqual(files);
  }
  expect([...outcomes]).toEqual(["failing", "blocked Blocked: why"]);
});
