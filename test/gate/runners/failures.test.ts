import { expect, test } from "vitest";
import { failedTests } from "../../../cli/gate/runners/failures";

test.each(["", "packages/cart test: ", "@shop/cart:test: "])(
  "failed tests are named behind the prefix %j",
  (prefix) => {
    const lines = ["not ok 2 - adds up", " FAIL  test/a.test.ts > rounds", "  1) [chromium] › a.spec.ts:3:1 › pays"];
    expect(failedTests(lines.map((line) => prefix + line).join("\n"), "/shop")).toEqual([
      "adds up",
      "test/a.test.ts > rounds",
      "[chromium] › a.spec.ts:3:1 › pays",
    ]);
  },
);
