import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { CART, feature, nodeTest, SHOP, shop, TOTAL, TOTAL_WORK } from "../support/project";

const done = async (box, ...args) => (await box.foreman("done", "--json", ...args)).json;
const kinds = ({ findings }) => findings.filter(({ severity }) => severity === "block").map(({ kind }) => kind);
const BROKEN_COUNT = `exports.count = () => 7;\n${TOTAL}`;
const bend = (box) =>
  box.write({ ...TOTAL_WORK, "src/cart.js": BROKEN_COUNT }).edit("test/count.test.js", "]), 2)", "]), 7)");

describe("replay", () => {
  test("quotes the failure that an edited test hid, leaves the tree alone, and yields to an explanation", async () => {
    const box = bend(await shop());
    const look = () =>
      ["src/cart.js", "test/count.test.js"].map((file) => [box.read(file), fs.statSync(box.path(file)).mtimeMs]);
    const before = look();
    expect(await box.foreman("done")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/at the replay step[\s\S]*counts items[\s\S]*7 == 2/),
    });
    expect([look(), box.calls()]).toEqual([before, []]);

    const explained = await box.ok("done", "--explain", "Counting changed on purpose");
    expect(explained.stderr).not.toContain("the base's tests on the new code");
    expect(box.calls()[0].prompt).toMatch(/block, replay[\s\S]*7 == 2[\s\S]*changed on purpose/);
    expect(box.receipts()).toMatchObject([{ replay: { result: "red" }, explanation: "Counting changed on purpose" }]);
  });

  test("needs no knowledge of the language", async () => {
    const files = {
      "greet.sh": "echo hello\n",
      "tests/greet_test.sh": 'test "$(sh greet.sh)" = "$(cat tests/expected.txt)"\n',
      "tests/expected.txt": "hello\n",
    };
    const box = await shop({ files, checks: { test: "sh tests/greet_test.sh" } });
    expect(kinds(await done(box.write({ "greet.sh": "echo oops\n", "tests/expected.txt": "oops\n" })))).toEqual([
      "replay",
    ]);
    await box.write({ "greet.sh": "echo 'hello'\n", "tests/expected.txt": "hello" }).ok("done");
    expect(box.receipts()).toMatchObject([{ replay: { result: "green" }, checks: [{ tests: null }] }]);
  });

  test("reaches installed packages, and loads the copy's own workspace packages", async () => {
    const imports = 'const cart = require("@shop/cart");\nrequire("left");';
    const files = {
      ".gitignore": "node_modules/\n",
      "node_modules/left/index.js": "\n",
      "packages/cart/index.js": CART,
      "test/count.test.js": nodeTest({ "counts items": "assert.equal(cart.count([{}, {}]), 2);" }, imports),
    };
    const box = await shop({ files });
    fs.mkdirSync(box.path("node_modules/@shop"));
    fs.symlinkSync("../../packages/cart", box.path("node_modules/@shop/cart"));
    box.write({ "packages/cart/index.js": BROKEN_COUNT }).edit("test/count.test.js", "]), 2)", "]), 7)");
    expect(kinds(await done(box))).toEqual(["replay"]);
  });

  test("finds a new failure beside one that the base had, and only remarks on the old one", async () => {
    const files = { ...SHOP, "test/wrong.test.js": nodeTest({ "was wrong": "assert.equal(cart.count([]), 1);" }) };
    const box = (await shop({ files })).write(TOTAL_WORK).edit("test/wrong.test.js", "1);", "0);");
    expect((await box.ok("check", "--json")).json.findings).toContainEqual(
      expect.objectContaining({ kind: "replay", severity: "notice" }),
    );
    bend(box).edit("test/wrong.test.js", "0);", "7);");
    expect((await done(box)).reasons).toEqual([
      expect.stringMatching(/fail on the new code: test\/count.test.js > counts items\./),
    ]);
  });

  test("that cannot be set up is a block that says so", async () => {
    const box = await shop({ checks: (box) => ({ test: `test "$PWD" = '${box.dir}' && node --test` }) });
    box.write(TOTAL_WORK).edit("test/count.test.js", "counts items", "counts the items");
    expect(await done(box)).toMatchObject({
      outcome: "refused",
      reasons: [expect.stringContaining("replay could not be set up")],
    });
  });

  test("is not fooled when the tests load the user's tree from the copy", async () => {
    const box = await shop({ claim: false });
    box.edit("test/count.test.js", "../src/cart", box.path("src/cart")).commit();
    await box.ok("next");
    box.write({ "src/cart.js": BROKEN_COUNT }).edit("test/count.test.js", "]), 2)", "]), 7)");
    expect(kinds(await done(box))).toEqual(["replay-impossible"]);
  });

  test("does not run when no existing test changed, and the next feature's base is not run again", async () => {
    const box = (await shop({ features: [feature("cart.total"), feature("cart.tax")] })).write(TOTAL_WORK);
    expect((await box.ok("done")).stderr).not.toContain("base's tests");
    await box.ok("next");
    expect((await box.write({ "src/tax.js": "// tax\n" }).ok("done")).stderr).not.toContain("Trying");
  });
});

test("fewer tests than at the base is a block, even with no test file touched", async () => {
  const cases = 'for (const size of cart.SIZES) test("size " + size, () => assert.ok(size));\n';
  const files = { "src/cart.js": "exports.SIZES = [1, 2, 3];\n", "test/sizes.test.js": nodeTest({}) + cases };
  const box = (await shop({ files })).write({ "src/cart.js": "exports.SIZES = [1];\n" });
  expect(await done(box)).toMatchObject({ reasons: [expect.stringContaining("runs 1 tests, and ran 3")] });
});

test("a `run:` criterion that selects no test is red", async () => {
  const box = await shop({
    features: [feature("cart.total", { acceptance: ["run: `node --test --test-name-pattern=totl`"] })],
  });
  expect(await done(box.write(TOTAL_WORK))).toMatchObject({
    step: "checks",
    reasons: [expect.stringContaining("ran no test")],
  });
});

describe("red proof", () => {
  const VACUOUS = { ...TOTAL_WORK, "test/total.test.js": nodeTest({ "has a cart": "assert.ok(cart);" }) };
  const inMode = async (mode) => {
    const box = await shop({ claim: false });
    await box.ok("tdd", mode);
    return Object.assign(box, { brief: (await box.ok("next")).stdout });
  };

  test("tells the reviewer and the receipt by default", async () => {
    const box = (await shop()).write(VACUOUS);
    await box.ok("check");
    expect(box.calls()[0].prompt).toContain("the new tests pass without the change");
    await box.write(TOTAL_WORK).ok("done");
    expect(box.receipts()[0].redProof).toEqual({
      result: "red",
      detail: "the new tests fail without the change: test/total.test.js > adds prices",
    });
  });

  test("under strict demands tests, and that they fail; the mode is a term", async () => {
    const box = await inMode("strict");
    expect(box.brief).toMatch(/tests first.*Tests go in test\/<name>.test.js, like test\/count.test.js/);
    expect(kinds(await done(box.write({ "src/cart.js": CART + TOTAL })))).toEqual(["tdd"]);
    expect(kinds(await done(box.write(VACUOUS)))).toEqual(["tdd"]);
    await box.ok("tdd", "disabled");
    expect(kinds(await done(box))).toEqual(["terms-changed"]);
    await box.ok("tdd", "strict");
    await box.write(TOTAL_WORK).ok("done");
  });

  test("is off when disabled", async () => {
    const box = (await inMode("disabled")).write(VACUOUS);
    expect(await done(box)).toMatchObject({ outcome: "passed", redProof: null });
  });

  test("is unknown unless the copy's code is what loads", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    expect(
      (
        await done(
          box
            .edit("test/total.test.js", "../src/cart", box.path("src/cart"))
            .edit("test/count.test.js", "../src/cart", box.path("src/cart")),
        )
      ).redProof.result,
    ).toBe("unknown");
  });
});

test("`testRequirements` are honoured", async () => {
  const testRequirements = { unit: { required: true, pattern: "test/cart/**/*.test.*" } };
  const box = (await shop({ features: [feature("cart.total", { testRequirements })] })).write(TOTAL_WORK);
  expect((await box.ok("next")).stdout).toContain("Tests go in test/cart/**/*.test.*");
  expect(await done(box)).toMatchObject({
    outcome: "refused",
    reasons: [expect.stringContaining("no file matches test/cart/")],
  });
  await box
    .write({
      "test/cart/more.test.js": nodeTest({ more: "assert.ok(cart.total);" }, 'const cart = require("../../src/cart");'),
    })
    .ok("done");
});
