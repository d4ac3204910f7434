import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const REVIEWER = fileURLToPath(new URL("instant-reviewer.cjs", import.meta.url));

export const nodeTest = (name, body) =>
  `const assert = require("node:assert");\nconst { test } = require("node:test");\n\ntest("${name}", () => {\n  ${body}\n});\n`;

/**
 * Commits a project with `size` source files, one real test, an instant reviewer and `cart.total` to do. Returns a
 * function that puts it back as it was, with nothing that foreman has kept.
 */
export function largeProject(bench, size) {
  bench.write({
    ...Object.fromEntries(Array.from({ length: size }, (_, n) => sourceFile(n))),
    "package.json": { name: "shop", private: true, scripts: { test: "node --test" } },
    "src/count.js": "exports.count = (items) => items.length;\n",
    "test/count.test.js": nodeTest("counts items", 'assert.equal(require("../src/count").count([{}]), 1);'),
  });
  bench.foreman("init", "A shop");
  bench.foreman("add", "cart.total", "Add up the cart", "--accept", "The total is the sum of the prices");
  const agents = { instant: { command: ["node", REVIEWER], vendor: "instant" } };
  bench.write({ "ai/foreman.json": { version: 1, reviewers: ["instant"], agents } });
  bench.run("git", "add", "-A");
  bench.run("git", "commit", "-qm", "chore: start");
  bench.run("git", "gc", "-q");
  const start = bench.run("git", "rev-parse", "HEAD");

  return () => {
    bench.run("git", "reset", "-q", "--hard", start);
    bench.run("git", "clean", "-fdxq");
    fs.rmSync(path.join(bench.dir, ".git/foreman"), { recursive: true, force: true });
  };
}

/** About 2 KB, unlike any other, and 25 to a folder. */
function sourceFile(n) {
  const lines = Array.from({ length: 40 }, (_, line) => `exports.rule${line} = (value) => value * ${n} + ${line};\n`);
  return [`src/area${Math.floor(n / 500)}/part${Math.floor(n / 25)}/module${n}.js`, lines.join("")];
}
