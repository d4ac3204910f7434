import fc from "fast-check";
import { expect, test } from "vitest";
import { asPlainMarkdown } from "../../cli/system/markdown/escape";
import { CART, feature, SHOP, shop, TOTAL, TOTAL_WORK } from "../support/project";

test("a branch's text starts with what was waived, lowered or left as a concern, and `verify` gives the same", async () => {
  const box = await shop({ features: [feature("cart.total", { acceptance: ["It adds up, see #7 <b>now</b>"] })] });
  const base = box.git("rev-parse", "HEAD");
  const report = async (...args) => (await box.ok("report", ...args, "--markdown", "--base", base)).stdout;
  expect(await report("-")).toContain("Nothing was waived");

  const bent = SHOP["test/count.test.js"].replace("2);", "4);");
  box.write({ ...TOTAL_WORK, "src/cart.js": CART.replace("length", "length * 2") + TOTAL, "test/count.test.js": bent });
  await box.script({ concerns: ["Ask @someone about big carts."] }).ok("done", "--explain", "Items count twice now.");
  await box.write({ "README.md": "A shop\n" }).ok("done", "--adhoc", "docs: add a README", "--tier", "light");
  box
    .write({ "test/total.test.js": TOTAL_WORK["test/total.test.js"].replace("test(", "test.skip(") })
    .commit("By hand");

  const text = await report();
  const inOrder = [
    "### Findings that nobody has explained\n\n- `test/total.test.js",
    '### Waived\n\n- `cart.total`: "Items count twice now." Accepted by acme.',
    "`[replay]`",
    "### Lowered",
    "light tier, where the default is standard. Nobody judged 1 criterion.",
    "### Concerns\n\n- `cart.total`: Ask `@someone` about big carts.",
    "1 verified feature, 1 verified commit, 4 changed files",
    "1. It adds up, see `#7` `<b>now</b>` (confirmed by review)\n    - It is there. `ai/foreman.json:1`",
    "- Checks: test (2 passed)",
    "- Reviewer: acme, on the standard tier",
    "### Other commits",
    " By hand\n",
  ];
  const places = inOrder.map((part) => text.indexOf(part));
  expect(places.includes(-1), `${places}\n${text}`).toBe(false);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(text).toMatch(/### `\w{7}` docs: add a README/);

  const verified = await box.foreman("verify", "--base", base, { env: { GITHUB_STEP_SUMMARY: box.path("../job.md") } });
  expect(verified.stdout).toMatch(/Waived\n {2}cart.total, accepted by acme: Items count twice now.\n.*\[replay\]/);
  expect(box.read("../job.md")).toContain(text);

  for (const _ of ["new", "again"]) await report("../pr.md");
  expect(box.read("../pr.md")).toContain(text);
  // A repository with no ai/ can write it to a file too.
  await box.write({ ai: null, ".git/foreman": null }).ok("report", "--markdown", "--base", base, "../bare.md");
  expect(box.read("../bare.md")).toContain("docs: add a README");
  for (const args of [["README.md", "--markdown", "--base", base], ["--markdown"], ["--base", base]])
    expect((await box.foreman("report", ...args)).code).toBe(2);
});

test("a branch's entries are in the order of its commits, whatever the clocks said", async () => {
  const box = await shop({ claim: false });
  const base = box.git("rev-parse", "HEAD");
  const adhoc = (subject, date) =>
    box
      .write({ "README.md": `${subject}\n` })
      .ok("done", "--adhoc", subject, "--tier", "light", { env: { GIT_COMMITTER_DATE: date } });
  await adhoc("docs: before", "2090-01-01T00:00:00Z");
  await box.ok("next");
  await box.write(TOTAL_WORK).ok("done", "--no-commit");
  box.commit("The total, committed by hand");
  await adhoc("docs: after", "2001-01-01T00:00:00Z");
  box.git("config", "log.follow", "true");

  const { entries } = (await box.ok("report", "--markdown", "--base", base, "--json")).json;
  const names = entries.map(({ id, title, isAdhoc }) => (isAdhoc ? title : id));
  expect(names).toEqual(["docs: before", "cart.total", "docs: after"]);
});

test("a waiver and a concern stay in a branch's text when their feature is reopened and passes again", async () => {
  const box = await shop();
  const base = box.git("rev-parse", "HEAD");
  box.write({ ...TOTAL_WORK, "test/count.test.js": SHOP["test/count.test.js"].replace("test(", "test.skip(") });
  await box.script({ concerns: ["Big carts are slow."] }).ok("done", "--explain", "Counting is on its way out.");
  await box.ok("reopen", "cart.total", "-r", "A comment on the request");
  await box.ok("next");
  await box
    .script({})
    .write({ "src/cart.js": `${box.read("src/cart.js")}exports.zero = 0;\n` })
    .ok("done");

  const { stdout } = await box.ok("report", "--markdown", "--base", base);
  expect(stdout).toContain('### Waived\n\n- `cart.total`: "Counting is on its way out." Accepted by acme.');
  expect(stdout).toContain("- `cart.total`, before it was reopened: Big carts are slow.");
  expect(stdout).toContain("1 verified feature,");
});

test("outside its code spans, someone else's text holds nothing that Markdown or GitHub acts on", () => {
  const pieces = "`|``| |\n|a|@a|#1|GH-2|www.a.b|http://a|[a](b)|![|<a>|<!--|&lt;|:x:|*|_|~|\\|$|.|)|,".split("|");
  const outsideCode = (text) => text.replace(/(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g, " ");
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces, "|") }), (text) => {
      expect(outsideCode(asPlainMarkdown(text))).not.toMatch(/[`@#<>[\]&*_~\\$|\n]|:\w|www\.|GH-\d/);
    }),
  );
  expect(asPlainMarkdown("Call `cart.total()`, and it's 5 (or 6).")).toBe("Call `cart.total()`, and it's 5 (or 6).");
});
