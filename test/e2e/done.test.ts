import { describe, expect, test } from "vitest";
import { CART, feature, nodeTest, SHOP, shop, TOTAL, TOTAL_WORK } from "../support/project";

const committedFiles = (box) => box.git("show", "--name-only", "--format=", "HEAD").split("\n");

describe("a pass", () => {
  test("is one commit of the work, the status, the log line and the receipt", async () => {
    const box = (await shop({ features: [feature("cart.total", { description: "Add up the cart." })] })).write(
      TOTAL_WORK,
    );
    const result = await box.ok("done", "--json");

    expect(box.git("rev-list", "--count", "HEAD")).toBe("2");
    expect(result.json).toMatchObject({ outcome: "passed", commit: box.git("rev-parse", "HEAD") });
    expect(box.git("log", "-1", "--format=%B")).toBe(
      "feat(cart): add up the cart\n\nFeature: cart.total\nVerified-by: acme",
    );
    expect(committedFiles(box)).toEqual([
      "ai/feature_list.json",
      "ai/progress.log",
      result.json.receipt,
      ...Object.keys(TOTAL_WORK),
    ]);
    expect(box.git("status", "--porcelain")).toBe("");
    expect(box.git("show", "--numstat", "--format=", "HEAD", "--", "ai/feature_list.json")).toMatch(/^1\t1\t/);
    expect(box.read("ai/progress.log")).toMatch(/STEP feature=cart.total status=passing tests="node --test"/);
    expect(box.receipts()).toMatchObject([
      {
        version: 1,
        criteria: [{ text: "cart.total works", judgedBy: "reviewer" }],
        files: { "src/cart.js": box.git("rev-parse", "HEAD:src/cart.js") },
        checks: [{ name: "test", tests: { passed: 2, failed: 0 } }],
        reviews: [{ reviewer: "acme", independent: null, delivery: "prompt" }],
      },
    ]);
    expect((await box.ok("status", "--json")).json).toMatchObject({ stats: { verified: 1, claimed: 0 }, claims: [] });
    expect((await box.ok("done", "cart.total", "--json")).json.alreadyVerified).toBe(true);
  });

  test("takes the message from -m, and keeps the trailers", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    await box.ok("done", "-m", "fix: my words\n\n# and a body");
    expect(box.git("log", "-1", "--format=%B")).toBe(
      "fix: my words\n\n# and a body\n\nFeature: cart.total\nVerified-by: acme",
    );
  });

  test("under --no-commit is recorded, with HEAD and the index untouched", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    await box.ok("done", "--no-commit");
    expect([box.git("rev-list", "--count", "HEAD"), box.git("diff", "--cached", "--name-only")]).toEqual(["1", ""]);
    expect([box.status(), box.receipts().length]).toEqual(["passing", 1]);
  });

  test("of `check` changes no state, and `done` then runs nothing again", async () => {
    const box = (await shop({ checks: (box) => ({ test: `${box.tally("test")} && node --test` }) })).write(TOTAL_WORK);
    await box.ok("check");
    expect([box.status(), box.receipts(), box.git("status", "--porcelain", "ai")]).toEqual(["failing", [], ""]);
    const runs = box.runs("test");
    await box.ok("done");
    expect([box.runs("test"), box.calls().length]).toEqual([runs, 1]);
  });

  test("keeps a feature that was added while the gate ran", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    box.script({ shell: `foreman -C '${box.dir}' add cart.late Late --accept late` });
    await box.ok("done");
    expect([box.status(), box.status("cart.late")]).toEqual(["passing", "failing"]);
  });

  test.each([["reopen"], ["deprecate"], ["block", "-r", "why"], ["fail", "-r", "why"]])(
    "is voided by %s",
    async (verb, ...rest) => {
      const box = (await shop()).write(TOTAL_WORK);
      await box.ok("done");
      await box.ok(verb, "cart.total", ...rest);
      box.edit("ai/feature_list.json", /"status": "\w+"/, '"status": "passing"');
      expect((await box.ok("status", "--json")).json.stats).toMatchObject({ verified: 0, claimed: 1 });
    },
  );
});

describe("checks", () => {
  test("that are red refuse with the output, the log and the way out, and are run afresh", async () => {
    const box = await shop({ checks: (box) => ({ test: `${box.tally("test")} && node --test` }) });
    box.write({ ...TOTAL_WORK, "src/cart.js": `${CART}exports.total = () => 41;\n` });
    const result = await box.foreman("done");

    expect(result.code).toBe(1);
    expect(result.stdout).toMatch(/41 == 5[\s\S]*foreman block cart.total/);
    expect(box.read(/Full log: (.*)/.exec(result.stdout)[1])).toContain("counts items");
    expect([box.status(), box.receipts(), box.calls()]).toEqual(["failing", [], []]);
    expect((await box.ok("next")).stdout).toMatch(/Last refusal \(checks\)\n.*failed with exit 1/);
    await box.foreman("done");
    expect(box.runs("test")).toBe(2);
  });

  test("show the failure even when many passing tests follow it", async () => {
    const passing = Array.from({ length: 40 }, (_, n) => [`fine ${n}`, "assert.ok(cart);"]);
    const cases = { "the broken one": "assert.equal(cart.count([]), 7);", ...Object.fromEntries(passing) };
    const { stdout } = await (await shop()).write({ "test/many.test.js": nodeTest(cases) }).foreman("done");
    expect(stdout).toMatch(/the broken one[\s\S]*0 == 7/);
    expect(stdout).toMatch(/[#ℹ] fail 1/);
    expect(stdout).not.toContain("node:internal");
  });

  test("run with CI=1 and a closed stdin, and a `run:` criterion binds", async () => {
    const acceptance = ['run: `test "$CI" = 1 && cat`', "run: `test -f docs/total.md`"];
    const box = (await shop({ features: [feature("cart.total", { acceptance })] })).write(TOTAL_WORK);
    expect((await box.foreman("done", "--json")).json).toMatchObject({
      outcome: "refused",
      code: "check-failed",
      reasons: [expect.stringContaining("criterion 2")],
    });
    box.write({ "docs/total.md": "Total\n" });
    await box.ok("done");
  });

  test("that run no test are red where the base had tests", async () => {
    const box = (await shop({ checks: { test: "node --test --test-name-pattern=nothing" } })).write(TOTAL_WORK);
    expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("ran no test") });
  });

  test("with a missing tool could not verify", async () => {
    const box = (await shop({ checks: { test: "node --test", lint: "nosuchlinter ." } })).write(TOTAL_WORK);
    expect(await box.foreman("done")).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/nosuchlinter is missing[\s\S]*Install the missing/),
    });
  });

  test("are found when a feature brings the project's first tests", async () => {
    const files = {
      "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
      "src/cart.js": CART,
    };
    const box = await shop({ files, checks: {} });
    box.write({
      ...TOTAL_WORK,
      "package.json": SHOP["package.json"],
      "src/cart.js": `${CART}exports.total = () => 0;\n`,
    });
    expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("adds prices") });
    box.write(TOTAL_WORK);
    await box.ok("done");
    expect(box.git("show", "HEAD:ai/capabilities.json")).toContain("npm test");
  });

  test("leave by-products that are named once, and never judged or committed", async () => {
    const box = (await shop({ checks: { test: "mkdir -p out && echo $$ > out/report.txt && node --test" } })).write(
      TOTAL_WORK,
    );
    expect((await box.ok("check")).stdout).toContain("out/report.txt");
    box.write({ "out/report.txt": "from a run by hand\n" });
    expect((await box.ok("done")).stdout).not.toContain("out/report.txt");
    expect(box.git("status", "--porcelain")).toBe("?? out/");
    expect(box.calls().map(({ files }) => files.includes("out/report.txt"))).toEqual([false]);
  });

  test("do not keep a file as a by-product once someone has made it their own", async () => {
    const box = (
      await shop({ checks: { test: "(test -f src/prices.js || touch src/prices.js) && node --test" } })
    ).write(TOTAL_WORK);
    await box.ok("check");
    box.write({ "src/prices.js": "exports.vat = 0.2;\n" });
    await box.ok("done");
    expect(committedFiles(box)).toContain("src/prices.js");
  });

  test("that reformat a judged file go once more, and the formatted file is committed", async () => {
    const format = `node -e "f='src/cart.js';fs.writeFileSync(f,fs.readFileSync(f,'utf8').replaceAll(';;',';'))"`;
    const box = await shop({ checks: { lint: format, test: "node --test" } });
    box.write({ ...TOTAL_WORK, "src/cart.js": CART + TOTAL.replace(";", ";;") });
    await box.ok("done");
    expect([box.git("show", "HEAD:src/cart.js"), box.calls().length]).toEqual([(CART + TOTAL).trim(), 1]);
  });

  test("that never stop changing a judged file refuse", async () => {
    const box = (await shop({ checks: { lint: "echo // >> src/cart.js", test: "node --test" } })).write(TOTAL_WORK);
    expect(await box.foreman("done")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/twice in a row: src\/cart.js/),
    });
  });

  test("run alone, with the guard, when there is no claim and no id", async () => {
    const box = (await shop({ claim: false })).write(TOTAL_WORK);
    expect((await box.ok("check", "--json")).json).toMatchObject({
      feature: null,
      checks: [{ name: "test" }],
      reviews: [],
    });
    box.write({ "src/cart.js": CART });
    expect((await box.start("ai/init.sh", ["check"])).code).toBe(1);
  });
});

describe("the light tier", () => {
  const light = (fields) => shop({ features: [feature("cart.total", { tags: ["tier:light"], ...fields })] });

  test("passes on a new test with no reviewer, and lists prose as unjudged", async () => {
    const box = (await light()).write(TOTAL_WORK);
    await box.ok("done");
    expect([box.calls(), box.receipts()[0].criteria]).toEqual([
      [],
      [{ text: "cart.total works", judgedBy: "unjudged" }],
    ]);
  });

  test("takes a new file of assertions for a test, however it declares them", async () => {
    const script =
      'require("node:test")("adds", () => require("assert").equal(require("../src/cart").total([]), 0));\n';
    await (await light()).write({ ...TOTAL_WORK, "test/total.test.js": script }).ok("done");
  });

  test("could not verify with no new test and no `run:` criterion", async () => {
    const box = (await light()).write({
      "src/cart.js": CART + TOTAL,
      "test/count.test.js": `// Counting.\n${SHOP["test/count.test.js"]}`,
    });
    expect((await box.foreman("done")).code).toBe(3);
    await box.ok("edit", "cart.total", "--run", "node -e \"require('./src/cart').total([])\"");
    await box.ok("done");
  });
});

describe("what is never committed", () => {
  const key = `-----BEGIN ${"RSA PRIVATE"} KEY-----\n${"MIIEowIBAAKCAQEA7x".repeat(4)}\n-----END RSA PRIVATE KEY-----\n`;

  test.each([
    [".env", "PASSWORD=hunter2\n"],
    ["config/server.pem", key],
    ["src/key.js", `exports.key = ${JSON.stringify(key)};\n`],
    ["src/aws.js", `exports.id = "${"AKIA"}Q3ZRT7LM2XPB5NWD";\n`],
    ["data/dump.bin", Buffer.alloc(5 * 1024 * 1024 + 1)],
  ])("%s, even with an explanation", async (file, content) => {
    const box = (await shop()).write({ ...TOTAL_WORK, [file]: content });
    const result = await box.foreman("done", "--explain", "It is needed");
    expect([result.code, box.calls()]).toEqual([1, []]);
    expect(result.stdout).toContain(file);
    expect(result.output).not.toMatch(/hunter2|MIIEow|Q3ZRT7/);
  });

  test("but a template, an ignored file and an exempt fixture are no obstacle", async () => {
    const box = await shop({ config: { guard: { allow: ["test/fixtures/**"] } } });
    box.write({
      ...TOTAL_WORK,
      ".env.example": "PASSWORD=\n",
      ".gitignore": ".env\n",
      ".env": "PASSWORD=x\n",
      "test/fixtures/key.pem": key,
    });
    await box.ok("done");
    expect(committedFiles(box)).toEqual(expect.arrayContaining([".env.example", "test/fixtures/key.pem"]));
    expect(committedFiles(box)).not.toContain(".env");
    expect(box.calls()[0].prompt).not.toContain("MIIEow");
  });
});

describe("unusual repositories", () => {
  test("with no commit, everything is included", async () => {
    const box = (await shop({ commit: false, name: "A B (x)" })).write(TOTAL_WORK);
    await box.ok("done");
    expect([box.git("rev-list", "--count", "HEAD"), box.git("status", "--porcelain")]).toEqual(["1", ""]);
  });

  test("with ai/ not committed yet, and ignore rules that cover parts of it", async () => {
    const box = await shop({
      files: { ...SHOP, ".gitignore": "*.log\nai/capabilities.json\n" },
      commit: false,
      claim: false,
    });
    box.git("add", "--", ".", ":!ai");
    box.git("commit", "-qm", "chore: start");
    await box.ok("next");
    await box.write(TOTAL_WORK).ok("done");
    expect(committedFiles(box)).toEqual(
      expect.arrayContaining(["ai/progress.log", "ai/capabilities.json", "ai/init.sh"]),
    );
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("with no identity, it says so before anything runs", async () => {
    const box = (await shop()).write({ ...TOTAL_WORK, "../home/.gitconfig": "[user]\nuseConfigOnly = true\n" });
    expect(await box.foreman("done")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("git config user.name"),
    });
    expect([box.status(), box.calls()]).toEqual(["failing", []]);
  });

  test("on a detached HEAD", async () => {
    const box = await shop();
    box.git("checkout", "-q", "--detach");
    await box.write(TOTAL_WORK).ok("done");
    expect([box.git("rev-list", "--count", "main..HEAD"), box.git("status", "--porcelain")]).toEqual(["1", ""]);
  });

  test("in a linked worktree, only its branch and state change", async () => {
    const box = await shop({ claim: false });
    box.git("worktree", "add", "-q", "-b", "side", "../side");
    const side = box.at("../side");
    await side.ok("next");
    await side.write(TOTAL_WORK).ok("done");
    expect([side.status(), box.status(), box.git("status", "--porcelain")]).toEqual(["passing", "failing", ""]);
    expect(box.git("rev-list", "--count", "main..side")).toBe("1");

    const waiting = [{ id: "cart.total", reason: "awaiting-merge", by: ["side"] }];
    expect(await box.foreman("next", "--json")).toMatchObject({ code: 4, json: { waiting } });
    await box.ok("reopen", "cart.total");
    await box.ok("next");
  });

  test("in a monorepo package, whose neighbour's state is left alone", async () => {
    const box = await shop({ files: { "README.md": "Mono\n" }, features: [], checks: {}, claim: false });
    const [a, b] = ["packages/a", "packages/b"].map((folder) => box.at(folder).write(SHOP));
    for (const each of [a, b]) await each.ok("init");
    a.write({ "ai/foreman.json": box.reviewers("acme") });
    box.commit();
    await a.ok("add", "cart.total", "Total", "--accept", "It adds up");
    await b.ok("add", "other", "Other", "--accept", "It is other");
    await a.at("src").ok("next");
    a.write(TOTAL_WORK).script({ evidence: "src/cart.js" });
    await a.at("src").ok("done");
    expect(box.git("status", "--porcelain")).toBe(" M packages/b/ai/feature_list.json\n M packages/b/ai/progress.log");
    expect(a.receipts()[0].reviews[0].criteria[0].evidence).toEqual([{ path: "packages/a/src/cart.js", line: 1 }]);
  });

  test.each(["--assume-unchanged", "--skip-worktree"])(
    "an edit hidden by %s is committed once included",
    async (flag) => {
      const box = await shop();
      box.git("update-index", flag, "src/cart.js");
      expect((await box.write(TOTAL_WORK).foreman("done")).code).toBe(1);
      await box.ok("done", "--include", "src/cart.js");
      expect(box.git("show", "HEAD:src/cart.js")).toContain("exports.total");
    },
  );

  test("what is on disk is judged, not what is staged, and a refusal leaves the index alone", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    box.git("add", "-A");
    box.write({ "src/cart.js": CART });
    const before = box.git("ls-files", "--stage");
    expect((await box.foreman("done")).code).toBe(1);
    expect(box.git("ls-files", "--stage")).toBe(before);
  });

  test("a repository left inside the project by a scaffolder is named", async () => {
    const box = (await shop()).write({ ...TOTAL_WORK, "web/app.js": "\n" });
    box.git("init", "-q", "web");
    expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("Remove web/.git") });
  });

  test("no id reaches a path or a shell", async () => {
    const id = "../../x $(touch pwned) `touch pwned`";
    const box = await shop({ features: [feature(id, { module: "a) b" })] });
    await box
      .write({ ...TOTAL_WORK, "test/more.test.js": nodeTest({ more: "assert.ok(cart.total);" }) })
      .ok("done", id);
    expect(committedFiles(box).filter((file) => !/^(src|test)\//.test(file))).toEqual([
      "ai/feature_list.json",
      "ai/progress.log",
      expect.stringMatching(/^ai\/receipts\/[\w.-]+$/),
    ]);
    expect([box.git("status", "--porcelain"), box.calls()[0].feature]).toEqual(["", id]);
  });
});
