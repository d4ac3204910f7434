import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { lacks } from "../support/platform";
import { shop } from "../support/project";

/** Runs `check`, and calls `write` while the test command is running. */
async function checkDuring(box, write) {
  const [started, written] = ["started", "written"].map((name) => path.join(box.outside, name));
  const check = box.foreman("check", { env: { STARTED: started, WRITTEN: written } });
  await vi.waitUntil(() => box.exists(started), 60_000);
  write();
  fs.writeFileSync(written, "");
  return check;
}

const checks = { test: 'touch "$STARTED"; until [ -e "$WRITTEN" ]; do sleep 0.05; done' };

test("databases that a server opens for each write lose none", async () => {
  const box = await shop({ files: { "src/cart.js": "\n", ".gitignore": "app.db*\n" }, checks });
  const names = ["dev.db", "app.db", "app.db-wal"];
  const append = (text) => names.map((name) => fs.appendFileSync(box.path(name), text));
  append("1");
  box.write({ "src/cart.js": "//\n" });
  expect((await checkDuring(box, () => append("2"))).code).toBe(0);
  expect(names.map((name) => box.read(name))).toEqual(["12", "12", "12"]);
});

test.skipIf(lacks("/proc"))("a database that is held open stays, tracked or not", async () => {
  const box = await shop({ files: { "src/cart.js": "\n", "kept.db": "1" }, checks });
  box.write({ "src/cart.js": "//\n", "shop.db": "1", "shop.db-journal": "1" });
  const held = ["kept.db", "shop.db"].map((name) => fs.openSync(box.path(name), "a"));
  const names = ["kept.db", "shop.db", "shop.db-journal"];
  await checkDuring(box, () => names.map((name) => fs.appendFileSync(box.path(name), "2")));
  for (const descriptor of held) fs.closeSync(descriptor);
  expect(names.map((name) => box.read(name))).toEqual(["12", "12", "12"]);
});
