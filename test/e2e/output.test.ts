import { expect, test } from "vitest";
import { lacks } from "../support/platform";
import { feature, listOf } from "../support/project";
import { Sandbox } from "../support/sandbox";

/** Its listing is several times what a pipe holds. */
const longList = () =>
  new Sandbox().write({ "ai/feature_list.json": listOf(Array.from({ length: 1500 }, (_, at) => feature(`a.f${at}`))) });
const shell = (box, line) => box.start("bash", ["-o", "pipefail", "-c", line]);

test("a reader that leaves early is no fault", async () => {
  const box = longList();
  expect(await shell(box, "foreman list --json | head -c 1")).toMatchObject({ code: 0, output: "{" });
  expect(await shell(box, "foreman add a.new New --accept Works 2>&1 | true")).toMatchObject({ code: 0, output: "" });
  expect(box.json("ai/feature_list.json").features).toHaveLength(1501);
});

test.skipIf(lacks("POSIX pipes"))("a slow reader gets everything, even from a pipe that does not block", async () => {
  const box = longList();
  const { stdout } = await box.ok("list", "--json");
  expect(stdout.length).toBeGreaterThan(200_000);
  box.write({ "unblock.cjs": 'new (require("node:net").Socket)({ fd: 1, readable: false }).unref();' });
  for (const env of ["", "NODE_OPTIONS='--require ./unblock.cjs'"]) {
    const slow = await shell(box, `${env} foreman list --json | (sleep 1; cat)`);
    expect([slow.code, slow.output === stdout]).toEqual([0, true]);
  }
});

test.skipIf(lacks("/dev/full"))("output that is lost is reported, and the work stands", async () => {
  const box = longList();
  for (const verb of ["--help", "add a.new New --accept Works"]) {
    const { code, stderr } = await shell(box, `foreman ${verb} > /dev/full`);
    expect([code, stderr.split("\n")[0]]).toEqual([3, "foreman: The output could not be written (ENOSPC)."]);
  }
  expect(box.json("ai/feature_list.json").features).toHaveLength(1501);
  expect((await shell(box, "foreman show nothing 2> /dev/full")).code).toBe(2);
});

test.skipIf(lacks("ulimit"))("a write that the system cuts short leaves the list as it was", async () => {
  const box = new Sandbox().write({ "ai/feature_list.json": listOf([]) });
  const before = box.read("ai/feature_list.json");
  const { code, stderr } = await shell(box, `ulimit -f 4; foreman add a.new New --accept ${"x".repeat(6000)}`);
  expect([code, stderr]).toEqual([3, expect.stringContaining("file too large")]);
  expect(box.read("ai/feature_list.json")).toBe(before);
});
