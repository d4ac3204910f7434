import { describe, expect, test, vi } from "vitest";
import { CART, feature, nodeTest, SHOP, shop, TOTAL_WORK } from "../support/project";

const failsOnce = (name) =>
  `const fs = require("node:fs"); const mark = process.env.HOME + "/${name}";
  if (!fs.existsSync(mark)) { fs.writeFileSync(mark, ""); assert.fail("not yet"); }`;
const BROKEN = { "test/tax.test.js": nodeTest({ "adds tax": "assert.equal(cart.tax, 20);" }) };

async function claimed(options) {
  const box = await shop({ ...options, claim: false, commit: false });
  await box.ok("tdd", "disabled");
  box.commit();
  await box.ok("next");
  return box.write(TOTAL_WORK);
}

describe.concurrent("a command for what is affected", () => {
  const withAffected = (affected) => claimed({ config: { checks: { test: { affected } } } });

  test("stands in for the check, is on the receipt, and verify runs everything", async () => {
    const box = await withAffected("echo {base} {files} > ../asked; node --test test/total.test.js");
    const base = box.git("rev-parse", "HEAD");
    box.write({ "src/a b.js": "\n" }).commit("wip");
    expect((await box.ok("done")).stdout).toContain("only what is affected");
    expect(box.read("../asked")).toBe(`${base} src/a b.js src/cart.js test/total.test.js\n`);
    expect(box.receipts()[0].checks).toMatchObject([{ affected: true, tests: { passed: 1 } }]);
    expect((await box.ok("verify", "--json")).json.checks).toMatchObject([
      { command: "node --test", tests: { passed: 2 } },
    ]);
  });

  test.each([
    ["selects no test", "node --test --test-name-pattern=none test/count.test.js", {}],
    [
      "cannot be told of a change to the manifest",
      "true {files}",
      { "package.json": { ...SHOP["package.json"], version: "2.0.0" } },
    ],
  ])("gives way to the full one where it %s", async (_, affected, files) => {
    const box = (await withAffected(affected)).write(files);
    const { json } = await box.foreman("check", "--json");
    expect(json.checks).toEqual([expect.objectContaining({ command: "node --test" })]);
  });

  test("is a term", async () => {
    const box = await claimed();
    await box.ok("config", "checks.test.affected", "node --test test/count.test.js");
    expect(await box.foreman("done")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("checks.test.affected changed"),
    });
  });

  test.each([
    ["pnpm -r test", '--filter "...[{base}]" --changed-files-ignore-pattern "ai/**" test'],
    ["turbo run test", 'turbo run test --filter="...[{base}]"'],
    ["nx run-many -t test --all", "nx affected -t test --base={base}"],
    ["vitest run --coverage", "vitest related --run --coverage {files}"],
    ["jest --ci", "jest --ci --findRelatedTests {files}"],
  ])("is proposed by scan for `%s`, and not set", async (script, ending) => {
    const files = { "package.json": { scripts: { test: script } } };
    const box = await shop({ files, checks: {}, commit: false, claim: false });
    expect((await box.ok("scan", "--json")).json.affected.test.slice(-ending.length)).toBe(ending);
    expect(box.json("ai/foreman.json").checks).toBeUndefined();
  });
});

describe.concurrent("time is saved:", () => {
  test("a green check is not run again because a later one was red, but a build is", async () => {
    const box = await claimed({
      checks: (box) => ({ lint: box.tally("lint"), build: box.tally("build"), test: "node --test" }),
    });
    box.write({ "src/cart.js": CART });
    for (const _ of [1, 2]) expect((await box.foreman("check")).code).toBe(1);
    expect([box.runs("lint"), box.runs("build")]).toEqual([1, 2]);
  });

  test("reformatting foreman's own files voids nothing", async () => {
    const box = await claimed({ checks: (box) => ({ test: `${box.tally("test")}; node --test` }) });
    await box.ok("check");
    const before = [box.runs("test"), box.calls().length];
    for (const file of ["ai/foreman.json", "ai/capabilities.json", "ai/feature_list.json"])
      box.write({ [file]: JSON.stringify(box.json(file), null, "\t") });
    await box.ok("done");
    expect([box.runs("test"), box.calls().length]).toEqual(before);
  });

  test("the replay runs only the test files that changed", async () => {
    const files = {
      ...SHOP,
      "test/other.test.js": nodeTest({
        other: 'require("node:fs").appendFileSync(process.env.HOME + "/../other.runs", "x"); assert.ok(cart);',
      }),
    };
    const box = await claimed({ files, checks: { test: "npm test" } });
    await box.ok("add", "next", "Count more", "--accept", "It counts");
    await box.ok("done");
    await box.ok("next");
    const before = box.runs("other");
    box.edit("test/count.test.js", "2);", "2);\n  assert.equal(cart.count([]), 0);");
    expect((await box.ok("check", "--json")).json.replay.result).toBe("green");
    expect(box.runs("other")).toBe(before + 1);

    box.edit("src/cart.js", "items.length", "items.length * 2").edit("test/count.test.js", "2);", "4);");
    expect((await box.foreman("check", "--json")).json).toMatchObject({ step: "replay", replay: { result: "red" } });
  });

  test("a check that was slow last time waits for the review, and is still binding", async () => {
    const box = await claimed({
      checks: (box) => ({ lint: `${box.tally("slow")}; sleep 0.3; ! grep -r broken src` }),
      config: { timeouts: { slow: 0.2 } },
      files: { "src/cart.js": CART },
    });
    box.script({ reject: "Not yet." });
    expect((await box.foreman("done", "--json")).json.step).toBe("review");
    box.write({ "src/more.js": "// one\n" });
    expect((await box.foreman("done", "--json")).json.step).toBe("review");
    expect(box.runs("slow")).toBe(1);

    box.script({}).write({ "src/more.js": "// broken\n" });
    expect((await box.foreman("done", "--json")).json).toMatchObject({ outcome: "refused", step: "checks" });
    box.write({ "src/more.js": "// two\n" });
    await box.ok("done");
    expect([box.calls().length, box.receipts()[0].checks.map(({ name }) => name)]).toEqual([4, ["lint", "test"]]);
  });

  test("a second done attaches to the one that is running", async () => {
    const box = await claimed({
      files: { "src/cart.js": CART },
      checks: (box) => ({ lint: `${box.tally("lint")}; until [ -e ../go ]; do sleep 0.1; done` }),
    });
    const first = box.foreman("done", "--json");
    await vi.waitFor(() => expect(box.runs("lint")).toBe(1), { timeout: 60_000 });
    const second = box.foreman("done", "--json");
    await new Promise((attached) => second.child.stderr.once("data", attached));
    box.write({ "../go": "" });
    const [one, two] = await Promise.all([first, second]);
    expect([two.code, two.json]).toEqual([0, one.json]);
    expect([one.json.commit, box.runs("lint"), box.calls().length]).toEqual([box.git("rev-parse", "HEAD"), 1, 1]);
  });

  test("a done that ends just as the next looks at it is no error", async () => {
    const box = await claimed({ files: { "src/cart.js": CART } });
    const [preload, vanished] = [box.path("../vanish.cjs"), box.path("../vanished")];
    box.write({
      [preload]: `const fs = require("node:fs"), { statSync } = fs;
        fs.statSync = (file, options) => {
          if (!String(file).endsWith("/done.json") || fs.existsSync("${vanished}")) return statSync(file, options);
          fs.writeFileSync("${vanished}", "{}");
          return statSync("${vanished}", options);
        };`,
    });
    await box.ok("done", { env: { NODE_OPTIONS: `--require ${preload}` } });
    expect([box.status(), box.exists("../vanished")]).toEqual(["passing", true]);
  });

  test("verify --no-checks runs only the criteria, and says so", async () => {
    const box = await claimed({
      features: [feature("cart.total", { acceptance: ["run: `node --test test/total.test.js`"] })],
    });
    await box.ok("done");
    box.write(BROKEN);
    expect((await box.ok("verify", "--no-checks")).stdout).toMatch(/1 of 1 check green.*were not run/);
    expect((await box.foreman("verify")).code).toBe(1);
  });
});

describe.concurrent("a test that fails once", () => {
  test("is flaky if it was there before, in the gate and in verify", async () => {
    const box = await claimed({ files: { ...SHOP, "test/net.test.js": nodeTest({ connects: failsOnce("net") }) } });
    await box.ok("done");
    expect(box.receipts()[0].checks).toMatchObject([
      { flaky: ["test/net.test.js > connects"], tests: { passed: 3, failed: 0 } },
    ]);
    box.write({ "../home/net": null });
    expect((await box.ok("verify")).stdout).toContain("flaky: test/net.test.js > connects");
  });

  test.each([
    ["added", { "test/net.test.js": nodeTest({ connects: failsOnce("net") }) }],
    ["added under a computed name", { "test/net.test.js": nodeTest({ 'a" + "b': failsOnce("net") }) }],
    [
      "edited",
      {
        "test/count.test.js": nodeTest({
          "counts items": `${failsOnce("net")} assert.equal(cart.count([{}, {}]), 2);`,
        }),
      },
    ],
  ])("refuses the change that %s it", async (_, files) => {
    const box = (await claimed()).write(files);
    expect((await box.foreman("done", "--json")).json).toMatchObject({ outcome: "refused", step: "checks" });
  });
});

describe.concurrent("a suite that was red before", () => {
  test("is said to be, unlike one that the change broke", async () => {
    const box = await claimed({ files: { ...SHOP, ...BROKEN } });
    const { code, stdout } = await box.foreman("done");
    expect([code, stdout]).toEqual([1, expect.stringMatching(/red at the base too.*adds tax[\s\S]*scan --baseline/)]);

    const other = (await claimed()).edit("src/cart.js", "items.length", "0");
    expect(await other.foreman("done")).toMatchObject({ code: 1, stdout: expect.not.stringContaining("at the base") });
  });

  test("passes once its failures are listed, while any other failure refuses", async () => {
    const box = await shop({ files: { ...SHOP, ...BROKEN }, claim: false });
    await box.ok("scan", "--baseline");
    expect(box.json("ai/foreman.json").knownFailures).toEqual(["test/tax.test.js > adds tax"]);
    box.commit();
    await box.ok("next");
    box.write(TOTAL_WORK).edit("src/cart.js", "items.length", "0");
    expect((await box.foreman("done")).code).toBe(1);

    await box.ok("config", "knownFailures", '["test/tax.test.js > adds tax", "counts items"]');
    expect((await box.foreman("done")).stdout).toMatch(/knownFailures changed.*counts items/);
    box.git("checkout", "ai/foreman.json");
    await box.write(TOTAL_WORK).ok("done");
    expect(box.receipts()[0]).toMatchObject({
      checks: [{ knownFailures: ["test/tax.test.js > adds tax"] }],
      redProof: { result: "red" },
    });
    await box.ok("verify");
  });

  test("is not excused where the failure keeps other tests from running", async () => {
    const checks = { test: "node --test test/tax.test.js && node --test test/count.test.js" };
    const box = await claimed({ files: { ...SHOP, ...BROKEN }, checks, config: { knownFailures: ["adds tax"] } });
    expect(await box.foreman("done")).toMatchObject({ code: 3, stdout: expect.stringContaining("first failure") });
  });
});
