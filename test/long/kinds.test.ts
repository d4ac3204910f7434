import { expect, test } from "vitest";
import { CART, feature, nodeTest, SHOP, shop, TOTAL_WORK } from "../support/project";

const subject = (box) => box.git("log", "-1", "--format=%s");
const ofKind = (kind, tier = "light") => [feature("cart.total", { tags: [`tier:${tier}`, `kind:${kind}`] })];
const REFACTORED = "exports.count = ({ length }) => length;\n";

async function stop(box, ...args) {
  const { code, json } = await box.foreman("check", "--json", ...args);
  return [code, json.code, json.reasons?.join(" ")];
}

test("a typo, a refactor, a dependency bump and a fix pass the light tier under strict TDD, each with its type", async () => {
  const box = await shop({ features: [], claim: false });
  await box.ok("tdd", "strict");
  const fixed = nodeTest({
    "counts items": "assert.equal(cart.count([{}, {}]), 2);\n  assert.equal(cart.count(), 0);",
  });
  const work = {
    docs: { "README.md": "# Shop\n", "src/cart.js": `// Counts.\n${CART}` },
    refactor: { "src/cart.js": REFACTORED },
    build: { "package.json": { ...SHOP["package.json"], dependencies: { ms: "2.1.3" } } },
    fix: { "src/cart.js": "exports.count = ({ length } = []) => length;\n", "test/count.test.js": fixed },
  };
  for (const [kind, files] of Object.entries(work)) {
    await box.ok("add", `cart.${kind}`, "Tidy the JSON", "--kind", kind, "--tier", "light");
    await box.write(files).ok("done", `cart.${kind}`);
    expect(subject(box)).toBe(`${kind}(cart): tidy the JSON`);
  }
  expect(box.calls()).toEqual([]);
});

test("code cannot pass as docs or test, and a kind changes for free only to one that asks for more", async () => {
  const box = (await shop({ features: ofKind("docs", "standard") })).write({ "src/cart.js": REFACTORED });
  expect(await stop(box, "--explain", "Only docs")).toEqual([1, "wrong-kind", expect.stringContaining("src/cart.js")]);
  await box.ok("edit", "cart.total", "--kind", "test");
  expect(await stop(box)).toEqual([1, "wrong-kind", expect.stringContaining("may not edit the product")]);
  expect((await box.ok("edit", "cart.total", "--kind", "refactor")).stdout).not.toContain("--explain");
  await box.ok("check");
  expect(box.calls()[0].prompt).toContain("`refactor`: it must keep behaviour");
  expect((await box.ok("edit", "cart.total", "--kind", "chore")).stdout).toContain("--explain");
  expect(await stop(box)).toEqual([1, "blocking-finding", expect.stringContaining("the kind changed")]);
});

test("pages and pictures pass as docs, unless the program may load them", async () => {
  const loads = ['"assets/logo.png"', '"cli/docs/help.txt"', '"icons/" + name'];
  const files = {
    ...SHOP,
    "src/load.js": `// See backend/docs/guide.txt.\nmodule.exports = (name) => [${loads}];\n`,
    "README.md": "![](assets/old.png)\n",
    "assets/old.png": "old",
  };
  const box = await shop({ features: ofKind("docs"), files });
  const docs = ["website/docs/a.mdx", "website/docs/img/a.png", "backend/docs/guide.txt", "assets/shot.png"];
  const shown = ["assets/shot.png", "assets/logo.png", "icons/up.svg", "public/icon.png"];
  box.write({ "README.md": shown.map((file) => `![](${file})\n`).join(""), "assets/old.png": null });
  box.write(Object.fromEntries(docs.map((file) => [file, file])));
  const others = ["assets/unseen.png", "cli/docs/help.txt", "src/docs/a.txt", "website/pages/b.mdx"];
  others.push("backend/docs/view.js", "backend/docs/data.json", "backend/docs/requirements.txt");
  for (const file of [...shown.slice(1), ...others]) {
    expect(await stop(box.write({ [file]: "x = 1;\n" }))).toEqual([
      1,
      "wrong-kind",
      expect.stringContaining(`edits ${file}.`),
    ]);
    box.write({ [file]: null });
  }
  await box.ok("done");
});

test("each kind needs its own proof on the light tier, also when the tests are slow", async () => {
  const box = await shop({ features: ofKind("chore"), config: { timeouts: { slow: 0.001 } } });
  const lacks = async (why) => expect(await stop(box)).toEqual([3, "no-proof", expect.stringContaining(why)]);
  await lacks("nothing has changed");
  box.write({ "src/cart.js": REFACTORED });
  await lacks("edits the product (src/cart.js)");
  await box.ok("edit", "cart.total", "--kind", "refactor");
  await box.ok("check");
  box.edit("test/count.test.js", "[{}, {}]), 2", "[{}, {}, {}]), 3");
  await lacks("edits existing tests");
  await box.ok("edit", "cart.total", "--kind", "fix");
  await lacks("pass without the change");
  await box.write(TOTAL_WORK).ok("check");
});

test("a light fix needs its red proof even where that takes a whole slow suite", async () => {
  // After a command for only what is affected, the whole suite counts as slow.
  const box = await shop({
    features: ofKind("fix"),
    files: { ...SHOP, "all.sh": "node --test\n" },
    checks: { test: "sh all.sh" },
    config: { checks: { test: { affected: "sh all.sh {base}" } } },
  });
  const empty = nodeTest({ "counts nothing": "assert.equal(cart.count([]), 0);" });
  box.write({ "src/cart.js": REFACTORED, "test/empty.test.js": empty });
  expect(await stop(box)).toEqual([3, "no-proof", expect.stringContaining("pass without the change")]);
  await box.write(TOTAL_WORK).ok("done");
  expect(box.receipts()[0].redProof.result).toBe("red");
});

test("a subject keeps names as written, and follows the style of people's commits and of the hooks", async () => {
  const box = await shop({ features: [], claim: false, checks: {}, files: { "README.md": "" } });
  let number = 0;
  const commit = async (description) => {
    await box.ok("add", `api.${++number}`, description, "--kind", "docs", "--tier", "light");
    await box.write({ "README.md": `${number}\n` }).ok("done", `api.${number}`);
    return subject(box);
  };
  expect(await commit("GET takes JSON.")).toBe("docs(api): GET takes JSON");
  for (const message of ["Add a page", "Drop a page", "Move a page"]) box.commit(message);
  box.commit("chore(foreman): update the feature list");
  box.commit("feat: more\n\nVerified-by: acme");
  expect(await commit("describe TypeScript")).toBe("Describe TypeScript");
  const hook = `#!/bin/sh\nhead -1 "$1" | grep -qE '^docs.*: [^A-Z]' || { echo '[subject-case]'; exit 1; }\n`;
  box.write({ ".git/hooks/commit-msg": hook });
  expect(await commit("TypeScript is needed")).toBe("docs(api): `TypeScript` is needed");
});

test("a plan sets kinds, and a split cannot lighten the proof of unreviewed work", async () => {
  const box = await shop({ features: ofKind("feat"), claim: false });
  const item = (id, kind) => ({ id, description: id, acceptance: ["2 items give 2"], kind });
  await box.ok("add", "--from", "-", { input: JSON.stringify([item("a", "docs")]) });
  const parts = JSON.stringify([item("b", "docs"), item("c", "fix")]);
  await box.ok("add", "--from", "-", "--split", "cart.total", { input: parts });
  const tags = box.json("ai/feature_list.json").features.map((each) => each.tags.at(-1));
  expect(tags).toEqual(["kind:feat", "kind:docs", "kind:feat", "kind:fix"]);
});
