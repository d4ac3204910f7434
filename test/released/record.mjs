// Writes recordings/ and fixtures/ again, by playing the tests of this folder with the released build.
//   node test/released/record.mjs [-t NAME]   the arguments go to vitest
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** The commit of 0.10.8. */
const RELEASE = "c9d72cd";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "foreman-released-")));
try {
  const archive = path.join(folder, "release.tar");
  execFileSync("git", ["archive", "--output", archive, RELEASE], { cwd: root });
  execFileSync("tar", ["-xf", archive], { cwd: folder });
  const env = { ...process.env, RECORD_WITH: path.join(folder, "skills/foreman/scripts/foreman.cjs") };
  const args = ["vitest", "run", "test/released", ...process.argv.slice(2)];
  process.exitCode = spawnSync("npx", args, { cwd: root, env, stdio: "inherit" }).status ?? 1;
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
