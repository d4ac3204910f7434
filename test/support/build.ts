import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { LACKING } from "./platform";

/** Builds the CLI from today's source, so that no test depends on the committed bundle. */
export default function setup({ provide }) {
  if (LACKING.length > 0) console.warn(`Skipped on this system: what needs ${LACKING.join("; ")}.`);
  // The temporary folder is behind a link on macOS. On Windows it may have a short name, which only `native` expands.
  const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "foreman-test-")));
  const root = path.resolve(__dirname, "../..");
  execFileSync(process.execPath, ["scripts/bundle.mjs", path.join(scratch, "cli")], { cwd: root, stdio: "inherit" });
  provide("scratch", scratch);
  return () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
