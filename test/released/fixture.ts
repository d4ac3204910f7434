// Saves a sandbox as one readable file, and brings it back. Git's history is kept as `git fast-export` text.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { readYaml, writeYaml } from "./player";
import { Workplace } from "./workplace";

/** The project, and the folder that holds the worktrees of `run`. */
const FOLDERS = ["shop", "home/.cache"];
/** Git makes these again from the history and the listed index. */
const REBUILT = /^shop\/\.git\/(objects\/|refs\/|hooks\/|description$|packed-refs$|(worktrees\/[^/]+\/)?index$)/;
/** Foreman's records and git's reflogs. Their times move to the present, since a claim lapses after a day. */
const TIMED = /^shop\/\.git\/(worktrees\/[^/]+\/)?(foreman|logs)\//;
/** Holds objects that no branch reaches, such as a judged tree, while they are exported. */
const LOOSE = "refs/loose";

export function saveFixture(name, box) {
  const hide = (text) =>
    Object.entries(localValues(box)).reduce((all, [mark, value]) => all.replaceAll(value, mark), text);
  const hideProcess = (text) => text.replace(/@MACHINE@-\d+/g, "@MACHINE@-@ENDED_PROCESS@");
  const fixture = { savedAt: Date.now(), files: {}, folders: [] };
  if (box.exists(".git")) Object.assign(fixture, exportGit(box));
  for (const file of FOLDERS.flatMap((folder) => entriesIn(box.outside, folder))) {
    const place = path.join(box.outside, file);
    const stats = fs.lstatSync(place);
    if (REBUILT.test(file)) continue;
    if (stats.isDirectory()) {
      if (fs.readdirSync(place).length === 0) fixture.folders.push(file);
    } else
      fixture.files[file] = { mode: (stats.mode & 0o777).toString(8), modified: stats.mtimeMs, text: box.read(place) };
  }
  writeYaml(`fixtures/${name}.yaml`, JSON.parse(hideProcess(hide(JSON.stringify(fixture)))));
}

export function openFixture(name) {
  const box = new Workplace();
  const values = { ...localValues(box), "@ENDED_PROCESS@": String(spawnSync("true").pid) };
  const saved = JSON.stringify(readYaml(`fixtures/${name}.yaml`));
  const { savedAt, files, folders, history, indexes } = JSON.parse(
    saved.replace(/@[A-Z_]+@/g, (mark) => values[mark] ?? mark),
  );
  // Outside git nothing lapses, and the times of a board's files must stay in step with the times written in them.
  const seconds = history === undefined ? 0 : Math.floor((Date.now() - savedAt) / 1000);

  if (history !== undefined) importHistory(box, history);
  for (const folder of folders) fs.mkdirSync(path.join(box.outside, folder), { recursive: true });
  for (const [file, { mode, modified, text }] of Object.entries(files)) {
    const shift = TIMED.test(file) ? (old) => shiftTimes(old, seconds) : (old) => old;
    const place = path.join(box.outside, shift(file));
    box.write({ [place]: shift(text) });
    fs.chmodSync(place, mode);
    fs.utimesSync(place, new Date(), modified / 1000 + seconds);
  }
  for (const [tree, entries] of Object.entries(indexes ?? {})) {
    gitWithInput(box.at(tree), ["update-index", "--index-info"], entries);
    box.at(tree).git("status");
  }
  return box;
}

/** What depends on the machine or on the sandbox's place, by placeholder. The digests are made as 0.10.8 made them. */
function localValues(box) {
  const digest = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
  const namespace = fs.existsSync("/proc/self/ns") ? fs.readlinkSync("/proc/self/ns/pid") : "";
  return {
    "@SANDBOX@": box.outside,
    "@FOREMAN@": box.cli,
    "@NODE@": process.execPath,
    "@MACHINE@": digest([os.hostname(), namespace]),
    "@PATH_DIGEST@": digest([box.path(".git"), box.dir, ""]).slice(0, 8),
  };
}

/** Moves ISO times, and counts of seconds or milliseconds since 1970. */
function shiftTimes(text, seconds) {
  return text
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => new Date(Date.parse(time) + seconds * 1000).toISOString())
    .replace(/\b(1\d{9})(\d{3})?\b/g, (_, whole, thousandths = "") => `${Number(whole) + seconds}${thousandths}`);
}

function exportGit(box) {
  const dangling = box.git("fsck", "--no-reflogs", "--dangling").matchAll(/^dangling (tree|commit) (\w+)/gm);
  for (const [, kind, id] of dangling)
    box.git("update-ref", `${LOOSE}/${id}`, kind === "tree" ? box.git("commit-tree", "-m", "A loose tree", id) : id);
  const trees = [...box.git("worktree", "list", "--porcelain").matchAll(/^worktree (.*)/gm)].map(([, tree]) => tree);
  return {
    history: `${box.git("fast-export", "--all")}\n`,
    indexes: Object.fromEntries(trees.map((tree) => [tree, `${box.at(tree).git("ls-files", "--stage")}\n`])),
  };
}

function importHistory(box, history) {
  box.git("init", "-q");
  gitWithInput(box, ["fast-import", "--quiet"], history);
  for (const ref of box.git("for-each-ref", "--format=%(refname)", LOOSE).match(/.+/g) ?? [])
    box.git("update-ref", "-d", ref);
}

function gitWithInput(box, args, input) {
  const { status, stderr } = spawnSync("git", args, { cwd: box.dir, env: box.env, input });
  if (status !== 0) throw new Error(`git ${args.join(" ")} failed:\n${stderr}`);
}

function entriesIn(root, folder) {
  if (!fs.existsSync(path.join(root, folder))) return [];
  return fs
    .readdirSync(path.join(root, folder), { recursive: true })
    .map((file) => `${folder}/${file}`)
    .sort();
}
