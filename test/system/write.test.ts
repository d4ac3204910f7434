import fs from "node:fs";
import { expect, test } from "vitest";
import { replaceFile } from "../../cli/system/files";
import { lacks } from "../support/platform";
import { Sandbox, withSlashes } from "../support/sandbox";

const modeOf = (file) => fs.statSync(file).mode & 0o777;

test.skipIf(lacks("file modes"))("a file keeps its mode, unless another is given", () => {
  const box = new Sandbox().write({ "a.txt": "old" });
  fs.chmodSync(box.path("a.txt"), 0o664);
  replaceFile(box.path("a.txt"), "new");
  expect([box.read("a.txt"), modeOf(box.path("a.txt"))]).toEqual(["new", 0o664]);
  replaceFile(box.path("a.txt"), "secret", 0o600);
  expect(modeOf(box.path("a.txt"))).toBe(0o600);
});

test("a link stays a link, and its target is written", () => {
  const box = new Sandbox().write({ "real/a.txt": "old" });
  fs.symlinkSync("real/a.txt", box.path("link.txt"));
  replaceFile(box.path("link.txt"), "new");
  expect([withSlashes(fs.readlinkSync(box.path("link.txt"))), box.read("real/a.txt")]).toEqual(["real/a.txt", "new"]);
});

test("a write that fails leaves no temporary file", () => {
  const box = new Sandbox().write({ "folder/a.txt": "old" });
  expect(() => replaceFile(box.path("folder"), "new")).toThrow(/EISDIR|EPERM/);
  expect(fs.readdirSync(box.path("."))).toEqual(["folder"]);
});
