import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parseChecks, readChecks } from "../../cli/project/capabilities";
import { adoptNewChecks, newlyFoundChecks, scan } from "../../cli/project/scan/scan";
import { NODE_TEST, projectWith, scripts } from "./scan-support";

const FILE = "ai/capabilities.json";
const BOTH = scripts({ test: "jest", lint: "eslint ." });

function scanned(files = BOTH) {
  const made = projectWith(files);
  scan(made.project);
  const change = (edit) => {
    const file = made.box.json(FILE);
    edit(file.capabilities);
    made.box.write({ [FILE]: file });
  };
  return { ...made, change };
}

test("a first scan writes agent-foreman's shape", () => {
  const { box, project } = projectWith(BOTH);
  const commitHash = box.commit();
  expect(readChecks(project)).toEqual({});
  expect(scan(project)).toMatchObject({
    checks: { lint: "npm run lint", test: "npm test" },
    changed: ["lint", "test"],
    kept: [],
  });
  expect(box.json(FILE)).toMatchObject({
    version: "1.0.0",
    commitHash,
    trackedFiles: ["package.json"],
    capabilities: {
      hasTests: true,
      testCommand: "npm test",
      testFramework: "jest",
      testInfo: { available: true, command: "npm test", packageManager: "npm" },
      hasBuild: false,
      e2eInfo: { available: false },
      languages: ["javascript"],
    },
  });
});

test("a scan that finds nothing new does not write", () => {
  const { box, project } = scanned();
  box.commit();
  const { ino } = fs.statSync(box.path(FILE));
  expect(scan(project).changed).toEqual([]);
  expect(scan(project, { force: true }).changed).toEqual([]);
  expect(fs.statSync(box.path(FILE)).ino).toBe(ino);
});

test("detected commands follow the project", () => {
  const { box, project } = scanned();
  box.write({ ...scripts({ test: "jest" }), "yarn.lock": "" });
  expect(scan(project).changed).toEqual(["lint", "test"]);
  expect(readChecks(project)).toEqual({ test: "yarn test" });
});

describe.each([
  ["the flat key changed", "test", "mine", (file) => Object.assign(file, { testCommand: "mine" })],
  ["the inner key changed", "test", "mine", (file) => Object.assign(file.testInfo, { command: "mine" })],
  ["the flat key emptied", "lint", undefined, (file) => Object.assign(file, { lintCommand: "" })],
  ["the inner key set to null", "lint", undefined, (file) => Object.assign(file.lintInfo, { command: null })],
  [
    "both keys removed",
    "lint",
    undefined,
    (file) => Object.assign(file, { lintCommand: undefined, lintInfo: undefined }),
  ],
  ["the flag turned off", "lint", undefined, (file) => Object.assign(file, { hasLint: false })],
  ["the inner flag turned off", "lint", undefined, (file) => Object.assign(file.lintInfo, { available: false })],
  ["a command added with no flag", "build", "mine", (file) => Object.assign(file, { buildCommand: "mine" })],
  ["an e2e command added", "e2e", "mine", (file) => Object.assign(file.e2eInfo, { command: "mine" })],
])("with %s", (_name, check, command, edit) => {
  test("the edit applies at once, survives scans, and goes with force", () => {
    const { box, project, change } = scanned();
    change(edit);
    expect(readChecks(project)[check]).toBe(command);
    box.write({ "yarn.lock": "" });
    expect(adoptNewChecks(project)).toEqual({});
    for (const result of [scan(project), scan(project)]) {
      expect([result.checks[check], result.kept]).toEqual([command, [check]]);
    }
    expect(scan(project, { force: true })).toMatchObject({ changed: [check], kept: [] });
    expect(readChecks(project)).toEqual({ lint: "yarn run lint", test: "yarn test" });
  });
});

test("in another tool's file, commands stay, gaps are filled, and the rest is untouched", () => {
  const theirs = {
    version: "1.0.0",
    capabilities: {
      hasTests: true,
      testCommand: "jest -i",
      hasLint: false,
      lintCommand: null,
      lintInfo: null,
      own: [1],
    },
    note: "keep",
  };
  const text = `\ufeff${JSON.stringify(theirs, null, "\t").replaceAll("\n", "\r\n")}`;
  const { box, project } = projectWith({ ...BOTH, [FILE]: text });
  expect(scan(project)).toMatchObject({ changed: ["lint"], kept: ["test"] });
  expect(scan(project).checks).toEqual({ lint: "npm run lint", test: "jest -i" });
  const written = box.read(FILE);
  expect(written).toMatch(/^\ufeff\{\r\n\t"version"/);
  expect(written).not.toMatch(/[^\r]\n|\n /);
  expect(JSON.parse(written.slice(1))).toMatchObject({ note: "keep", capabilities: { own: [1], hasLint: true } });
});

test("another tool's command that is switched off stays off", () => {
  const { project } = projectWith({ ...BOTH, [FILE]: { capabilities: { hasLint: false, lintCommand: "old" } } });
  scan(project);
  expect(readChecks(project)).toEqual({ test: "npm test" });
});

describe("new checks", () => {
  test("a project's first tests are adopted, and no other command moves", () => {
    const { box, project } = scanned(scripts({ lint: "eslint ." }));
    const before = box.read(FILE);
    box.write({ "test/a.js": NODE_TEST, "yarn.lock": "" });
    expect(newlyFoundChecks(project)).toEqual({ test: "node --test" });
    expect(box.read(FILE)).toBe(before);
    expect(adoptNewChecks(project)).toEqual({ test: "node --test" });
    expect(readChecks(project)).toEqual({ lint: "npm run lint", test: "node --test" });
    expect(box.json(FILE).capabilities.detectedAt).toBe(JSON.parse(before).capabilities.detectedAt);
    expect(adoptNewChecks(project)).toEqual({});
  });

  test("deleting a script does not drop its check", () => {
    const { box, project } = scanned();
    box.write(scripts({ build: "tsc" }));
    adoptNewChecks(project);
    expect(Object.keys(readChecks(project))).toEqual(["lint", "build", "test"]);
  });

  test("a missing file is made only when there is something to put in it", () => {
    const { box, project } = projectWith({});
    adoptNewChecks(project);
    expect(box.exists(FILE)).toBe(false);
    box.write(BOTH);
    expect(adoptNewChecks(project)).toEqual(readChecks(project));
    expect(box.json(FILE).capabilities.hasTests).toBe(true);
  });

  test.each(['{"scripts": {,}', "[]", Buffer.from("{}", "utf16le")])(
    "scan names an unreadable package.json: %s",
    (text) => {
      const { box, project } = scanned({});
      box.write({ "package.json": text });
      expect(adoptNewChecks(project)).toEqual({});
      expect(() => scan(project)).toThrow(/^package\.json /);
    },
  );
});

describe("a corrupt file", () => {
  test.each([
    ["", /it is empty/],
    ["<<<<<<< HEAD\n{}", /conflict markers at line 1/],
    ["[]", /the top level/],
    ['{"testCommand": "jest"}', /At capabilities/],
    ['{"capabilities": {"testCommand": ["jest"]}}', /capabilities\.testCommand/],
    ['{"capabilities": {}, "foreman": {"version": 2}}', /format version 2/],
  ])("is named and left alone until forced: %s", (text, message) => {
    const { box, project } = projectWith({ ...BOTH, [FILE]: text });
    for (const use of [readChecks, scan, adoptNewChecks]) expect(() => use(project)).toThrow(message);
    expect(() => parseChecks(text, "the old file")).toThrow(/^the old file /);
    expect(box.read(FILE)).toBe(text);
    expect(scan(project, { force: true }).checks.test).toBe("npm test");
  });
});
