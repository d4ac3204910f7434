import { expect, test } from "vitest";
import { missingTool } from "../../../cli/gate/runners/counts";
import { Sandbox } from "../../support/sandbox";
import { fixture } from "./fixture";

const exited = (exitCode, output) => ({ ended: "exited", exitCode, output });

test.each([
  ["sh", 127, "nosuch"],
  ["npm", 127, "nosuch"],
  ["pnpm", 127, "nosuch"],
  ["pnpm-exec", 1, "nosuch"],
  ["yarn", 127, "nosuch"],
  ["yarn-exec", 1, "nosuch"],
  ["bun", 127, "nosuch"],
  ["make", 2, "nosuch"],
  ["cargo", 101, "nosuch"],
  ["uv", 2, "nosuch"],
  ["module", 1, "pytest"],
  ["npx", 1, "vitest"],
  ["npx-declined", 1, "mocha"],
])("names what is missing under %s, after another runner too", (name, code, tool) => {
  const output = fixture(`missing-${name}`);
  expect(missingTool(exited(code, output))).toBe(tool);
  expect(missingTool(exited(code, fixture("node-none") + output))).toBe(tool);
  expect(missingTool(exited(0, output))).toBeUndefined();
});

test.each(["sh", "module", "npx-declined", "uv", "cargo"])("a failing test may print the words of %s", (name) => {
  for (const runner of ["node-tap", "pytest-q", "unittest", "go-plain", "jest"]) {
    expect(missingTool(exited(1, fixture(`missing-${name}`) + fixture(runner)))).toBeUndefined();
  }
});

test.each([
  [1, "ModuleNotFoundError: No module named 'requests'"],
  [1, "/usr/bin/python3: No module named shop"],
  [1, "Error: Cannot find module './cart'"],
  [1, "sh: 1: convert: not found"],
  [127, "sh: 1: ./bin/shop: not found"],
  [127, "expected 0"],
])("exit %i with %j is the work's own failure", (code, output) => {
  expect(missingTool(exited(code, output))).toBeUndefined();
});

test.each(["sh", "bash"])("reads the real %s", async (shell) => {
  const { code, output } = await new Sandbox().start(shell, ["-c", "echo start && node_modules/.bin/jest"]);
  expect(missingTool(exited(code, output))).toBe("node_modules/.bin/jest");
});

test("a program that did not start is named, and a timeout is not a missing tool", () => {
  const output = "Command failed with ENOENT: ruff check\nspawn ruff ENOENT\n";
  expect(missingTool({ ended: "missing", exitCode: null, output })).toBe("ruff");
  expect(missingTool({ ended: "timeout", exitCode: null, output: fixture("missing-module") })).toBeUndefined();
});
