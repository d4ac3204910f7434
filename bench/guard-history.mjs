// Guards each of a repository's latest commits against its parent, and counts the findings.
// It lists every block, and the notices of the kinds that --show names.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";

const USAGE = "Usage: node bench/guard-history.mjs REPOSITORY [COMMITS] [--up-to COMMIT] [--show KIND,KIND]";
const options = { "up-to": { type: "string", default: "HEAD" }, show: { type: "string", default: "" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [folder, limit = "200"] = positionals;
if (!folder || !/^[1-9]\d*$/.test(limit)) {
  console.error(USAGE);
  process.exit(2);
}

const { Change, emptyTree, guard } = loadGuard();
const git = (...args) => execFileSync("git", ["-C", folder, ...args], { encoding: "utf8" }).trim();
const gitDir = git("rev-parse", "--absolute-git-dir");
const repository = { top: path.resolve(folder), gitDir, commonDir: gitDir };
const commits = git("log", "--no-merges", `-${limit}`, "--format=%H %P %s", values["up-to"], "--").split("\n");
const kinds = {};
let blocked = 0;
for (const entry of commits) {
  const [commit, parent, ...subject] = entry.split(" ");
  const change = new Change(repository, parent || emptyTree(repository.top), commit, () => false);
  const findings = guard({ change, prefix: "", exemptions: [], reviewers: [] });
  for (const kind of new Set(findings.map(({ severity, kind }) => `${severity} ${kind}`))) {
    kinds[kind] = (kinds[kind] ?? 0) + 1;
  }
  if (findings.some(({ severity }) => severity === "block")) blocked++;
  const shown = findings.filter(({ severity, kind }) => severity === "block" || values.show.split(",").includes(kind));
  if (shown.length > 0) console.log(commit.slice(0, 10), ...subject);
  for (const { kind, path, line, message } of shown) console.log(`  [${kind}] ${path}:${line ?? ""} ${message}`);
}
console.log(`\n${blocked} of ${commits.length} commits blocked, up to ${commits[0].slice(0, 10)}. Commits by finding:`);
for (const kind of Object.keys(kinds).sort()) console.log(`  ${kind}: ${kinds[kind]}`);

/** Builds the guard from its source, so that one process can read every commit. */
function loadGuard() {
  const modules = ["gate/guard/guard", "gate/change/change", "system/git"];
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "guard-history-"));
  const outfile = path.join(scratch, "guard.cjs");
  try {
    const contents = modules.map((name) => `export * from "./${name}";`).join("\n");
    const stdin = { contents, resolveDir: fileURLToPath(new URL("../cli", import.meta.url)) };
    buildSync({ stdin, outfile, bundle: true, platform: "node", mainFields: ["module", "main"] });
    return createRequire(import.meta.url)(outfile);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
