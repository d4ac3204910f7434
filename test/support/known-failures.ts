import { expect } from "vitest";
import { feature, shop } from "./project";

export const A = "test/a.test.js > cart > adds";

/** A test file. Each case is a title, and the flag in src/state.json that makes it pass. */
export function suite(head, ...cases) {
  const body = ([title, flag]) =>
    `  it("${title}", () => {\n    if (!require("../src/state.json").${flag}) throw new Error("no");\n  });\n`;
  return `${head}describe("cart", () => {\n${cases.map(body).join("")}});\n`;
}

export const twins = (head) => ({
  "test/a.test.js": suite(head, ["adds", "a"]),
  "test/b.test.js": suite(head, ["adds", "b"]),
});

/** A project in which the test of flag `a` fails from the start. */
export function redProject(command, files, config) {
  return shop({
    features: [feature("cart.total", { acceptance: ["run: `test -s a.txt`"], tags: ["tier:light"] })],
    files: { "src/state.json": { a: false, b: true }, ...files },
    checks: { test: command },
    config,
    claim: false,
  });
}

/** Work that fixes `a` and breaks `b` is refused, though the counts stay the same. Gives what honest work is excused. */
export async function excusedAfterSwap(box) {
  box.commit();
  await box.ok("next");
  box.write({ "a.txt": "a\n", "src/state.json": { a: true, b: false } });
  expect((await box.foreman("done", "--json")).json).toMatchObject({ outcome: "refused", step: "checks" });
  await box.write({ "src/state.json": { a: false, b: true } }).ok("done");
  await box.ok("verify");
  return box.receipts()[0].checks[0].knownFailures;
}
