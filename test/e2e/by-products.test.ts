import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { run, unattended } from "../support/loop";
import { feature, shop } from "../support/project";

/** Green only where no earlier run has left the file. */
const needsFresh = (file) => `test ! -e ${file} && mkdir -p ${path.dirname(file)} && echo tests > ${file}`;
const project = (test, files = {}, options = {}) =>
  shop({ files: { "src/cart.js": "\n", ...files }, checks: { test }, ...options });
const committed = (box) => box.git("ls-files", ":!ai").split("\n");

const REPORTS = {
  "test-results/.last-run.json": "{}",
  "playwright-report/index.html": "<p>",
  "playwright-report/trace/sw.bundle.js": "//",
  "coverage/lcov.info": "TN:",
  "coverage/lcov-report/sorter.js": "//",
  ".coverage": "x",
  "tsconfig.tsbuildinfo": "{}",
};

test("what an implementer's own runs leave spoils neither this run nor the next", async () => {
  const write = { ...REPORTS, "db.json": "by hand", "app.sqlite": "by hand", "src/@ID@.js": "// @ID@\n" };
  const checks = { test: ["db.json", "app.sqlite", "data/orders.json"].map(needsFresh).join(" && ") };
  const files = { ".gitignore": "*.sqlite\n" };
  const box = await unattended({ features: ["a", "b"], files, checks, turns: { "*": [{ write }] } });
  for (const id of ["a", "b"]) expect(await run(box, id, "--in-place"), id).toMatchObject({ code: 0 });
  await box.ok("verify");
  expect(committed(box)).toEqual([".gitignore", "src/a.js", "src/b.js"]);
  expect([box.read("db.json"), box.read("app.sqlite")]).toEqual(["by hand", "by hand"]);
});

test("source under a report's name is judged, and the rest cannot help a check pass", async () => {
  const source = {
    "coverage/policy.js": "//\n",
    "src/coverage/plans.json": "{}\n",
    "src/test-results/view.css": "p {}\n",
    "test/fixtures/sample.db": "x\n",
  };
  const box = await project("test -e coverage/sorter.js || test -e db.json");
  box.write({ ...source, "coverage/lcov.info": "", "coverage/sorter.js": "//", "db.json": "{}" });
  expect(await box.foreman("done")).toMatchObject({ code: 1, output: expect.stringContaining("--include db.json") });
  await box.ok("done", "--include", "db.json");
  expect(committed(box)).toEqual([...Object.keys(source), "db.json", "src/cart.js"].sort());
});

test("a file is judged once it no longer passes for part of a report", async () => {
  const box = await project("test -e coverage/sorter.js");
  box.write({ "coverage/lcov.info": "", "coverage/sorter.js": "//" });
  expect((await box.foreman("check")).code).toBe(1);
  await box.write({ "coverage/lcov.info": null }).ok("done");
  expect(committed(box)).toContain("coverage/sorter.js");
});

test("source that a rule for coverage/ ignores is hidden source", async () => {
  const box = await project("true", { ".gitignore": "coverage\n" });
  box.write({ "src/coverage/policy.js": "//\n", "src/cart.js": 'require("./coverage/policy");\n' });
  expect(await box.foreman("check")).toMatchObject({ code: 1, output: expect.stringContaining("[hidden-source]") });
});

test("a tracked database is put back, and one that is set-up or that the build makes stays in place", async () => {
  const files = { "db.json": "seed\n", ".gitignore": "dev.db\n", "dev.db": "mine" };
  const checks = { build: "echo x > index.sqlite", test: "cat dev.db index.sqlite && echo row >> db.json" };
  const box = (await project("", files, { checks })).write({ "src/cart.js": "//\n" });
  expect((await box.ok("done")).output).toContain("git rm --cached db.json");
  expect([box.read("db.json"), box.git("show", "HEAD:db.json")]).toEqual(["seed\n", "seed"]);
});

test("a file that was aside when foreman was killed comes back, and its successor is kept", async () => {
  const check = 'if [ -n "$HOLD" ]; then echo newer > db.json; touch "$HOLD"; sleep 100; fi';
  const box = (await project(check, {}, { features: [feature("a")] })).write({ "db.json": "mine" });
  const mark = path.join(box.outside, "holding");
  const killed = box.foreman("check", { env: { HOLD: mark } });
  await vi.waitUntil(() => box.exists(mark), 60_000);
  killed.child.kill("SIGKILL");
  await killed;
  const [, kept] = /place of db\.json is in (.*)\.$/m.exec((await box.ok("check")).output);
  expect([box.read("db.json"), fs.readFileSync(path.join(kept, "db.json"), "utf8")]).toEqual(["mine", "newer\n"]);
});
