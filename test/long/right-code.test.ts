import fs from "node:fs";
import { expect, test } from "vitest";
import { CART, nodeTest, shop } from "../support/project";

const countTest = (count) =>
  nodeTest({ "counts items": `assert.equal(cart.count([{}, {}]), ${count});` }, 'const cart = require("@shop/cart");');
const WORKSPACE = {
  ".gitignore": "node_modules\ntrees/\n",
  "package.json": { name: "shop", private: true, workspaces: ["packages/*"] },
  "packages/cart/package.json": { name: "@shop/cart", version: "1.0.0", bin: { count: "cli.js" } },
  "packages/cart/index.js": CART,
  "packages/cart/cli.js": '#!/usr/bin/env node\nconsole.log(require("./index.js").count([{}, {}]));\n',
  "packages/app/package.json": { name: "app", version: "1.0.0", dependencies: { "@shop/cart": "*" } },
  "packages/app/count.test.js": countTest(2),
};
const BROKEN = { "packages/cart/index.js": "exports.count = () => -1;\n" };

const install = async (box) => expect((await box.start("npm", ["install", "--no-package-lock"])).code).toBe(0);

async function brokenWorktree(box, folder) {
  box.git("worktree", "add", "-q", folder);
  await box.at(folder).ok("next");
  return box.at(folder).write(BROKEN);
}

test("a worktree that inherits the main tree's packages is not verified until it has its own", async () => {
  const box = await shop({ files: WORKSPACE, claim: false });
  await install(box);
  const tree = await brokenWorktree(box, "trees/one");
  expect((await tree.start("node", ["--test"])).code).toBe(0);

  const inherited = await tree.foreman("done");
  expect(inherited.code, inherited.output).toBe(3);
  expect(inherited.output).toContain(`resolves to ${box.path("packages")}`);

  await install(tree);
  const own = await tree.foreman("done");
  expect(own.code, own.output).toBe(1);
  expect(own.output).toContain("counts items");
});

test.each(["node_modules", "packages/app/node_modules"])("a linked %s is not verified", async (modules) => {
  const box = await shop({ files: WORKSPACE, claim: false });
  fs.mkdirSync(box.path(`${modules}/@shop`), { recursive: true });
  fs.symlinkSync(box.path("packages/cart"), box.path(`${modules}/@shop/cart`));
  const tree = await brokenWorktree(box, "../tree");
  fs.symlinkSync(box.path(modules), tree.path(modules));

  const { code, output } = await tree.foreman("check");
  expect(code, output).toBe(3);
  expect(output).toContain(`Remove the link ${tree.path(modules)}`);
});

test.each([
  ["a link, as npm makes", () => ({})],
  [
    "a script that sets NODE_PATH, as pnpm makes",
    (top) => ({ "node_modules/.bin/count": `#!/bin/sh\nNODE_PATH='${top}/packages' exec node -r cart/cli.js -e ""\n` }),
  ],
])("a workspace's program runs the scratch copy's code when it is %s", async (_, shimIn) => {
  const box = await shop({
    files: WORKSPACE,
    checks: { test: 'node_modules/.bin/count >>"$HOME/seen" && node --test' },
  });
  await install(box);
  const shim = shimIn(box.dir);
  for (const file of Object.keys(shim)) fs.rmSync(box.path(file));
  box.write({ ...shim, ...BROKEN, "packages/app/count.test.js": countTest(-1) });

  expect((await box.foreman("done")).code).toBe(1);
  // Only the base's code counts 2, and only the copy holds it.
  expect(box.read(`${box.home}/seen`).split("\n")).toContain("2");
});

test.each([
  ["absolute", (box) => box.path("src")],
  ["relative", () => "../../../../src"],
])("a venv's %s path to the main tree leads to the worktree", async (_, line) => {
  const site = "lib/python3.12/site-packages";
  const box = await shop({
    files: WORKSPACE,
    checks: { test: `cat "$VIRTUAL_ENV/${site}/shop.pth" >"$HOME/seen"` },
    claim: false,
  });
  box.write({ ".venv/pyvenv.cfg": "", ".venv/bin/python": "", [`.venv/${site}/shop.pth`]: `${line(box)}\n` });
  const tree = await brokenWorktree(box, "../tree");
  await tree.foreman("check");
  expect(box.read(`${box.home}/seen`)).toBe(`${tree.path("src")}\n`);
});

test("a venv's programs come first on PATH", async () => {
  const box = await shop({ checks: { lint: "tidy", test: "node --test" } });
  box.write({ [`${box.bin}/tidy`]: "#!/bin/sh\nexit 1\n", ".venv/bin/tidy": "#!/bin/sh\n", ".venv/pyvenv.cfg": "" });
  await box.write({ "src/more.js": "\n" }).ok("check");
});
