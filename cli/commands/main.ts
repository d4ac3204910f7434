import os from "node:os";
import { errorCode } from "../system/errors";
import { reportFailure } from "./failure";
import { createProgram } from "./program";

for (const stream of [process.stdout, process.stderr]) {
  // A reader that has seen enough, such as `head`, is no fault, and must not cut a write to the list short.
  stream.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") throw error;
  });
}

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
