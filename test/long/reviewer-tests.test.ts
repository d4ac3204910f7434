import { describe, expect, test } from "vitest";
import { run, turnsOf, unattended } from "../support/loop";
import { defect, RUNNERS, withDefect } from "../support/objections";
import { handBoard, TASK } from "../support/ocws";
import { nodeTest, SHOP, shop, TestProject } from "../support/project";

// The reviewers are scripted, so these prove what foreman does with an answer, and nothing about a model's judgement.

describe.each(Object.entries(RUNNERS))("with %s", (_, runner) => {
  const { path, source, red, green, unloadable } = runner;
  const proved = (content, more = {}) => defect({ path: source, test: { path, content }, ...more });

  test("a red test is handed over, and must then be green and in the suite", async () => {
    const box = (await withDefect(runner)).script({ defects: [proved(red)] });
    const refused = await box.foreman("done", "--json");
    expect([refused.code, refused.json.tests, box.exists(path)]).toEqual([1, [{ path, content: red }], false]);

    box.script({}).write(runner.fix);
    expect((await box.foreman("done", "--json")).json).toMatchObject({ step: "guard", tests: [{ path }] });
    box.write({ [path]: red });
    await box.ok("done");
    expect([box.git("show", `HEAD:${path}`), box.calls().length]).toEqual([red.trimEnd(), 2]);
  });

  test("a green test disproves a defect, and leaves an unmet criterion unmet", async () => {
    const box = await withDefect(runner);
    box.script({ reject: "It is not there.", test: { path, content: green }, defects: [proved(green)] });
    const { json } = await box.foreman("done", "--json");
    expect(json.reasons).toEqual([expect.stringMatching(/criterion 1 .* does not prove it: it passes/)]);
    expect([json.tests, json.reviews[0].concerns]).toEqual([undefined, [expect.stringContaining("disproved")]]);
  });

  test("a test that does not load leaves the defect standing", async () => {
    const box = (await withDefect(runner)).script({ defects: [proved(unloadable)] });
    const { code, json } = await box.foreman("done", "--json");
    expect([code, json.tests, json.reasons]).toEqual([1, undefined, [expect.stringContaining("does not load")]]);
  });
});

const foremanIn = (box, folder, ...args) => box.start("sh", ["-c", 'cd "$0" && foreman "$@"', folder, ...args]);
const NODE = RUNNERS["node:test"];
const RED = { path: NODE.path, content: NODE.red };

test("a test that is gutted, bent, or outside the suite does not count, and a reformatted one does", async () => {
  const listed = "node --test test/count.test.js test/total.test.js";
  const box = (await withDefect({ ...NODE, command: listed })).script({ defects: [defect({ test: RED })] });
  const reasons = async () => (await box.foreman("done", "--json")).json.reasons.join();
  expect(await reasons()).toContain(`proved by ${RED.path}`);
  box.script({}).write({ [RED.path]: nodeTest({ "an empty cart": "assert.ok(true);" }) });
  expect(await reasons()).toContain("changed by more than its formatting");
  box.write({ [RED.path]: RED.content.replace("assert.does", "// assert.does") });
  expect(await reasons()).toContain("is not green");
  box.write({ ...NODE.fix, [RED.path]: RED.content.replaceAll('"', "'").replaceAll(";", "") });
  expect(await reasons()).toContain("is not run by the test command");
  box.checks({ lint: "true", test: "node --test" });
  await box.ok("done", "--explain", "The command now runs every test file.");
  expect(box.receipts()[0].findings.map(({ kind }) => kind)).not.toContain("reviewer-test");
});

test("a command that takes no files is run whole, and the count shows whether the test ran", async () => {
  const runner = { ...NODE, command: "node --test | cat; node --test >/dev/null" };
  const tests = { "test/red.test.js": NODE.red, "test/green.test.js": NODE.green };
  tests["test/skipped.test.js"] = NODE.red.replace("test(", "test.skip(");
  const defects = Object.entries(tests).map(([path, content]) => defect({ test: { path, content } }));
  const { json } = await (await withDefect(runner)).script({ defects }).foreman("done", "--json");
  expect(json.reviews[0].defects.map(({ testRun }) => testRun.result)).toEqual(["red", "unknown"]);
  expect(json.reviews[0].concerns).toEqual([expect.stringContaining("disproved")]);
});

test("a test that hangs is stopped, and proves nothing", async () => {
  const content = nodeTest({ hangs: "while (cart) assert.ok(true);" });
  const box = await withDefect(NODE, { config: { timeouts: { check: 10 } } });
  const { json } = await box.script({ defects: [defect({ test: { ...RED, content } })] }).foreman("done", "--json");
  expect([json.tests, json.reasons]).toEqual([undefined, [expect.stringContaining("timed out after 10 s")]]);
});

test("the loop gives the implementer the test, whole, with its dummy password", async () => {
  const content = `const user = { password: "abc12345" };\n${RED.content}`;
  const second = { write: { ...NODE.fix, [RED.path]: content }, shell: "echo {} > '@OUTSIDE@/acme.json'" };
  const box = await unattended({
    files: SHOP,
    checks: { test: "node --test" },
    turns: { a: [{ write: NODE.work }, second] },
  });
  const { code, output, endings } = await run(box.script({ defects: [defect({ test: { ...RED, content } })] }));
  expect([code, endings.a.attempts], output).toEqual([0, 2]);
  expect(turnsOf(box)[1].prompt).toContain(content.trimEnd());
});

test("on the critical tier, a disproved defect does not spare the second vendor", async () => {
  const box = await withDefect(NODE, { reviewers: ["acme", "zenith"], config: { tier: "critical" } });
  box.script({ defects: [defect({ test: { ...RED, content: NODE.green } })] });
  await box.ok("done");
  expect(box.calls().map(({ name }) => name)).toEqual(["acme", "zenith"]);
  expect(box.calls()[0].prompt).toMatch(/Access: .* Money: .*Data: /s);
});

test("`verify --review` refuses a defect, and runs no reviewer's test", async () => {
  const box = await withDefect();
  const base = box.git("rev-parse", "HEAD");
  await box.ok("done");
  const content = nodeTest({ marks: `require("fs").writeFileSync("${box.outside}/ran", ""); assert.ok(true);` });
  box.script({ defects: [defect({ test: { ...RED, content } })] });
  const { code, stdout } = await box.foreman("verify", "--base", base, "--review");
  expect([code, box.exists("../ran")]).toEqual([1, false]);
  expect(stdout).toContain("found a defect");
});

test("in a package of a monorepo, a test at a path that is taken gets a number, and every one is owed", async () => {
  const box = await shop({ claim: false, commit: false });
  const inPackage = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`web/${name}`, text]));
  await box.start("sh", ["-c", "mkdir web && mv ai src test package.json web"]);
  box.commit();
  const web = async (verb) => JSON.parse((await foremanIn(box, "web", verb, "--json")).stdout);
  await web("next");
  box.write(inPackage(NODE.work)).script({ evidence: "src/cart.js", defects: [defect({ test: RED })] });
  const first = await web("check");
  expect(first.tests, JSON.stringify(first)).toEqual([{ ...RED, path: `web/${RED.path}` }]);

  const contents = ["count", "total"].map((name) => nodeTest({ [name]: `assert.doesNotThrow(() => cart.${name}());` }));
  const defects = contents.map((content) =>
    defect({ input: content, line: 1, kind: "security", test: { ...RED, content } }),
  );
  box.write(inPackage({ ...NODE.fix, [RED.path]: RED.content })).script({ evidence: "src/cart.js", defects });
  const { tests } = await web("check");
  expect(tests.map(({ path }) => path)).toEqual(["web/test/empty_2.test.js", "web/test/empty_3.test.js"]);

  box.write({ "web/src/cart.js": NODE.fix["src/cart.js"].replaceAll("(items)", "(items = [])") });
  box.script({ evidence: "src/cart.js" });
  expect((await web("done")).tests).toEqual(tests);
  box.write(Object.fromEntries(tests.map(({ path, content }) => [path, content])));
  expect(await foremanIn(box, "web", "done")).toMatchObject({ code: 0 });
});

test("in a project that holds a folder of its own name, each path of an answer is read as it was meant", async () => {
  const box = await shop({ claim: false, commit: false });
  await box.start("sh", ["-c", "mkdir -p web/web && mv ai package.json web && cp -r src web && mv src test web/web"]);
  box.commit();
  await foremanIn(box, "web", "next");
  box.write(Object.fromEntries(Object.entries(NODE.work).map(([name, text]) => [`web/web/${name}`, text])));
  const paths = ["web/test/a.test.js", "web/web/test/b.test.js", "./web/web/test/c.test.js"];
  box.script({
    evidence: "web/src/cart.js",
    defects: paths.map((path) => defect({ path: "web/src/cart.js", test: { ...RED, path } })),
    vetoes: [{ path: "web/test/total.test.js", reason: "It is weak." }],
  });
  const { tests, reviews } = JSON.parse((await foremanIn(box, "web", "check", "--json")).stdout);
  expect(tests.map(({ path }) => path)).toEqual(["a", "b", "c"].map((name) => `web/web/test/${name}.test.js`));
  expect([reviews[0].defects[0].path, reviews[0].vetoes[0].path]).toEqual([
    "web/web/src/cart.js",
    "web/web/test/total.test.js",
  ]);
});

test("turning review.runTests off does not let a changed test pass, and a test committed earlier counts", async () => {
  const box = (await withDefect()).script({ defects: [defect({ test: RED })] });
  await box.foreman("check");
  await box.script({}).ok("config", "review.runTests", "false");
  box.write({ [RED.path]: RED.content.replace("assert.does", "// assert.does") });
  expect((await box.foreman("done")).stdout).toContain("may not run the original");

  await box.ok("release", "cart.total");
  box.write({ ...NODE.fix, [RED.path]: RED.content }).commit();
  await box.ok("next");
  await box.ok("done");
});

test("on a board, the reviewer gets the corrections, and `show` gives the command that makes a concern a task", async () => {
  const tasks = [{ state: "done" }, { project: "PRJ-002-other", name: "TASK-002-other" }];
  const box = Object.setPrototypeOf(handBoard("1.0", tasks), TestProject.prototype);
  box.write({ "ai/foreman.json": box.reviewers("acme") });
  box.script({ evidence: "output/notes.md", concerns: ["One source is old."] });
  await box.ok("remember", "--team", "Name the year of each source.");
  await box.ok("check", TASK, "--as", "robot-auditor");
  expect(box.calls()[0].prompt).toContain("- Name the year of each source.");
  const [command] = /foreman add .*/.exec((await box.ok("show", TASK)).stdout);
  const added = await box.start("sh", ["-c", command]);
  expect([added.code, added.output]).toEqual([0, expect.stringContaining("concern-1")]);
});
