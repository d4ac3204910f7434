import { expect, test } from "vitest";
import { add, items } from "./store.js";

// Like many first tests, it uses the app's own data file and does not clean up.
test("keeps what is added", () => {
  add("tea");
  expect(items()).toEqual(["tea"]);
});
