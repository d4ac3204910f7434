import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";
import { install } from "./support/hosts";
import { startModel } from "./support/model-server";

const TOTAL = { id: "cart.total", description: "Add up the cart", acceptance: ["run: `npm test -- total`"] };
const planWith = (dependsOn) => ({
  json: { features: [{ ...TOTAL, module: null, dependsOn, tier: null, kind: null, priority: null }] },
});

test.each(["claude", "codex", "gemini"])("%s plans, and corrects an invalid first answer", async (name) => {
  const model = await startModel([planWith(["cart.ghost"]), planWith([])]);
  const box = new Sandbox().write({ "src/cart.js": "exports.count = (items) => items.length;\n" });
  install[name](box, model.url);
  const { json } = await box.ok("plan", "A shop with totals", "--json");

  expect(json.agent).toBe(name);
  expect(model.requests[0].text).toContain("A shop with totals");
  expect(model.requests.map(({ text }) => text.includes('depends on unknown "cart.ghost"'))).toEqual([false, true]);
  expect(box.json("ai/feature_list.json").features).toMatchObject([{ ...TOTAL, status: "failing", dependsOn: [] }]);
  expect(box.git("status", "--porcelain")).toBe("?? ai/\n?? src/");
});

test.each(["opencode", "copilot"])("%s plans when it is named", async (name) => {
  const box = new Sandbox().write({ "src/cart.js": "exports.count = (items) => items.length;\n" });
  install[name](box, (await startModel(planWith([]))).url);
  await box.ok("plan", "A shop with totals", "--agent", name);

  expect(box.json("ai/feature_list.json").features).toMatchObject([TOTAL]);
  expect(box.git("status", "--porcelain")).toBe("?? ai/\n?? src/");
});
