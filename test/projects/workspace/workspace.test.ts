import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { useInstalledCli } from "../../support/pack";
import { nodeTest, TestProject } from "../../support/project";
import { withRemote } from "../../support/remote";

const MONEY = "exports.cents = (amount) => Math.round(amount * 100);\n";
const CART = 'const money = require("@shop/money");\n\nexports.price = (item) => money.cents(item.amount);\n';
const FILES = { money: "packages/money/src/money.js", cart: "packages/cart/src/cart.js" };
const moneyTest = (cases) => nodeTest(cases, 'const money = require("../src/money");');

let box;
let mate;
let start;

/** The cart's suite counts its runs, and one of its tests fails once whenever the file `hiccup` is there. */
function sources() {
  const [runs, hiccup] = ["suite.runs", "hiccup"].map((name) => JSON.stringify(path.join(box.outside, name)));
  return {
    ".gitignore": "node_modules\n",
    ".prettierignore": "pnpm-lock.yaml\n",
    ".prettierrc": { useTabs: true, singleQuote: true },
    ".husky/pre-commit": `${box.tally("hook")}\npnpm exec lint-staged\n`,
    ".husky/commit-msg": 'pnpm exec commitlint --edit "$1"\n',
    [FILES.money]: MONEY,
    [FILES.cart]: CART,
    "packages/money/test/cents.test.js": moneyTest({
      "counts cents": "assert.equal(money.cents(2), 200);",
      "takes zero": "assert.equal(money.cents(0), 0);",
    }),
    "packages/cart/test/price.test.js": nodeTest({
      "prices an item": "assert.equal(cart.price({ amount: 0.29 }), 29);",
    }),
    "packages/cart/test/stock.test.js": nodeTest(
      {
        "reaches the stock server": `fs.appendFileSync(${runs}, process.cwd() + "\\n");
          const down = fs.existsSync(${hiccup});
          fs.rmSync(${hiccup}, { force: true });
          assert.equal(down, false);`,
      },
      'const fs = require("node:fs");',
    ),
  };
}

async function pnpm(tree, ...args) {
  const { code, output } = await tree.start("pnpm", args);
  if (code !== 0) throw new Error(`pnpm ${args.join(" ")} exited ${code}:\n${output}`);
}

/** Runs of the cart's suite in the user's own tree. Those in a replay's copy are another matter. */
function suiteRuns() {
  const file = path.join(box.outside, "suite.runs");
  const folders = box.exists(file) ? box.read(file).split("\n") : [];
  return folders.filter((folder) => folder.startsWith(fs.realpathSync(box.dir))).length;
}

async function costOf(step) {
  const tally = () => ({ suites: suiteRuns(), reviews: box.calls().length });
  const before = tally();
  const result = await step();
  const after = tally();
  return { result, suites: after.suites - before.suites, reviews: after.reviews - before.reviews };
}

/** What a forge does on "Squash and merge". It runs no hooks, and neither does the teammate's clone. */
function squash(branch) {
  mate.git("fetch", "-q");
  mate.git("merge", "-q", "--squash", `origin/${branch}`);
  mate.git("commit", "-qm", `feat: merge ${branch}`);
  mate.git("push", "-q");
}

beforeAll(async () => {
  box = await useInstalledCli(new TestProject("shop"));
  box.link("pnpm", path.join(__dirname, "node_modules/.bin/pnpm"));
  // pnpm writes to its store, so each run has a copy.
  const store = path.join(box.outside, "store");
  fs.cpSync(path.join(__dirname, "node_modules/.store"), store, { recursive: true });
  box.env.npm_config_store_dir = store;

  fs.cpSync(path.join(__dirname, "shop"), box.dir, { recursive: true });
  box.write(sources()).git("init", "-q");
  await pnpm(box, "install", "--frozen-lockfile");
  await pnpm(box, "exec", "prettier", "--write", ".");
  box.commit("chore: start");

  await box.ok("init", "A shop");
  const { reviewers, agents } = box.reviewers("acme");
  await box.ok("config", "set", "agents", JSON.stringify(agents));
  await box.ok("config", "set", "reviewers", JSON.stringify(reviewers));
  await box.ok("config", "set", "branch", "true");
  await box.ok("config", "set", "checks.test.affected", (await box.ok("scan", "--json")).json.affected.test);
  await box.ok("add", "cart.total", "Total the cart.", "--accept", "The total is the sum of the prices");
  await box.ok("add", "money.format", "Format cents as dollars", "--accept", "250 reads $2.50");
  await box.ok("add", "money.round", "Tidy the rounding", "--accept", "It is tidy", "--depends", "money.format");
  start = box.commit("chore: plan the work");
  [mate] = withRemote(box, 1).others;
});

// Several node_modules take longer to remove than vitest allows its own teardown.
afterAll(() => fs.promises.rm(box.outside, { recursive: true, force: true }));

test("hooks that rewrite the work cost no second review or suite run", async () => {
  expect((await box.ok("next", "cart.total", "--json")).json.branch).toBe("feature/cart.total");
  box.write({
    [FILES.cart]: `${CART}exports.total=(items)=>items.reduce((sum,item)=>sum+exports.price(item),0)\n`,
    "packages/cart/test/total.test.js": nodeTest({
      "adds up": "assert.equal(cart.total([{amount:2},{amount:3}]),500)",
    }),
  });
  const hooks = box.runs("hook");
  const cost = await costOf(() => box.ok("done"));

  expect(cost).toMatchObject({ suites: 1, reviews: 1 });
  expect(box.runs("hook")).toBeGreaterThan(hooks);
  expect(box.git("show", `HEAD:${FILES.cart}`)).toContain("exports.total = (items) =>\n\titems.reduce(");
  expect(box.git("log", "-1", "--format=%s")).toBe("feat(cart): total the cart");
  expect(box.git("status", "--porcelain")).toBe("");
  await pnpm(box, "lint");
  box.git("push", "-qu", "origin", "HEAD");
});

test("a teammate's skip is not the next feature's, and a flaky test goes on its receipt", async () => {
  expect((await box.ok("next", "--json")).json.branch).toBe("feature/money.format");
  expect((await box.ok("status", "--json")).json.awaitingMerge).toMatchObject([{ id: "cart.total" }]);
  box.write({
    [FILES.money]: `${MONEY}exports.format=(cents)=>"$"+(cents/100).toFixed(2)\n`,
    "packages/money/test/format.test.js": moneyTest({ "shows dollars": 'assert.equal(money.format(250),"$2.50")' }),
  });
  mate.edit("packages/money/test/cents.test.js", "test('takes zero'", "test.skip('takes zero'");
  mate.commit("test: skip zero\n\nForeman-Explain: zero is being redefined");
  mate.git("push", "-q");
  box.git("pull", "-q", "--rebase", "--autostash", "origin", "main");
  box.write({ [path.join(box.outside, "hiccup")]: "" });

  const { result, reviews } = await costOf(() => box.ok("done", "--json"));
  const receipt = box.json(result.json.receipt);
  expect(reviews).toBe(1);
  expect(receipt.findings).toEqual([]);
  expect(result.json.files).toEqual([FILES.money, "packages/money/test/format.test.js"]);
  expect(receipt.checks.find(({ name }) => name === "test")).toMatchObject({
    affected: true,
    flaky: [expect.stringContaining("reaches the stock server")],
  });
  box.git("push", "-qu", "origin", "HEAD");
  expect((await box.foreman("next", "--json")).code).toBe(4);
});

test("after squash merges, both features are verified", async () => {
  squash("feature/cart.total");
  squash("feature/money.format");
  mate.git("push", "-q", "origin", "--delete", "feature/cart.total");
  box.git("switch", "-q", "main");
  box.git("pull", "-q", "--prune");
  box.git("branch", "-qD", "feature/cart.total");

  expect((await box.ok("status", "--json")).json).toMatchObject({
    stats: { verified: 2, claimed: 0 },
    awaitingMerge: [],
    nextFeature: { id: "money.round" },
  });
  const { suites } = await costOf(() => box.ok("verify", "--base", start));
  expect(suites).toBe(1);
});

/** Only the cart's tests, which reach it through node_modules, notice that 0.29 is now 28 cents. */
const breakRounding = (tree) => tree.edit(FILES.money, "Math.round", "Math.floor");

test("a worktree tests its own packages, not the main tree's", async () => {
  const tree = box.at((await box.ok("next", "--worktree", "--json")).json.cwd);
  const { code, output } = await breakRounding(tree).foreman("done");
  expect(output).toContain("prices an item");
  expect(code).toBe(1);
  expect(box.read(FILES.money)).toContain("Math.round");
  await tree.ok("release");
});

test("the replay's copy tests its own packages, not the main tree's", async () => {
  await box.ok("next");
  breakRounding(box).edit("packages/cart/test/price.test.js", "), 29)", "), 28)");
  const { code, json } = await box.foreman("done", "--json");
  expect([code, json.step]).toEqual([1, "replay"]);
  expect(JSON.stringify(json)).toContain("prices an item");

  // A copy of the base that reached the main tree's `money` would pass this test, and so prove nothing.
  box.git("restore", "packages");
  box.edit(FILES.money, "Math.round(amount * 100)", "Math.max(0, Math.round(amount * 100))");
  box.write({
    "packages/cart/test/refund.test.js": nodeTest({ "is never negative": "assert.equal(cart.price({amount:-1}),0)" }),
  });
  const receipt = box.json((await box.ok("done", "--json")).json.receipt);
  expect(receipt.redProof).toMatchObject({ result: "red" });
});
