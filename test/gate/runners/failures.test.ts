import { expect, test } from "vitest";
import { failedTests } from "../../../cli/gate/runners/failures";
import { fixture } from "./fixture";

const BUN = fixture("bun-files");
const BUN_FAILURES = [
  "test/c.test.ts",
  "test/a.test.ts > cart > adds",
  "test/a.test.ts > slow [1]",
  "test/b.test.ts > cart > adds",
];

test.each([
  ["", ""],
  ["packages/cart test: ", "[packages/cart] › "],
  ["@shop/cart:test: ", "[@shop/cart] › "],
])("the prefix %j names the package of a failed test", (prefix, scope) => {
  const lines = ["not ok 2 - adds up", " FAIL  test/a.test.ts > rounds", "  1) [chromium] › a.spec.ts:3:1 › pays"];
  expect(failedTests(lines.map((line) => prefix + line).join("\n"), "/shop")).toEqual(
    ["adds up", "test/a.test.ts > rounds", "[chromium] › a.spec.ts:3:1 › pays"].map((name) => scope + name),
  );
});

test.each([
  [
    "jest",
    "FAIL ./a.test.js\n  ● cart › adds\nFAIL web src/b.test.js (5.1 s)\n  ● cart › adds",
    ["a.test.js > cart > adds", "[web] › src/b.test.js > cart > adds"],
  ],
  [
    "pytest",
    "FAILED t/test_a.py::test_p[a - b] - assert 0\nFAILED t/test_a.py::test_p[a - c] - assert [0]",
    ["t/test_a.py::test_p[a - b]", "t/test_a.py::test_p[a - c]"],
  ],
  [
    "unittest",
    "FAIL: test_s (test_a.T.test_s) [a]\nFAIL: test_s (test_a.T.test_s) [b]",
    ["test_s (test_a.T.test_s) [a]", "test_s (test_a.T.test_s) [b]"],
  ],
  ["go", `${fixture("go-v")}FAIL\tshop/e [build failed]\n`, ["[shop/b] › TestC", "[shop/e] › the package"]],
  ["cargo", fixture("cargo"), ["tests/it.rs > c"]],
  ["cargo's other kinds", fixture("cargo-doc"), ["[rs] › src/lib.rs > overflows", "src/lib.rs - total (line 1)"]],
  ["bun", BUN, BUN_FAILURES],
  ["bun in colour", BUN.replaceAll("(fail)", "\x1b[31m✗\x1b[0m"), BUN_FAILURES],
  ["bun on GitHub", BUN.replace(/^test.*:$/gm, "::group::$&"), BUN_FAILURES],
])("%s: a failure's name tells it from its namesakes", (_, output, names) => {
  expect(failedTests(output, "/shop")).toEqual(names);
});
