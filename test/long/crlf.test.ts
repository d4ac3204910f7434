// Git for Windows sets core.autocrlf=true, so a checkout has CRLF where the repository has LF.
import { expect, test } from "vitest";
import { run, unattended, warningsOf } from "../support/loop";
import { SHOP, TOTAL_WORK } from "../support/project";

test("a project is planned, built, verified and run in a checkout with CRLF", async () => {
  const plan = "# Tasks\n\n- [ ] T001 Add the total\n- [ ] T002 Test it\n";
  const box = await unattended({
    files: { ...SHOP, "specs/001-cart/tasks.md": plan },
    checks: { test: "node --test" },
    features: [],
    turns: { "*": [{ write: { "src/@ID@.js": "exports.ready = true;\r\n" } }] },
  });
  box.git("config", "core.autocrlf", "true");
  const checkOutAgain = () => {
    box.commit();
    for (const file of box.git("ls-files").split("\n")) box.write({ [file]: null });
    box.git("checkout", "--", ".");
  };
  await box.ok("import", "specs/001-cart/tasks.md");
  checkOutAgain();
  expect(["ai/feature_list.json", "ai/init.sh"].map((file) => box.read(file).includes("\r"))).toEqual([true, false]);
  expect((await box.start("bash", ["ai/init.sh", "help"])).code).toBe(0);
  expect((await box.ok("init", "--json")).json.written).toEqual([]);

  await box.ok("add", "extra", "An extra", "--run", "node --test test/total.test.js");
  await box.ok("next");
  for (const [file, text] of Object.entries(TOTAL_WORK)) box.write({ [file]: text.replaceAll("\n", "\r\n") });
  await box.ok("done");
  expect(box.read("specs/001-cart/tasks.md")).toBe(plan.replaceAll("[ ]", "[x]").replaceAll("\n", "\r\n"));
  expect(Object.keys(box.receipts()[0].files)).toEqual(expect.arrayContaining(Object.keys(TOTAL_WORK)));
  expect(box.git("status", "--porcelain")).toBe("");

  checkOutAgain();
  await box.ok("verify");
  const result = await run(box);
  expect([result.code, warningsOf(result)], result.output).toEqual([0, ""]);
  expect(box.json("ai/feature_list.json").features.map(({ status }) => status)).toEqual(["passing", "passing"]);
  expect(box.git("status", "--porcelain")).toBe("");
  expect(box.git("ls-files", "--eol")).not.toMatch(/i\/(crlf|mixed)|w\/mixed/);
  await box.ok("verify");
  await box.ok("doctor");
});
