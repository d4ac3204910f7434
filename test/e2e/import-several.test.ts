import fs from "node:fs";
import { expect, test } from "vitest";
import { weakCriteria } from "../../cli/tasks/criteria";
import { Sandbox } from "../support/sandbox";

const features = (box) => box.json("ai/feature_list.json").features;
const spec = (title) => `# Tasks\n\n## Phase 1: ${title}\n\n- [ ] T001 Write ${title}\n`;
const SPECS = { "specs/001-cart/tasks.md": spec("Cart"), "specs/002-tax/tasks.md": spec("Tax") };

test("takes every plan of one kind, and prints a command for each of several kinds", async () => {
  const box = new Sandbox().write(SPECS);
  const dry = (await box.ok("import", "--dry-run", "--json")).json.imports;
  expect(dry.map(({ source }) => source)).toEqual(Object.keys(SPECS));
  await box.ok("import");
  expect(features(box)).toMatchObject(dry.flatMap(({ added }) => added.map(({ id, priority }) => ({ id, priority }))));

  box.write({ "TODO.md": "- [ ] Ship\n" });
  const { stderr } = await box.foreman("import", "-C", "specs");
  expect(stderr).toContain("\n  foreman import 001-cart/tasks.md 002-tax/tasks.md\n  foreman import ../TODO.md");
  await box.ok("import", "specs/002-tax", "TODO.md");
  expect(features(box)).toHaveLength(3);
});

test("imports nothing if one of several files cannot be read", async () => {
  const box = new Sandbox().write({ ...SPECS, "notes.md": "# Only prose\n" });
  expect((await box.foreman("import", "specs/001-cart", "notes.md")).stderr).toContain("notes.md is a Markdown file");
  expect(fs.readdirSync(box.dir)).not.toContain("ai");
});

test("a task file of Backlog.md brings what it waits for, and its folder then adds only the rest", async () => {
  const task = (n, waits = "") =>
    `---\nid: task-${n}\ntitle: Part ${n}\ndependencies: [${waits}]\n---\n\x1b[32m- [ ] #1 Row ${n}\x1b[0m\n`;
  const box = new Sandbox().write({
    "backlog/tasks/task-1.md": task(1),
    "backlog/tasks/task-2 - Two.md": task(2, "task-1"),
    "backlog/tasks/task-3.md": task(3),
  });
  await box.ok("import", "backlog/tasks/task-2 - Two.md");
  const two = [{ id: "task-1" }, { id: "task-2", dependsOn: ["task-1"], acceptance: ["Row 2"] }];
  expect(features(box)).toMatchObject(two);
  await box.ok("import", "backlog");
  expect(features(box)).toMatchObject([...two, { id: "task-3" }]);
});

test("`next` names a row of tick.md that is open under a tick", async () => {
  const box = new Sandbox().write({ "tick.md": "# Tasks\n\n- [x] First\n  - [ ] Child left\n" });
  const { stdout } = await box.ok("next");
  expect(stdout).toMatch(/1 row is open under a ticked task: Child left.*done --claimed/s);
  expect(stdout).not.toContain("finished");
});

test.each([
  ["The spinner hides when the upload is complete", false],
  ["A full bar does not suggest that the task is Done.", false],
  ["The upload page is fully implemented.", true],
  ["A list that can be sorted works as expected", true],
])("%s: filler is %s", (criterion, isFiller) => {
  expect(weakCriteria({ description: "Upload", acceptance: [criterion] }).length > 0).toBe(isFiller);
});

test("skips a file with no tasks that it found by itself, and takes a folder of plans", async () => {
  const box = new Sandbox().write({ "docs/plans/design.md": "# Design\n", "docs/images/a.svg": "\n" });
  expect((await box.foreman("import")).stderr).toContain("design.md is a Markdown file with no check boxes");
  expect((await box.foreman("import", "docs/images")).stderr).toContain("holds no plan or list");

  box.write({ "docs/plans/cart.md": "### Task 1: Sum\n", "tasks.md": "" });
  expect((await box.ok("import", "docs/plans")).stdout).toMatch(/1 added.*no tasks: docs\/plans\/design.md\./s);
  expect((await box.ok("import")).stdout).toMatch(/1 already here.*no tasks: docs\/plans\/design.md, tasks.md\./s);
});
