import path from "node:path";
import { describe, expect, test } from "vitest";
import { defect, RUNNERS, withDefect } from "../support/objections";
import { CART, feature, nodeTest, SHOP, shop, TOTAL, TOTAL_WORK } from "../support/project";

// The reviewers are scripted, so these prove what foreman does with an answer, and nothing about a model's judgement.

const NODE = RUNNERS["node:test"];
const RED = { path: NODE.path, content: NODE.red };
const defectsOf = async (box, ...flags) => (await box.foreman("check", "--json", ...flags)).json.reviews[0].defects;

describe("a defect", () => {
  test("refuses the work, prints its red test whole, and can be contested before a reviewer", async () => {
    const box = (await withDefect()).script({
      defects: [defect({ test: RED }), defect({ input: { a: 1 }, line: 99 })],
    });
    const { code, stdout } = await box.foreman("done");
    expect(code).toBe(1);
    expect(stdout).toContain("crash in src/cart.js:2; input: an empty cart; expected: 0; got: an error (proved by");
    expect(stdout).toContain('crash in src/cart.js; input: {"a":1}');
    expect(stdout).toContain(`--- ${RED.path}\n${RED.content}--- end of`);

    await box.script({}).ok("done", "--explain", "A cart is never empty.");
    expect(box.calls()[1].prompt).toMatch(/reviewer-test: .*doesNotThrow.*A cart is never empty/s);
    expect(box.receipts()[0].explanation).toBe("A cart is never empty.");
  });

  test("with no test stands on the reviewer's word, until an explanation changes their mind", async () => {
    const box = (await withDefect()).script({ defects: [defect()] });
    expect((await box.foreman("done")).code).toBe(1);
    expect((await box.script({}).foreman("done")).code).toBe(1);
    await box.ok("done", "--explain", "A cart is never empty.");
    expect(box.calls()).toHaveLength(2);
  });

  test("is only noted under review.defects, which is a term", async () => {
    const box = await withDefect(NODE, { config: { review: { defects: "note" } } });
    box.script({ defects: [1, 2, 3, 4].map((input) => defect({ input, test: RED })), concerns: ["A fifth."] });
    await box.ok("done");
    expect(box.receipts()[0].reviews[0]).toMatchObject({ defects: [], concerns: { length: 4 } });

    const other = await withDefect();
    await other.ok("config", "review.defects", "note");
    expect((await other.foreman("done")).stdout).toContain("review.defects changed during the claim");
  });

  test("that is dropped does not turn half an answer into an approval", async () => {
    const box = await withDefect(NODE, { config: { review: { defects: "note" } } });
    for (const script of [{ answer: { defects: [defect()] } }, { defects: [defect()], exit: 1 }])
      expect((await box.script(script).foreman("done")).code).toBe(3);
  });
});

describe("a reviewer's test", () => {
  test("sees no secret variable, ignored file or home folder", async () => {
    const box = await withDefect(NODE, { files: { ...SHOP, ".gitignore": ".env\n" } });
    const seen = `[process.env.DATABASE, process.env.API_KEY, ...[".env", process.env.HOME + "/.gitconfig"].filter(require("fs").existsSync)]`;
    const content = nodeTest({ "sees nothing": `assert.deepEqual(${seen}.filter(Boolean), []);` });
    box.write({ ".env": "A=1\n" }).script({ defects: [defect({ test: { ...RED, content } })] });
    await box.ok("done", { env: { DATABASE: "live", API_KEY: "abc123" } });
    expect(box.receipts()[0].reviews[0].concerns).toEqual([expect.stringContaining("disproved")]);
  });

  test("that masking would change is not run, shown or owed", async () => {
    const contents = [
      'assert.equal(new URL("postgres://bob:pa55word@localhost/db").username, "bob");',
      'assert.equal("\u001b[1m".length, 4);',
    ].map((body) => nodeTest({ passes: body }));
    const box = await withDefect();
    box.script({ defects: contents.map((content) => defect({ test: { ...RED, content } })) });
    const { json, output } = await box.foreman("done", "--json");
    const notRun = { test: null, testRun: { result: "skipped" } };
    expect(json.reviews[0].defects).toMatchObject([notRun, notRun]);
    expect(output).not.toContain("pa55word");
    await box.script({}).write(NODE.fix).ok("done");
  });

  test("is run only as a new test file inside the copy, and not at all under review.runTests false", async () => {
    const box = await withDefect(NODE, { files: { ...SHOP, ".gitignore": "local/\n" }, commit: false, claim: false });
    await box.start("ln", ["-s", box.home, "test/out"]);
    const content = nodeTest({ marks: `require("fs").writeFileSync("${box.outside}/ran", ""); assert.ok(true);` });
    const paths = ["../test/a.test.js", path.join(box.dir, "test/a.test.js"), "src/a.test.js", "test/helper.js"];
    paths.push("src/cart.js", "test/out/a.test.js", "node_modules/test/a.test.js", ".git/test/a.test.js");
    paths.push("test/local/a.test.js", "test/$(id).test.js");
    box.script({ defects: paths.map((file) => defect({ test: { path: file, content } })) });
    const defects = await defectsOf(box, "cart.total");
    expect(defects.map(({ testRun }) => testRun.result)).toEqual(paths.map(() => "skipped"));

    await box.ok("config", "review.runTests", "false");
    box.script({ defects: [defect({ test: { ...RED, content } })] });
    expect(await defectsOf(box, "cart.total")).toEqual([defect({ test: null })]);
    expect([box.exists("../ran"), box.calls()[1].prompt]).toEqual([false, expect.stringContaining("No test of yours")]);
  });
});

test("after a rejection, a new defect refuses only in changed lines or with a red test", async () => {
  const filler = Array.from({ length: 20 }, (_, at) => `// line ${at + 3}\n`).join("");
  const code = NODE.work["src/cart.js"] + filler;
  const box = (await withDefect()).write({ "src/cart.js": code }).script({ defects: [defect()] });
  await box.foreman("check");
  box.write({ "src/cart.js": "// new\n".repeat(10) + code.replace("// line 20\n", "") });
  box.script({
    defects: [
      defect({ input: "the old one, moved and reworded", line: 12 }),
      defect({ input: "in a new line", line: 3, kind: "security" }),
      defect({ input: "beside a removed line", line: 30 }),
      defect({ input: "proved", line: 22, test: RED }),
      defect({ input: "late", line: 22 }),
      defect({ input: "late, in another file", path: "test/total.test.js", line: null }),
      defect({ input: "in no real file", path: "cart.js:3" }),
    ],
  });
  const [review] = (await box.foreman("check", "--json")).json.reviews;
  expect(review.defects.map(({ line }) => line)).toEqual([12, 3, 30, 22, null]);
  expect(review.concerns).toEqual(["late;", "late, in"].map((input) => expect.stringContaining(input)));
});

test("three concerns reach the receipt, `show` and the report, with a command that makes one a feature", async () => {
  const box = (await shop())
    .write(TOTAL_WORK)
    .script({ concerns: ["It's slow on $BIG carts.", "Two.", "Three.", "Four."] });
  expect((await box.ok("done")).stdout).toContain("It's slow on $BIG carts.");
  expect(box.receipts()[0].reviews[0].concerns).toHaveLength(3);
  expect((await box.ok("report", "-")).stdout).toContain("foreman add cart-total-concern-3");
  const [command] = /foreman add .*/.exec((await box.ok("show", "cart.total")).stdout);
  expect((await box.start("sh", ["-c", command])).code).toBe(0);
  expect(box.json("ai/feature_list.json").features[1].acceptance).toEqual([expect.stringContaining("slow on $BIG")]);
});

describe("the reviewer", () => {
  test("gets the goal, corrections and screenshots, and one line for a lock file or generated code", async () => {
    const lock = (version, host) => `"resolved": "https://${host}/a-${version}.tgz",\n`.repeat(500);
    const generated = (value) => `// Code generated by a tool. DO NOT EDIT.\n${`exports.a = ${value};\n`.repeat(500)}`;
    const files = {
      ...SHOP,
      "package-lock.json": lock(1, "one.example"),
      "src/api.js": generated(1),
      "src/b.js": "\n",
    };
    const box = await shop({ files, checks: { lint: 'echo png > "$FOREMAN_EVIDENCE/cart.png"', test: "node --test" } });
    await box.ok("remember", "--team", "Keep money in cents.");
    box.write({ ...TOTAL_WORK, "package-lock.json": lock(2, "two.example"), "src/api.js": generated(2) });
    box.write({ "src/b.js": "// @generated, do not edit\nexports.hidden = 1;\n" });
    await box.ok("check");
    const [{ prompt, files: given }] = box.calls();
    for (const part of ["goal: A shop", "- Keep money in cents.", "- foreman-review/1-cart.png", "+exports.hidden"])
      expect(prompt).toContain(part);
    expect(prompt).toContain("lock file, +500 -500 lines; new hosts in it: two.example");
    expect(prompt).toContain("src/api.js: changed (no diff: it looks generated");
    expect(prompt).toContain("only that the tests need the change");
    expect(given).toContain("foreman-review/1-cart.png");
    expect(Buffer.byteLength(prompt.replace(/^diff --git .*(?=<\/quoted)/ms, ""))).toBeLessThan(8000);
  });

  test("sees the features whose tests were edited, and one that it finds contradicted goes to needs_review", async () => {
    const features = [feature("old", { acceptance: ["gives 301"] }), feature("other"), feature("new")];
    const box = await shop({ features });
    const state = (status, cases) => ({
      "src/cart.js": `${CART + TOTAL}exports.status = ${status};\n`,
      "test/web.test.js": nodeTest({ redirects: `assert.equal(cart.status, ${status});`, ...cases }),
    });
    const more = { adds: "assert.equal(cart.total([]), 0);" };
    await box.write(state(301)).ok("done");
    await box.ok("next");
    await box.write(state(301, more)).ok("done");
    await box.ok("next");
    const contradicts = ["old", "other"].map((id) => ({ feature: id, reason: "It is 302 now." }));
    box.write(state(302, more)).script({ contradicts });

    // This hook refuses only the real commit, so all that was recorded has to be undone.
    const hook = "#!/bin/sh\n! git diff --cached | grep -q needs_review\n";
    box.write({ ".git/hooks/pre-commit": hook });
    expect((await box.foreman("done", "--explain", "302 is wanted", "--json")).json.step).toBe("record");
    expect(box.git("status", "--porcelain", "ai/receipts", "ai/feature_list.json")).toBe("");
    expect(box.read("ai/progress.log")).not.toContain("contradicts");

    await box.write({ ".git/hooks/pre-commit": null }).ok("done", "--explain", "302 is wanted");
    expect(box.calls().at(-1).prompt).toContain("change edits\n\n- old\n  - gives 301\n\n");
    expect(features.map(({ id }) => box.status(id))).toEqual(["needs_review", "passing", "passing"]);
    expect([box.receipts().length, box.git("status", "--porcelain")]).toEqual([2, ""]);
    await box.ok("verify");
    expect((await box.ok("next")).stdout).toContain("It is 302 now.");
  });
});
