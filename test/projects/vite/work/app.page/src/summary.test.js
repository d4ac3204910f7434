import { expect, test } from "vitest";
import { summary } from "./summary.js";

test("says how much there is to buy", () => {
  expect([summary([]), summary(["tea"])]).toEqual(["Nothing to buy", "1 to buy"]);
});
