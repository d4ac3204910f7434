import { expect, test } from "vitest";
import { backlog, LIST } from "../support/backlog";
import { feature, TestProject } from "../support/project";

const VERBS = [
  ["init"],
  ["scan"],
  ["add", "b", "B"],
  ["edit", "b", "--priority", "1"],
  ["next"],
  ["note", "n"],
  ["release"],
  ["block", "a", "-r", "r"],
  ["fail", "a", "-r", "r"],
  ["deprecate", "a"],
  ["reopen", "a"],
  ["list"],
  ["show", "a"],
  ["status"],
  ["log"],
  ["config"],
  ["agents"],
];

test("every verb takes -C, finds the project from a subfolder, and prints one JSON value", async () => {
  const box = backlog([feature("a")]).write({ "deep/er/file": "" });
  for (const args of VERBS) {
    const { json, stderr } = await box.at(box.home).ok(...args, "--json", "-C", box.path("deep/er"));
    expect([typeof json, stderr]).toEqual(["object", ""]);
  }
  expect(box.json(LIST).features.map(({ priority }) => priority)).toEqual([10, 1]);
});

test("every verb's error is one JSON value", async () => {
  const box = new TestProject();
  const inProject = VERBS.filter(([verb]) => verb !== "init" && verb !== "agents");
  for (const { code, json } of await Promise.all(inProject.map((args) => box.foreman("--json", ...args)))) {
    expect([code, json.remedy]).toEqual([2, expect.stringContaining("foreman init")]);
  }
});

test.each([
  [["stauts"], "Did you mean status?"],
  [["list", "--modul", "x"], "Did you mean --module?"],
  [["show"], "missing required argument"],
  [["status", "extra"], "too many arguments"],
  [["note", "- tried this"], "Put -- before"],
  [["status", "-C", "nowhere"], "not a folder"],
  [[], "No verb"],
])("%j is exit 2", async (args, message) => {
  const { code, json } = await new TestProject().foreman("--json", ...args);
  expect([code, `${json.error} ${json.remedy}`]).toEqual([2, expect.stringContaining(message)]);
});

test("with no arguments, prints help", async () => {
  expect((await new TestProject().ok()).stdout).toContain("Exit codes:");
});
