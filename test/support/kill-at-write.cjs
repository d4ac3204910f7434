// Preloaded with --require: kills the process just before its KILL_AT-th change to the file system.
const fs = require("node:fs");

const CHANGES = "mkdirSync writeFileSync writeSync fsyncSync renameSync rmSync rmdirSync unlinkSync chmodSync".split(
  " ",
);
let left = Number(process.env.KILL_AT);

for (const name of [...CHANGES, "openSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const changes = name !== "openSync" || /[wa]/.test(args[1] ?? "");
    if (changes && --left === 0) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
