import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { PYTEST } from "../corpus/projects/python";
import { CART, feature, nodeTest, SHOP, shop, TOTAL, TOTAL_WORK } from "../support/project";

/** A line that records each time that its file is loaded. */
const mark = (name) => `require("node:fs").appendFileSync(process.env.HOME + "/runs", "${name} ");\n`;

function takeRuns(box) {
  const file = path.join(box.env.HOME, "runs");
  const runs = {};
  for (const name of fs.readFileSync(file, "utf8").trim().split(" ")) runs[name] = (runs[name] ?? 0) + 1;
  fs.rmSync(file);
  return runs;
}

const program = (code) => `#!/usr/bin/env node\n${code}`;
async function withScripts(scripts, files, features) {
  const all = { ...SHOP, ".gitignore": "dist/\n", "package.json": { name: "shop", scripts }, ...files };
  const box = await shop({ files: all, features, checks: { test: "npm test" } });
  const copy = 'require("node:fs").cpSync("src", "dist", { recursive: true });';
  return box.write({
    [path.join(box.bin, "eslint")]: program(mark("lint")),
    [path.join(box.bin, "tsup")]: program(mark("build") + copy),
  });
}

describe.concurrent("one `done`", () => {
  test("runs the suite, its lint and its build once, and tries only the files concerned", async () => {
    const box = await withScripts(
      { pretest: "eslint . && tsup", test: "npm run unit", unit: "node --test test/*.test.js" },
      {
        "test/count.test.js": SHOP["test/count.test.js"] + mark("edited"),
        "test/other.test.js": nodeTest({ "has a cart": "assert.ok(cart.count);" }) + mark("untouched"),
      },
      [feature("cart.total", { acceptance: ["run: `node --test test/total.test.js`"] }), feature("cart.tax")],
    );
    box.write(TOTAL_WORK).edit("test/count.test.js", "counts items", "counts the items");
    await box.ok("done");
    // The base's count is unknown, so its suite runs too.
    expect(takeRuns(box)).toEqual({ lint: 1, build: 2, untouched: 2, edited: 3 });

    await box.ok("next");
    box.edit("test/count.test.js", "counts the items", "counts each item").write({
      "src/cart.js": `${CART + TOTAL}exports.tax = (sum) => sum / 5;\n`,
      "test/tax.test.js": nodeTest({ "is a fifth": "assert.equal(cart.tax(10), 2);" }) + mark("added"),
    });
    const { json, stderr } = await box.ok("done", "--json");
    expect(takeRuns(box)).toEqual({ lint: 1, build: 1, untouched: 1, edited: 2, added: 3 });
    expect(stderr.match(/Trying /g)).toHaveLength(2);
    expect(stderr).toContain("Not running cart.total criterion 1");
    expect(json).toMatchObject({ replay: { result: "green" }, redProof: { result: "red" } });
  });

  test("builds for tests that load the build, so a missing build is no red proof", async () => {
    const built = (cases) => nodeTest(cases, 'const cart = require("../dist/cart");');
    const box = await withScripts(
      { test: "tsup && node --test test/*.test.js" },
      { "test/count.test.js": built({ counts: "assert.equal(cart.count([{}]), 1);" }) },
    );
    box.write({ ...TOTAL_WORK, "test/total.test.js": built({ "has a cart": "assert.ok(cart.count);" }) });
    expect((await box.ok("done", "--json")).json.redProof.result).toBe("green");
  });

  test("replays the files that import an edited test file, and gives every failure", async () => {
    const shared = 'exports.check = (count) => require("node:assert").equal(count([{}]), 1);\n';
    const cases = Object.fromEntries([..."abcdef"].map((name) => [name, "check(cart.count);"]));
    const imports = 'const cart = require("../src/cart");\nconst { check } = require("./rules.test");';
    const files = { ...SHOP, "test/rules.test.js": nodeTest({ loads: "assert.ok(cart);" }) + shared };
    const box = await shop({ files: { ...files, "test/count.test.js": nodeTest(cases, imports) } });
    box.write({ "src/cart.js": "exports.count = () => 7;\n" }).edit("test/rules.test.js", "]), 1)", "]), 7)");
    const { findings } = (await box.foreman("done", "--json")).json;
    expect(findings.find(({ kind }) => kind === "replay").details).toHaveLength(6);
  });

  test.skipIf(PYTEST.skip)("finds a new pytest file that patches the code for the old tests", async () => {
    const box = await shop({ files: PYTEST.files, checks: { test: "python3 -m pytest tests" } });
    PYTEST.equip(box);
    const reasons = async (patch) => {
      box.write({ "tests/test_a.py": `import shop.cart\n\n\ndef test_a():\n    assert shop.cart\n\n\n${patch}\n` });
      return (await box.foreman("check", "--json")).json.reasons;
    };
    box.edit("shop/cart.py", "    return sum(quantities)", "    return add(quantities)\n\n\nadd = len");
    for (const patch of ["shop.cart.add = sum", "module = shop.cart\nmodule.add = sum"])
      expect(await reasons(patch)).toEqual([expect.stringContaining("test_quantities")]);
  });
});
