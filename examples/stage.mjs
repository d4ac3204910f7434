// What the demos share: a throw-away folder, a clock, and commands that are shown and held to an exit code.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const examples = fileURLToPath(new URL(".", import.meta.url));
const chosen = process.env.FOREMAN_BIN;
/** Windows cannot start a script by its `#!` line. */
const script = (file) => (process.platform === "win32" ? [process.execPath, file] : [file]);
const programs = {
  foreman: chosen
    ? /[\\/]/.test(chosen)
      ? script(path.resolve(chosen))
      : [chosen]
    : [process.execPath, path.join(examples, "../bin/foreman")],
  git: ["git", "--no-pager"],
};
const scene = fs.mkdtempSync(path.join(os.tmpdir(), "foreman-demo-"));

// The user's own git settings (signing, hooks, a missing identity) have no say in a throw-away repository.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT|FOREMAN)_/.test(name))),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "foreman demo",
  GIT_AUTHOR_EMAIL: "demo@example.com",
  GIT_COMMITTER_NAME: "foreman demo",
  GIT_COMMITTER_EMAIL: "demo@example.com",
};

export function say(text) {
  console.log(`\n# ${text}`);
}

/** From here on, commands run at this moment of the past, and the files that they write carry it. */
export function setClock(moment) {
  env.NODE_OPTIONS = `--require ${JSON.stringify(path.join(examples, "clock.cjs"))}`;
  env.FAKE_NOW = String(Date.parse(moment));
}

function backdateNewFiles() {
  if (!env.FAKE_NOW) return;
  const now = new Date(Number(env.FAKE_NOW));
  for (const name of fs.readdirSync(scene, { recursive: true })) {
    const file = path.join(scene, name);
    if (!name.includes(".git") && fs.lstatSync(file).mtime > now) fs.lutimesSync(file, now, now);
  }
}

export function copy(from, to = ".") {
  fs.cpSync(path.join(examples, from), path.join(scene, to), { recursive: true });
  backdateNewFiles();
}

export function run(words, expected = 0) {
  const shown = words.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
  console.log(`$ ${shown}`);
  const [program, ...args] = [...programs[words[0]], ...words.slice(1)];
  const { status, signal, error } = spawnSync(program, args, { cwd: scene, env, stdio: ["ignore", 1, 1] });
  if (error) throw new Error(`${program} could not start: ${error.message}`);
  if (status !== expected) throw new Error(`\`${shown}\` ended with ${status ?? signal}, not ${expected}`);
  if (status !== 0) console.log(`(exit ${status})`);
  backdateNewFiles();
}

export function play(steps) {
  try {
    steps();
  } catch (error) {
    console.error(`\nThe demo failed: ${error.message}`);
    process.exitCode = 1;
  } finally {
    if (process.argv.includes("--keep")) console.log(`\nThe project is kept in ${scene}`);
    else fs.rmSync(scene, { recursive: true, force: true });
  }
}
