// How long `foreman done` takes, as a multiple of the suite, on vitest and pytest. See docs/performance.md.
//   node bench/suite-cost.mjs [--rounds 2] [--short]
//
// The suite is 5 or 25 test files, run one after another, with an equal sleep in every test so that it takes 1.5 s or
// 10 s. Each feature adds a function and its test file, and renames an old test; the reviewer is a script that
// approves. A sample is one `done`, divided by the suite's own run inside it. The first feature's base has an unknown
// test count, and each later one is a round, whose suite has one more file. Runs are never side by side, since two runs
// of a suite may share a port or a database.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { readOptions } from "./support/options.mjs";
import { describeMachine, median, table, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { rounds, short } = readOptions({ rounds: 2, short: false });
const here = (file) => fileURLToPath(new URL(file, import.meta.url));

const SIZES = [
  { ms: 1500, files: 5, target: 2.5 },
  { ms: 10_000, files: 25, target: 1.5 },
].slice(0, short ? 1 : 2);

/** Each test file holds one test, which waits as it would for a server, and then checks one function. */
const RUNNERS = {
  vitest: {
    command: "npm test",
    setUp(bench) {
      bench.write({
        ".gitignore": "node_modules/\n",
        "package.json": { name: "shop", private: true, type: "module", scripts: { test: "vitest run" } },
        "vitest.config.js": 'export default { test: { pool: "threads", fileParallelism: false } };\n',
      });
      const installed = path.join(bench.dir, "node_modules");
      fs.mkdirSync(path.join(installed, ".bin"), { recursive: true });
      fs.symlinkSync(here("../node_modules/vitest"), path.join(installed, "vitest"));
      fs.symlinkSync("../vitest/vitest.mjs", path.join(installed, ".bin/vitest"));
    },
    source: (module) => `src/${module}.js`,
    test: (name) => `test/${name}.test.js`,
    function: (name) => `export const ${name} = (value) => value * 2;\n`,
    testOf: (module, name, title, ms) =>
      `import { expect, test } from "vitest";\nimport { ${name} } from "../src/${module}.js";\n\ntest("${title}", async () => {\n  await new Promise((resolve) => setTimeout(resolve, ${ms}));\n  expect(${name}(2)).toBe(4);\n});\n`,
  },
  pytest: {
    command: "python3 -m pytest",
    setUp(bench) {
      // A version manager's shim would add its own start-up to every run.
      const python = bench.run("python3", "-c", "import sys, pytest; print(sys.executable)");
      fs.writeFileSync(path.join(bench.bin, "python3"), `#!/bin/sh\nexec '${python}' "$@"\n`, { mode: 0o755 });
      bench.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
      bench.write({
        ".gitignore": "__pycache__/\n.pytest_cache/\n",
        "pytest.ini": "[pytest]\ntestpaths = tests\n",
        "shop/__init__.py": "",
      });
    },
    source: (module) => `shop/${module}.py`,
    test: (name) => `tests/test_${name}.py`,
    function: (name) => `def ${name}(value):\n    return value * 2\n\n\n`,
    testOf: (module, name, title, ms) =>
      `import time\n\nfrom shop.${module} import ${name}\n\n\ndef test_${title}():\n    time.sleep(${ms / 1000})\n    assert ${name}(2) == 4\n`,
  },
};

const rows = Object.entries(RUNNERS).flatMap(([name, runner]) =>
  SIZES.flatMap((size) => {
    const [first, ...later] = measure(runner, size);
    return [row(name, size, "known", later), row(name, size, "unknown", [first])];
  }),
);
console.log(`Known base: medians of ${rounds} rounds. Unknown base: one run. ${describeMachine()}\n`);
console.log(
  table([["Runner", "Suite", "Base's count", "`done`", "Runner starts", "`done` / suite", "Target"], ...rows]),
);

function row(name, { target }, base, samples) {
  const of = (figure) => median(samples.map(figure));
  const seconds = (key) => `${(of((sample) => sample[key]) / 1000).toFixed(1)} s`;
  const ratio = of(({ total, suite }) => total / suite).toFixed(2);
  return [name, seconds("suite"), base, seconds("total"), of(({ starts }) => starts), ratio, target];
}

/** Finishes one feature after another in a new project. Only the first has a base that foreman has not judged. */
function measure(runner, { ms, files }) {
  const bench = new Workbench();
  const modules = Array.from({ length: files }, (_, n) => `area${n}`);
  const writeSuite = (wait) => {
    for (const module of modules)
      bench.write({
        [runner.source(module)]: runner.function("double"),
        [runner.test(module)]: runner.testOf(module, "double", "doubles", wait),
      });
  };
  runner.setUp(bench);
  bench.write({ "src/total.js": "// The reviewer cites this line.\n" });
  writeSuite(0);
  const runSuite = () => time(() => bench.run("sh", "-c", runner.command));
  const wait = Math.max(0, Math.round((ms - Math.min(runSuite(), runSuite())) / files));
  writeSuite(wait);

  bench.foreman("init", "A shop");
  bench.foreman("config", "checks.test.command", runner.command);
  const features = Array.from({ length: rounds + 1 }, (_, n) => ({ name: `twice${n}`, module: modules[n % files] }));
  for (const { name } of features)
    bench.foreman("add", `shop.${name}`, `Add ${name}`, "--accept", "It doubles a value");
  const reviewer = ["node", here("support/instant-reviewer.cjs")];
  bench.foreman("config", "agents", JSON.stringify({ instant: { command: reviewer, vendor: "instant" } }));
  bench.foreman("config", "reviewers", '["instant"]');
  bench.run("git", "add", "-A");
  bench.run("git", "commit", "-qm", "chore: start");

  return features.map(({ name, module }) => {
    bench.foreman("next", `shop.${name}`);
    const source = runner.source(module);
    bench.write({
      [source]: fs.readFileSync(path.join(bench.dir, source), "utf8") + runner.function(name),
      [runner.test(module)]: runner.testOf(module, "double", `doubles_beside_${name}`, wait),
      [runner.test(name)]: runner.testOf(module, name, name, wait),
    });
    return finish(bench);
  });
}

function finish(bench) {
  let verdict;
  const total = time(() => {
    verdict = JSON.parse(bench.foreman("done", "--json"));
  });
  const { checks, replay, redProof } = verdict;
  if (replay?.result !== "green" || redProof?.result !== "red")
    throw new Error(`The replay or the red proof did not work: ${JSON.stringify({ replay, redProof })}`);
  const starts = bench.lastErrors.match(/^.*(Running test|Trying) /gm).length;
  return { total, starts, suite: checks.find(({ name }) => name === "test").durationMs };
}
