// How much faster several workers finish independent features than one. See docs/performance.md.
//   node bench/parallel.mjs [--features 16] [--seconds 5] [--workers 4]
//
// The implementer is a script that sleeps, and then writes one source file and its test; the reviewer is a script that
// approves. A sample is one whole `foreman run` in a fresh copy, and every feature must end verified. Only the sleep is
// free of the processor, so a slower suite or fewer cores lowers the gain.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { readOptions } from "./support/options.mjs";
import { nodeTest } from "./support/project.mjs";
import { describeMachine, table, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { features, seconds, workers } = readOptions({ features: 16, seconds: 5, workers: 4 });

const REVIEWER = fileURLToPath(new URL("support/instant-reviewer.cjs", import.meta.url));
const IMPLEMENTER = `cat > /dev/null
sleep ${seconds}
echo "exports.name = '$FOREMAN_FEATURE';" > "src/$FOREMAN_FEATURE.js"
cat > "test/$FOREMAN_FEATURE.test.js" <<END
${nodeTest("names $FOREMAN_FEATURE", 'assert.equal(require("../src/$FOREMAN_FEATURE").name, "$FOREMAN_FEATURE");')}END
`;

const bench = new Workbench();
const project = bench.dir;
bench.write({
  "../implementer.sh": IMPLEMENTER,
  "package.json": { name: "shop", private: true, scripts: { test: "node test/index.js" } },
  "package-lock.json": { name: "shop", lockfileVersion: 3, requires: true, packages: { "": { name: "shop" } } },
  "src/total.js": "exports.total = (a, b) => a + b;\n",
  "test/total.test.js": nodeTest("adds", 'assert.equal(require("../src/total").total(1, 2), 3);'),
  // One process for all the files, so that the suite stays trivial as they grow in number.
  "test/index.js": 'for (const file of require("node:fs").readdirSync(__dirname)) require("./" + file);\n',
});
bench.foreman("init", "A shop");
for (let n = 1; n <= features; n++) bench.foreman("add", `part${n}`, `Build part ${n}`, "--accept", "It has a name");
const agents = {
  sleeper: { command: ["sh", path.join(bench.outside, "implementer.sh")] },
  instant: { command: ["node", REVIEWER] },
};
const { capabilities, ...rest } = JSON.parse(fs.readFileSync(path.join(project, "ai/capabilities.json"), "utf8"));
bench.write({
  "ai/foreman.json": { version: 1, implementer: "sleeper", reviewers: ["instant"], agents },
  "ai/capabilities.json": { ...rest, capabilities: { ...capabilities, testCommand: "node --test test/index.js" } },
});
bench.run("git", "add", "-A");
bench.run("git", "commit", "-qm", "chore: start");

const [alone, together] = [sample("alone", []), sample("together", ["--parallel", String(workers)])];
console.log(`${features} features, an implementer that takes ${seconds} s; ${describeMachine()}\n`);
console.log(
  table([["Workers", "`run`", "Of which the implementer", "Speed-up"], row(1, alone), row(workers, together)]),
);

function sample(name, flags) {
  bench.dir = path.join(bench.outside, name);
  fs.cpSync(project, bench.dir, { recursive: true });
  const took = time(() => bench.foreman("run", ...flags));
  const { verified } = JSON.parse(bench.foreman("status", "--json")).stats;
  if (verified !== features) throw new Error(`Only ${verified} of ${features} features were verified`);
  return took;
}

function row(count, took) {
  return [
    count,
    `${(took / 1000).toFixed(1)} s`,
    `${Math.ceil(features / count) * seconds} s`,
    (alone / took).toFixed(2),
  ];
}
