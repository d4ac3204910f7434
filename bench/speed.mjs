// What the daily commands and the silent hook cost as a list grows, with Backlog.md beside them. See docs/performance.md.
//   node bench/speed.mjs [--sizes 200,2000,20000] [--rounds 11] [--no-peer] [--also-node FILE]
//
// The list has two criteria a feature, two in three with a dependency, 30% verified, all committed. Each `next` is a
// first claim, which costs more than resuming one. The hook is `plugin/hook.cjs` on an edit of a source file. Memory is
// the highest resident size of the three commands, in a run of its own. Backlog.md's `task list --ready --limit 1`
// claims nothing.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { describeMachine, interleave, table, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { values: options } = parseArgs({
  options: {
    sizes: { type: "string", default: "200,2000,20000" },
    rounds: { type: "string", default: "11" },
    "also-node": { type: "string" },
    "no-peer": { type: "boolean", default: false },
  },
});
const [sizes, rounds] = [options.sizes.split(",").map(Number), Number(options.rounds)];
if (![...sizes, rounds].every((value) => Number.isInteger(value) && value > 0)) {
  throw new Error("--sizes and --rounds take whole numbers above 0");
}

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const PEER = here("peer/node_modules/.bin/backlog");
/** Beyond this, the peer alone would take minutes. */
const PEER_UP_TO = 2000;
const VERBS = ["status", "context", "next"];
/** On Node 20, by the number of features: multiples of `node -e 0`, and megabytes of memory. */
const BUDGETS = {
  200: { status: 3.5, context: 3.5, next: 4.5, hook: 1.6, memory: 65 },
  2000: { status: 5, context: 5, next: 6.5, hook: 1.6, memory: 80 },
  20000: { status: 15, context: 15, next: 18, hook: 1.6, memory: 170 },
};
const LOG_LINE = '2026-01-01T00:00:00.000Z CHANGE feature=part0.item-0 action=note summary="Tried another way"\n';

if (!options["no-peer"] && !fs.existsSync(PEER))
  execFileSync("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], {
    cwd: here("peer"),
    stdio: ["ignore", 2, 2],
  });
const bench = new Workbench();
const nodes = [process.execPath, options["also-node"] ?? []].flat();
const versions = nodes.map((node) => execFileSync(node, ["--version"], { encoding: "utf8" }).trim());
const columns = [...sizes.map((size) => ({ size })), { size: sizes[0], hugeLog: true }].map(setUp);
const subjects = nodes.flatMap((node) =>
  columns.flatMap((column) =>
    Object.entries(commandsOf(column, node)).map(([name, sample]) => [`${node} ${column.title} ${name}`, sample]),
  ),
);
const figures = interleave(Object.fromEntries(subjects), rounds);

console.log(`Times \`node -e 0\`, with the budget in brackets; medians of ${rounds} rounds; ${describeMachine()}`);
for (const [at, node] of nodes.entries()) console.log(`\nNode ${versions[at]}\n\n${tableOf(node)}`);

function tableOf(node) {
  const cell = (column, name) => {
    if (name === "memory") return `${peakOf(column, node).toFixed(0)} MB`;
    const [own, bare] = [name, "node"].map((each) => figures[`${node} ${column.title} ${each}`]?.ms);
    return own === undefined ? "not run" : name === "node" ? `${own.toFixed(0)} ms` : `${(own / bare).toFixed(1)}x`;
  };
  const budget = ({ size }, name) => (BUDGETS[size]?.[name] ? ` (${BUDGETS[size][name]})` : "");
  const row = (label, name) => [label, ...columns.map((column) => cell(column, name) + budget(column, name))];
  return table([
    ["Features", ...columns.map(({ title }) => title)],
    row("`node -e 0`", "node"),
    ...VERBS.map((verb) => row(`\`${verb}\``, verb)),
    row("A hook with nothing to say", "hook"),
    row("Peak memory", "memory"),
    row("Backlog.md's next ready task", "peer"),
  ]);
}

function setUp({ size, hugeLog = false }) {
  const title = `${size.toLocaleString("en")}${hugeLog ? ", 100 MB log" : ""}`;
  const dir = path.join(bench.outside, `list-${size}-${hugeLog}`);
  const features = Array.from({ length: size }, (_, n) => featureOf(n, size));
  inFolder(dir).foreman("init", "A shop");
  bench.write({
    "src/cart.js": "\n",
    "test/cart.test.js": "\n",
    "ai/feature_list.json": { features, metadata: { projectGoal: "A shop", version: "1.0.0" } },
    ...Object.fromEntries(features.filter(({ status }) => status === "passing").map((each) => [receiptOf(each), "{}"])),
  });
  if (hugeLog) bench.write({ "ai/progress.log": LOG_LINE.repeat(Math.ceil(100e6 / LOG_LINE.length)) });
  commitAll();
  const { verified } = JSON.parse(bench.foreman("status", "--json")).stats;
  if (verified !== Math.ceil(size * 0.3)) throw new Error(`${verified} of ${size} count as verified`);
  const hasPeer = !options["no-peer"] && !hugeLog && size <= PEER_UP_TO;
  return { title, size, dir, peerDir: hasPeer && setUpPeer(`${dir}-peer`, features) };
}

function featureOf(n, size) {
  const idOf = (at) => `part${at % 40}.item-${at}`;
  return {
    id: idOf(n),
    description: `Build item ${n} of the shop`,
    module: `part${n % 40}`,
    priority: 1 + (n % 10),
    status: n < size * 0.3 ? "passing" : "failing",
    acceptance: [`Item ${n} answers when asked`, `Item ${n} refuses bad input`],
    dependsOn: n % 3 > 0 ? [idOf(n - 1)] : [],
    tags: [],
    notes: "",
    version: 1,
    origin: "manual",
    supersedes: [],
  };
}

/** These commands go by a receipt's name alone. */
function receiptOf({ id, acceptance }) {
  const digest = (value, length) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
  return `ai/receipts/${id.replace(".", "-")}.${digest(id, 8)}.${digest([acceptance, "standard"], 16)}.json`;
}

function setUpPeer(dir, features) {
  inFolder(dir).run("git", "init", "-q");
  bench.run(PEER, "init", "shop", "--defaults", "--integration-mode", "none");
  bench.run(PEER, "config", "set", "remoteOperations", "false");
  features.forEach(({ description, status, dependsOn, acceptance }, n) => {
    const head = [
      `id: TASK-${n + 1}`,
      `title: ${description}`,
      `status: ${status === "passing" ? "Done" : "To Do"}`,
      "created_date: '2026-01-01 00:00'",
      `dependencies: [${dependsOn.length > 0 ? `TASK-${n}` : ""}]`,
    ];
    const criteria = acceptance.map((text, at) => `- [ ] #${at + 1} ${text}`);
    const lines = [
      "---",
      ...head,
      "---",
      "",
      "## Acceptance Criteria",
      "<!-- AC:BEGIN -->",
      ...criteria,
      "<!-- AC:END -->",
    ];
    bench.write({ [`backlog/tasks/task-${n + 1} - Item.md`]: `${lines.join("\n")}\n` });
  });
  commitAll();
  return dir;
}

function commandsOf({ dir, peerDir }, node) {
  const timed = (folder, proof, action) => () => {
    inFolder(folder).node = node;
    let output;
    const ms = time(() => {
      output = action();
    });
    if (!proof.test(output)) throw new Error(`Unexpected output:\n${output}`);
    return { ms };
  };
  const next = timed(dir, /Started part/, () => bench.foreman("next"));
  const ready = ["task", "list", "--plain", "--ready", "--status", "To Do", "--limit", "1"];
  return {
    node: timed(dir, /^$/, () => bench.run(node, "-e", "0")),
    status: timed(dir, /verified/, () => bench.foreman("status")),
    context: timed(dir, /verified/, () => bench.foreman("context")),
    next: () => {
      forgetClaim(dir);
      return next();
    },
    hook: timed(dir, /^$/, () => silentHook(dir)),
    ...(peerDir && node === process.execPath && { peer: timed(peerDir, /TASK-\d/, () => bench.run(PEER, ...ready)) }),
  };
}

/** So that each `next` makes a first claim, which costs more than resuming one. */
function forgetClaim(dir) {
  for (const name of ["claims.json", "ledger.json", "features"])
    fs.rmSync(path.join(dir, ".git/foreman", name), { recursive: true, force: true });
}

function silentHook(cwd) {
  const input = JSON.stringify({ cwd, tool_name: "Edit", tool_input: { file_path: path.join(cwd, "src/cart.js") } });
  const args = [here("../plugin/hook.cjs"), "pre-tool-use"];
  const { stdout, stderr } = spawnSync(bench.node, args, { cwd, input, env: bench.env, encoding: "utf8" });
  return stdout + stderr;
}

/** The highest of the three verbs', in a run of its own. */
function peakOf({ dir }, node) {
  bench.env.PEAK_FILE = path.join(bench.outside, "peak");
  forgetClaim(dir);
  const peaks = VERBS.map((verb) => {
    inFolder(dir).run(node, "--require", here("support/peak.cjs"), bench.cli, verb);
    return Number(fs.readFileSync(bench.env.PEAK_FILE, "utf8")) / 1024;
  });
  return Math.max(...peaks);
}

function inFolder(dir) {
  fs.mkdirSync(dir, { recursive: true });
  return Object.assign(bench, { dir });
}

/** Git reads a file again on every status while it is as new as the index, so the index is written once more. */
function commitAll() {
  bench.run("git", "add", "-A");
  bench.run("git", "commit", "-qm", "chore: start");
  bench.run("sleep", "1.1");
  bench.run("git", "status", "--short");
}
