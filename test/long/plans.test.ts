import fs from "node:fs";
import { expect, test } from "vitest";
import { run, unattended, WORK } from "../support/loop";

const PLAN = "- [ ] a\n- [ ] b\n";
const TICKED = PLAN.replaceAll("[ ]", "[x]");

async function planned(files, turns = {}) {
  const box = await unattended({ files: { "src/cart.js": "\n", ...files }, features: [], turns });
  await box.ok("import");
  box.commit();
  return box;
}

/** Neither turn ends before both have begun, so the second feature to land has to be rebased. */
const together = (turn) => ({
  "*": [
    { ...turn, shell: "touch '@OUTSIDE@/@ID@'; until test -e '@OUTSIDE@/a' -a -e '@OUTSIDE@/b'; do sleep 0.1; done" },
    { ...WORK, shell: "echo '// both' > src/cart.js; cp TODO.md '@OUTSIDE@/seen'" },
  ],
});

test("neighbouring ticks land from two worktrees, each in its feature's commit", async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const box = await planned({ "TODO.md": utf16(PLAN) }, together(WORK));
  const { code, output } = await run(box, "--parallel", "2");
  expect(code, output).toBe(0);
  expect(box.exists("../seen")).toBe(false);
  expect(fs.readFileSync(box.path("TODO.md"))).toEqual(utf16(TICKED));
  expect(box.git("log", "-2", "--format=%b", "--", "TODO.md").match(/^Feature: /gm)).toHaveLength(2);
  expect(box.git("status", "--short")).toBe("");
});

test("work that is sent back has its box open again", async () => {
  const box = await planned({ "TODO.md": PLAN }, together({ write: { "src/cart.js": "// @ID@\n" } }));
  const { code, output } = await run(box, "--parallel", "2");
  expect(code, output).toBe(0);
  expect(["- [x] a\n- [ ] b\n", "- [ ] a\n- [x] b\n"]).toContain(box.read("../seen"));
  expect(box.read("TODO.md")).toBe(TICKED);
});

test.each([
  ["ignored", { ".gitignore": "TODO.md\n" }, ""],
  ["being edited", {}, " M TODO.md"],
])("a plan that is %s is ticked on disk when work lands", async (_, files, status) => {
  const box = await planned({ "TODO.md": PLAN, ...files });
  await box.ok("next", "--worktree");
  const tree = box.at(box.git("worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm)[1]);
  box.write({ "TODO.md": `${PLAN}Mine\n` });
  await tree.write({ "src/a.js": "// a\n" }).ok("done");
  expect(box.read("TODO.md")).toBe("- [x] a\n- [ ] b\nMine\n");
  expect(box.git("status", "--short")).toBe(status);
});

test("a killed done leaves no tick, --no-commit ticks on disk, and a row that was not judged stays open", async () => {
  const box = await planned({ "TODO.md": PLAN });
  await box.ok("next");
  const hook = ".git/hooks/pre-commit";
  const kill = `grep -q '\\[x' TODO.md || exit 0\nkill -9 $(cat '${box.outside}/pid')\nexit 1`;
  box.write({ "src/a.js": "// a\n", [hook]: `#!/bin/sh\n${kill}\n` });
  const running = box.foreman("done");
  box.write({ "../pid": String(running.child.pid) });
  expect((await running).signal).toBe("SIGKILL");
  expect(box.read("TODO.md")).toContain("[x]");
  await box.ok("status");
  expect(box.read("TODO.md")).toBe(PLAN);

  box.write({ [hook]: null, "TODO.md": "- [ ] a\n  - [ ] new\n- [ ] b\n" });
  expect((await box.ok("done", "--no-commit")).output).toContain("left 1 row open");
  expect(box.read("TODO.md")).toBe("- [x] a\n  - [ ] new\n- [ ] b\n");
});
