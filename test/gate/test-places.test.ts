import { expect, test } from "vitest";
import { feature, shop } from "../support/project";

test.each([
  [
    ["src/a.test.ts", "src/cart/b.test.ts", "test/c.test.js"],
    { pattern: "<beside the code>/<name>.test.ts", example: "src/cart/b.test.ts" },
  ],
  [["__tests__/lib/a.test.ts"], { pattern: "__tests__/<name>.test.ts" }],
  [["src/__tests__/a.spec.js"], { pattern: "<beside the code>/__tests__/<name>.spec.js" }],
  [["tests/unit/test_a.py"], { pattern: "tests/test_<name>.py" }],
  [["pkg/a_test.go"], { pattern: "<beside the code>/<name>_test.go" }],
  [["src/test/java/shop/CartTest.java"], { pattern: "src/test/java/<name>Test.java" }],
  [["Cargo.toml"], { pattern: "tests/<name>.rs" }],
])("`next` follows the convention of %j", async (names, tests) => {
  const box = await shop({
    files: Object.fromEntries(names.map((name) => [name, "\n"])),
    features: [feature("cart.total")],
    claim: false,
  });
  expect((await box.ok("next", "--json")).json.tests).toMatchObject(tests);
});
