import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";
import { installed } from "./support/hosts";

function lint(box, message) {
  const preset = require.resolve("@commitlint/config-conventional");
  return box.start(installed("commitlint"), ["--extends", preset, "--strict"], { input: message });
}

test("the preset is in force", async () => {
  const result = await lint(new Sandbox(), "feat(cart): Total the cart.\n");
  expect(result.code).not.toBe(0);
  expect(result.output).toMatch(/subject-case[\s\S]*subject-full-stop/);
});

test.each([
  ["a capital and a full stop", "cart.total", "Total the cart."],
  ["an acronym first", "api.json", "API returns JSON"],
  ["only capitals", "api.loud", "ADD THE API"],
  ["title case", "cart.title", "Add A Cart Total"],
  ["a class name", "cart.pascal", "CartTotal"],
  ["an accented capital", "cart.accent", "Écrire le total"],
  ["a quotation first", "cart.quote", '"Total" Is Shown'],
  ["several full stops", "cart.dots", "wait for it . . ."],
  ["only punctuation", "cart.marks", "..."],
  ["300 characters", "cart.long", "Sum every price. ".repeat(18).slice(0, 300)],
  ["300 characters without a space", "cart.word", "x".repeat(300)],
  ["Chinese", "购物车.总价", "计算购物车的总价。".repeat(15)],
  ["emoji", "cart.emoji", "🛒".repeat(80)],
  [
    "several lines",
    "cart.lines",
    `Total the cart\n\n# Why\nBREAKING CHANGE: none\nCloses #1 ${"and more ".repeat(20)}`,
  ],
  ["a module in capitals", "CartAPI.total", "total the cart"],
  ["a module with brackets and spaces", "Cart (v2): new!.total", "total the cart"],
  ["the longest id", `${"module".repeat(14)}.total`, "total the cart"],
  ["no module", "42", "1st total"],
])("the commit for a feature with %s passes commitlint's conventional preset", async (_, id, description) => {
  const box = new Sandbox();
  box.write({ ".commitlintrc.json": {} }).git("init", "-q");
  await box.ok("init");
  await box.ok("add", id, description, "--tier", "light", "--run", "test -f total.txt");
  box.commit();
  await box.ok("next");
  await box.write({ "total.txt": "5\n" }).ok("done", "--json");

  const message = box.git("log", "-1", "--format=%B");
  expect(message).toMatch(/^feat/);
  const result = await lint(box, message);
  expect(result.code, result.output).toBe(0);
});
