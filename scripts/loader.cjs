// Node parses all of a file before it runs any, and most commands need a small share of the program. So it lies in
// modules.txt, a module a line after its name, and each is compiled when one of its exports is first used.
const { readFileSync } = require("node:fs");
const { compileFunction } = require("node:vm");

/** Many modules import these, and few commands come to use them. */
const COSTLY_BUILT_IN = /^(node:)?(child_process|crypto|timers\/promises)$/;

const all = readFileSync(`${__dirname}/modules.txt`);
const sources = new Map();
for (let start = 0, end = all.indexOf(10); end > 0; start = end + 1, end = all.indexOf(10, start)) {
  const space = all.indexOf(32, start);
  sources.set(all.toString("latin1", start, space), { start: space, end });
}
const modules = new Map();

function exportsOf(name) {
  if (!sources.has(name)) return require(name);
  if (!modules.has(name)) {
    modules.set(name, { exports: {} });
    const { start, end } = sources.get(name);
    const run = compileFunction(all.toString("latin1", start, end), ["module", "require", "__filename", "__dirname"], {
      filename: name,
    });
    run(modules.get(name), requireLazily, __filename, __dirname);
  }
  return modules.get(name).exports;
}

function requireLazily(name) {
  if (!sources.has(name) && !COSTLY_BUILT_IN.test(name)) return require(name);
  const get = (_, key, importer) => {
    const value = exportsOf(name)[key];
    // The importer keeps a function, so that a loop does not come through here on every call.
    if (typeof value === "function") Object.defineProperty(importer, key, { value });
    return value;
  };
  return Object.create(new Proxy({}, { get }));
}

exportsOf("./main.js");
