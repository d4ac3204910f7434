// Preloaded with --require: from the FAIL_AT-th change to the file system on, each fails with the code FAIL_WITH.
// As on a real disk, the write that fills it is cut short, and removing or renaming needs no room.
const fs = require("node:fs");

const { FAIL_AT, FAIL_WITH: code, FAIL_COUNT } = process.env;
const real = { ...fs };
let changes = 0;

const CHANGES = ["mkdirSync", "mkdtempSync", "openSync", "writeFileSync", "writeSync", "copyFileSync"];
if (code !== "ENOSPC") CHANGES.push("renameSync", "linkSync");

function isChange(name, [target, flags]) {
  if (name === "openSync") return /[wa]/.test(flags ?? "");
  return name === "mkdirSync" ? !fs.existsSync(target) : target !== 1 && target !== 2;
}

for (const name of CHANGES) {
  fs[name] = (...args) => {
    if (!isChange(name, args) || ++changes < Number(FAIL_AT)) return real[name](...args);
    if (code === "ENOSPC" && changes === Number(FAIL_AT) && name.startsWith("write")) {
      const written = real[name](args[0], Buffer.from(args[1]).subarray(0, Buffer.byteLength(args[1]) >> 1));
      if (name === "writeSync") return written;
    }
    throw Object.assign(new Error(`${code}: cannot ${name}`), { code, syscall: name });
  };
}

if (FAIL_COUNT) process.on("exit", () => real.writeFileSync(FAIL_COUNT, String(changes)));
