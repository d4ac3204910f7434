import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Builds the CLI from today's source, so that no test depends on the committed bundle. */
export default function setup({ provide }) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "foreman-test-")));
  const root = path.resolve(__dirname, "../..");
  execFileSync(process.execPath, ["scripts/bundle.mjs", path.join(scratch, "cli")], { cwd: root, stdio: "inherit" });
  provide("scratch", scratch);
  return () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
