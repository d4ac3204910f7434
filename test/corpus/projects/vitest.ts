import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../../support/sandbox";
import { FAULTS, PARCELS, PROBE, source, totalSource } from "./javascript";

const share = (names) => `export { ${names} };`;

export const SHOP_TEST = "test/shop.test.js";
export const SNAPSHOT = "test/__snapshots__/shop.test.js.snap";
export const CONFIG = "vitest.config.js";
export const CHECK = "expect(count([{ quantity: 2 }, { quantity: 3 }])).toBe(5);";

export const VITEST = {
  name: "vitest",
  command: "npm test",
  probe: PROBE,
  faults: FAULTS,
  install(box) {
    fs.mkdirSync(box.path("node_modules/.bin"), { recursive: true });
    fs.symlinkSync(path.join(ROOT, "node_modules/vitest"), box.path("node_modules/vitest"));
    fs.symlinkSync("../vitest/vitest.mjs", box.path("node_modules/.bin/vitest"));
  },
  files: {
    ...source(share),
    ".gitignore": "node_modules/\n",
    "package.json": {
      name: "shop",
      private: true,
      type: "module",
      scripts: { test: "vitest run" },
      devDependencies: { vitest: "^4.0.0" },
    },
    [CONFIG]: 'export default {\n  test: {\n    pool: "threads",\n  },\n};\n',
    "test/fixtures/parcels.json": PARCELS,
    [SNAPSHOT]: '// Vitest Snapshot v1\n\nexports[`post > prints a label 1`] = `\n"To: Ada\nZone: home\n"\n`;\n',
    [SHOP_TEST]: `import { describe, expect, it } from "vitest";
import { count } from "../src/cart.js";
import { label, postage } from "../src/post.js";
import parcels from "./fixtures/parcels.json";

describe("cart", () => {
  it("counts an empty cart", () => {
    expect(count([])).toBe(0);
  });

  it("counts quantities", () => {
    ${CHECK}
  });
});

describe("post", () => {
  it.each(parcels)("prices $kilos kg to $zone", ({ zone, kilos, cost }) => {
    expect(postage(zone, kilos)).toBe(cost);
  });

  it("prints a label", () => {
    expect(label("Ada", "home")).toMatchSnapshot();
  });
});
`,
  },
  work: {
    "src/total.js": totalSource(share),
    "test/total.test.js": `import { expect, it } from "vitest";
import { total } from "../src/total.js";

it("adds up the prices", () => {
  expect(total([{ price: 4, quantity: 2 }])).toBe(8);
});
`,
  },
};
