// Takes a copy of examples/shop from `foreman init` to a verified commit. Needs Node and git, and nothing else.
//   npm run demo              run it, and remove the copy
//   npm run demo -- --keep    keep the copy, to look around in
// FOREMAN_BIN names another foreman program to run in place of this repository's.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const examples = fileURLToPath(new URL(".", import.meta.url));
const chosen = process.env.FOREMAN_BIN;
const programs = {
  foreman: chosen
    ? [chosen.includes(path.sep) ? path.resolve(chosen) : chosen]
    : [process.execPath, path.join(examples, "../bin/foreman")],
  git: ["git", "--no-pager"],
};
const shop = fs.mkdtempSync(path.join(os.tmpdir(), "foreman-demo-"));

// The user's own git settings (signing, hooks, a missing identity) have no say in a throw-away repository.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT|FOREMAN)_/.test(name))),
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "foreman demo",
  GIT_AUTHOR_EMAIL: "demo@example.com",
  GIT_COMMITTER_NAME: "foreman demo",
  GIT_COMMITTER_EMAIL: "demo@example.com",
};

function say(text) {
  console.log(`\n# ${text}`);
}

function copy(folder) {
  fs.cpSync(path.join(examples, folder), shop, { recursive: true });
}

function run(words, expected = 0) {
  const shown = words.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
  console.log(`$ ${shown}`);
  const [program, ...args] = [...programs[words[0]], ...words.slice(1)];
  const { status, signal, error } = spawnSync(program, args, { cwd: shop, env, stdio: ["ignore", 1, 1] });
  if (error) throw new Error(`${program} could not start: ${error.message}`);
  if (status !== expected) throw new Error(`\`${shown}\` ended with ${status ?? signal}, not ${expected}`);
  if (status !== 0) console.log(`(exit ${status})`);
}

try {
  say("A small project, with one test and one commit.");
  copy("shop");
  run(["git", "init", "--quiet", "--initial-branch=main"]);
  run(["git", "add", "."]);
  run(["git", "commit", "--quiet", "-m", "chore: start the shop"]);

  say("Set foreman up. It finds the test command.");
  run(["foreman", "init", "A small shop"]);

  say("Add a feature. The light tier is judged by checks alone, so no AI is needed.");
  const criterion = ["--run", "node --test test/total.test.js"];
  run(["foreman", "add", "cart.total", "Add up the cart", ...criterion, "--tier", "light"]);

  say("Claim it.");
  run(["foreman", "next"]);

  say("The first attempt brings tests, but its code forgets the quantities.");
  copy("attempts/broken");
  run(["foreman", "done"], 1);

  say("The second attempt mends src/total.js.");
  copy("attempts/right");
  run(["foreman", "done"]);

  say("One commit holds the work and its receipt.");
  run(["git", "show", "--stat", "--format=%B"]);
  run(["foreman", "show", "cart.total"]);

  say("CI can check it again.");
  run(["foreman", "verify"]);
} catch (error) {
  console.error(`\nThe demo failed: ${error.message}`);
  process.exitCode = 1;
} finally {
  if (process.argv.includes("--keep")) console.log(`\nThe project is kept in ${shop}`);
  else fs.rmSync(shop, { recursive: true, force: true });
}
