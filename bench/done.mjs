// How much time `foreman done` adds to that of the suite and the reviewer. See docs/performance.md.
//   node bench/done.mjs [--rounds 9] [--files 5000] [--timeline]
//
// The repository has source files of 2 KB, 25 to a folder, and one node:test file. A sample resets it, drops all that
// foreman kept, claims the feature, writes the work, and times `done`. "Suite and reviewer" is the time during which
// any `node` that `done` started is running, logged by a wrapper that needs bash 5. The rest is foreman's own. Each
// column is a median of its own, so a row need not add up exactly.
import { readOptions } from "./support/options.mjs";
import { largeProject, nodeTest } from "./support/project.mjs";
import { covered, describeMachine, interleave, table, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { rounds, files, timeline } = readOptions({ rounds: 9, files: 5000, timeline: false });

const FEATURE = {
  "src/total.js": "exports.total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n",
  "test/total.test.js": nodeTest("adds prices", 'assert.equal(require("../src/total").total([{ price: 2 }]), 2);'),
};
const EDITED_TEST = nodeTest("counts items", 'assert.strictEqual(require("../src/count").count([{}]), 1);');
const WORK = {
  "Adds a test": FEATURE,
  "Also edits a test": { ...FEATURE, "test/count.test.js": EDITED_TEST },
};

const bench = new Workbench();
const restore = largeProject(bench, files);
// npm, the suite and the reviewer all start through it.
bench.watch("node", process.execPath);

const subjects = Object.entries(WORK).map(([name, work]) => [name, () => sample(work)]);
const startNode = () => ({ total: time(() => bench.run(process.execPath, "-e", "0")) });
const { node, ...medians } = interleave({ node: startNode, ...Object.fromEntries(subjects) }, rounds);

console.log(`${files} files, medians of ${rounds} rounds; ${describeMachine()}; \`node -e 0\` ${ms(node.total)}\n`);
const rows = Object.entries(medians).map(([name, { total, others, own }]) => [
  name,
  ...[total, others, own].map(ms),
  ...[total / others, own / node.total].map((ratio) => ratio.toFixed(1)),
]);
const head = ["Feature", "`done`", "Suite and reviewer", "Foreman's own", "`done` / theirs", "Own / `node -e 0`"];
console.log(table([head, ...rows]));

if (timeline) {
  bench.watch("git");
  for (const [name, work] of Object.entries(WORK)) printTimeline(name, finish(work));
}

function sample(work) {
  const { total, spans } = finish(work);
  const others = covered(spans);
  return { total, others, own: total - others };
}

function finish(work) {
  restore();
  bench.foreman("next");
  bench.write(work);
  const run = { began: Date.now() };
  run.spans = bench.spansOf(() => {
    run.total = time(() => bench.foreman("done"));
  });
  return run;
}

function printTimeline(name, { began, total, spans }) {
  const rows = spans
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, command }) => [ms(start - began), ms(end - start), brief(command)]);
  console.log(`\n${name}: ${ms(total)}\n\n${table([["At", "Took", "Child process"], ...rows])}`);
}

/** Without the options that go before git's verb. */
function brief(command) {
  return command
    .replace(/^git( -c \S+| --\S+)+/, "git")
    .replace(/\s+/g, " ")
    .slice(0, 70);
}

function ms(value) {
  return `${Math.round(value)} ms`;
}
