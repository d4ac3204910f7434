// Preloaded with --require. Counts the programs that foreman starts (nearly all are git) and its changes to the file
// system, apart for the time before and after the file KILL_MARKER appears. KILL_POINT, such as "after git 17", kills
// the process just before that one. A process that lives writes its counts to KILL_COUNTS.
const childProcess = require("node:child_process");
const fs = require("node:fs");

const { KILL_POINT, KILL_MARKER, KILL_COUNTS } = process.env;
const WRITES = "mkdirSync writeFileSync appendFileSync renameSync rmSync rmdirSync unlinkSync cpSync".split(" ");
const counts = {};

function watch(module, name, kind) {
  const real = module[name];
  module[name] = (...args) => {
    const key = `${KILL_MARKER && fs.existsSync(KILL_MARKER) ? "after" : "before"} ${kind}`;
    counts[key] = (counts[key] ?? 0) + 1;
    if (`${key} ${counts[key]}` === KILL_POINT) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}

for (const name of WRITES) watch(fs, name, "write");
for (const name of ["spawn", "spawnSync"]) watch(childProcess, name, "git");
if (KILL_COUNTS) process.on("exit", () => fs.writeFileSync(KILL_COUNTS, JSON.stringify(counts)));
