// Guards each of a repository's latest commits against its parent, and counts the findings.
// Usage: node bench/guard-history.mjs REPOSITORY [COMMITS]
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const [repository, limit = "200"] = process.argv.slice(2);
if (!repository || !/^[1-9]\d*$/.test(limit)) {
  console.error("Usage: node bench/guard-history.mjs REPOSITORY [COMMITS]");
  process.exit(2);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "guard-history-"));
try {
  execFileSync(process.execPath, [fileURLToPath(new URL("../scripts/bundle.mjs", import.meta.url)), scratch]);
  const log = ["-C", repository, "log", "--no-merges", `-${limit}`, "--format=%H %s"];
  const commits = execFileSync("git", log, { encoding: "utf8" }).trim().split("\n");
  const kinds = {};
  let blocked = 0;
  for (const line of commits) {
    const findings = guard(line.slice(0, line.indexOf(" ")));
    for (const kind of new Set(findings.map(({ severity, kind }) => `${severity} ${kind}`))) {
      kinds[kind] = (kinds[kind] ?? 0) + 1;
    }
    const blocks = findings.filter(({ severity }) => severity === "block");
    if (blocks.length === 0) continue;
    blocked++;
    console.log(line.replace(/^(\w{10})\w+/, "$1"));
    for (const { kind, path, message } of blocks) console.log(`  [${kind}] ${path}: ${message}`);
  }
  console.log(
    `\n${blocked} of ${commits.length} commits blocked, up to ${commits[0].slice(0, 10)}. Commits by finding:`,
  );
  for (const kind of Object.keys(kinds).sort()) console.log(`  ${kind}: ${kinds[kind]}`);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}

function guard(commit) {
  const args = [path.join(scratch, "foreman.cjs"), "guard", "--head", commit, "--json", "-C", repository];
  const env = { PATH: process.env.PATH, HOME: scratch };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0 && status !== 1) throw new Error(`foreman guard failed on ${commit}:\n${stdout}${stderr}`);
  return JSON.parse(stdout).findings;
}
