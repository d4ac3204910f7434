import fs from "node:fs";
import { expect, test } from "vitest";
import { shop } from "../support/project";
import { Sandbox } from "../support/sandbox";

const PLAN = "# Shop\r\n\r\n- [ ] Sum\r\n  - [~] Round\r\n- [ ] Count\r\n";
const TICKED = PLAN.replace("[ ]", "[x]").replace("[~]", "[x]");
const features = (box) => box.json("ai/feature_list.json").features;

test("finds a plan, and later takes up its changes without losing a status or an edit", async () => {
  const plan = ".kiro/specs/loans/tasks.md";
  const box = new Sandbox().write({
    [plan]: "- [x] 1. Borrow\n- [ ] 2. Return\n  - _Requirements: 1.1_\n- [x] 3. Renew\n",
    ".kiro/specs/loans/requirements.md": "### Requirement 1\n1. The slot SHALL open\n",
    ".kiro/specs/loans/design.md": "# Design\n",
  });
  const refusal = await box.foreman("import", ".kiro/specs/loans/design.md");
  expect(refusal).toMatchObject({ code: 2, output: expect.stringMatching(/a Kiro document.*plan --from/s) });
  expect((await box.ok("import")).stdout).toContain("3 added");
  await box.ok("edit", "loans.2", "--run", "test -f slot");
  await box.ok("block", "loans.2", "--reason", "No slot");

  box.write({
    [plan]:
      "- [ ] 1. Join\n- [x] 2. Borrow\n- [ ] 3. Return\n  - By post\n  - _Requirements: 1.1_\n- [x] 4. Renew\n  - [ ] 4.1 Twice\n",
  });
  expect((await box.ok("import")).stdout).toContain("set to needs_review: loans.3");
  const after = features(box);
  expect(after.map(({ description, status, acceptance }) => [description, status, ...acceptance])).toEqual([
    ["Borrow", "passing", "1. Borrow"],
    [
      "Return",
      "blocked",
      "Requirement 1.1: The slot SHALL open",
      "run: `test -f slot`",
      "3. Return (By post; _Requirements: 1.1_)",
    ],
    ["Renew", "needs_review", "3. Renew", "4.1 Twice"],
    ["Join", "failing", "1. Join"],
  ]);
  expect((await box.ok("import")).stdout).toContain("4 already here");
  expect(features(box)).toEqual(after);
});

test("done commits the ticks alone, undoes them with a refused commit, and a tick by hand is audited", async () => {
  const box = await shop({ files: { "TODO.md": PLAN, "src/a.js": "\n" }, features: [], checks: {}, claim: false });
  await box.ok("import");
  box.commit();
  box.write({ "TODO.md": `${PLAN}My own note\r\n` });
  await box.ok("next", "sum");
  const hook = ".git/hooks/pre-commit";
  box.write({ "src/sum.js": "// sum\n", [hook]: "#!/bin/sh\n! grep -q '\\[x' TODO.md\n" });
  expect((await box.foreman("done", "--exclude", "TODO.md")).output).toContain("git commit failed");
  expect(box.read("TODO.md")).toBe(`${PLAN}My own note\r\n`);

  fs.rmSync(box.path(hook));
  await box.ok("done");
  expect(box.git("show", "HEAD:TODO.md")).toBe(TICKED.trimEnd());
  expect(box.read("TODO.md")).toBe(`${TICKED}My own note\r\n`);
  expect(box.git("status", "--short")).toBe(" M TODO.md");

  box.edit("TODO.md", "[ ] Count", "[x] Count").commit();
  const { findings } = (await box.foreman("doctor", "--json")).json;
  expect(findings.filter(({ kind }) => kind === "ticked-by-hand")).toMatchObject([
    { path: "TODO.md", message: expect.stringContaining('"Count"') },
  ]);
  expect((await box.ok("done", "--claimed", "--json")).json.verified).toEqual(["count"]);
  await box.ok("verify", "--base", "HEAD~3");
});
