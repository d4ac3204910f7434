// Node parses all of a file before it runs any, and most commands need a small share of the program. So it lies in
// modules.txt, an index and then a module a line, and each is compiled when one of its exports is first used.
const { readFileSync } = require("node:fs");
const { compileFunction } = require("node:vm");

/** Many modules import these, and few commands come to use them. */
const COSTLY_BUILT_IN = /^(node:)?(child_process|crypto|timers\/promises)$/;

const stored = readFileSync(`${__dirname}/modules.txt`);
/** The index counts bytes, and a checkout may have turned each line's end into CRLF. */
const all = stored.at(-2) === 13 ? Buffer.from(stored.toString("latin1").replaceAll("\r\n", "\n")) : stored;
const first = all.indexOf(10) + 1;
/** Where each module starts, counted from the first. */
const starts = JSON.parse(all.toString("latin1", 0, first));
const modules = new Map();
const standIns = new Map();

function exportsOf(name) {
  if (!(name in starts)) return require(name);
  if (!modules.has(name)) {
    const module = { exports: {} };
    const start = first + starts[name];
    const source = all.toString("latin1", start, all.indexOf(10, start));
    const run = compileFunction(source, ["module", "require", "__filename", "__dirname"], { filename: name });
    run(module, requireLazily, __filename, __dirname);
    modules.set(name, module.exports);
  }
  return modules.get(name);
}

function requireLazily(name) {
  if (!(name in starts) && !COSTLY_BUILT_IN.test(name)) return require(name);
  if (!standIns.has(name)) standIns.set(name, standInFor(name));
  return standIns.get(name);
}

function standInFor(name) {
  const get = (_, key, standIn) => {
    const value = exportsOf(name)[key];
    // It is kept, so that a loop does not come through here on every turn.
    Object.defineProperty(standIn, key, { value });
    return value;
  };
  return Object.create(new Proxy({}, { get }));
}

exportsOf("./main.js");
