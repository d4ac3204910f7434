import { setMaxListeners } from "node:events";
import os from "node:os";
import { reportFailure } from "./failure";
import { handleOutputErrors } from "./output";
import { createProgram } from "./program";

handleOutputErrors();
// Each worker of a run adds its own exit and abort listeners, so there can be many.
setMaxListeners(0);

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, async () => {
    await (await import("../system/process")).stopAllJobs();
    process.exit(128 + os.constants.signals[signal]);
  });
}

const args = process.argv.slice(2);
createProgram(args)
  .then((program) => program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" }))
  .catch((error) => reportFailure(error, args.includes("--json")));
