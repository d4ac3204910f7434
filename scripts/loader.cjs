// Node parses all of a file before it runs any, and most commands need a small share of this one. So each module stands
// below on a comment line of its own, and is compiled when one of its exports is first used.
const { readFileSync } = require("node:fs");
const { compileFunction } = require("node:vm");

/** Many modules import these, and few commands come to use them. */
const COSTLY_BUILT_IN = /^(node:)?(child_process|crypto|timers\/promises)$/;

const sources = new Map();
for (const line of readFileSync(__filename, "latin1").split("\n//: ").slice(1)) {
  sources.set(line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" ")));
}
const modules = new Map();

function exportsOf(name) {
  if (!sources.has(name)) return require(name);
  if (!modules.has(name)) {
    modules.set(name, { exports: {} });
    const run = compileFunction(sources.get(name), ["module", "require", "__filename", "__dirname"], {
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
