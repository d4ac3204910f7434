import fs from "node:fs";
import path from "node:path";
import { remember } from "./invariants";
import { FEATURES, linesOf } from "./world";

/** Does one thing as the person, outside any implementer's environment. Returns false where it was not possible. */
export async function act(world, name, options = {}) {
  // Uncommitted edits in a tree that a run works in are outside the promise.
  const safe = world.lent && UNCOMMITTED.includes(name) ? "commit" : name;
  const happened = await ACTS[safe](world, { choice: 0, ...options });
  world.count(`person: ${safe}${happened ? "" : " (not possible)"}`);
  remember(world);
  return happened;
}

const UNCOMMITTED = ["edit", "stage", "draft", "obstruct", "pop", "block"];

const ACTS = {
  edit: (world, { choice }) => addLine(world, trackedNote(choice)),
  stage: (world, { choice }) => addLine(world, trackedNote(choice)) && world.tryGit("add", trackedNote(choice)),
  draft: (world) => addLine(world, `notes/draft-${++world.serial}.txt`),
  /** Edits a file that the feature in hand changes too. */
  obstruct: (world, { feature }) => addLine(world, `docs/${feature}.txt`),

  commit(world, { choice }) {
    const file = choice % 2 ? trackedNote(choice) : `notes/fix-${++world.serial}.txt`;
    addLine(world, file);
    return commitFiles(world, choice % 4 < 2 ? [file] : ownDirtyFiles(world));
  },
  commitAll: (world) => commitFiles(world, ownDirtyFiles(world)),
  commitDocs: (world) => commitFiles(world, world.dirty("docs")),

  pull: (world) => pull(world, "--no-rebase"),
  rebase: (world) => pull(world, "--rebase"),

  stash(world, { choice }) {
    if (ownDirtyFiles(world).length === 0) addLine(world, trackedNote(choice));
    return world.tryGit("stash", "push", "-qu", "-m", `person: stash ${++world.serial}`, "--", ...ownDirtyFiles(world));
  },

  /** Worktrees share the stash list, so the person looks for their own entry. They avoid a conflict. */
  pop(world) {
    const entry = linesOf(world.git("stash", "list")).find((line) => line.includes("person: stash"));
    if (!entry) return false;
    const [ref] = entry.split(":");
    const files = linesOf(world.git("stash", "show", "--include-untracked", "--name-only", ref));
    const moved = world.git("diff", "--name-only", "-G^person ", `${ref}^`, "HEAD", "--", ...files);
    const isOwn = files.every((file) => /^(notes|docs)\//.test(file));
    return isOwn && !moved && world.dirty(...files).length === 0 && world.tryGit("stash", "pop", "-q", ref);
  },

  switch(world) {
    if (!world.branches().includes("side")) return world.tryGit("switch", "-qc", "side");
    return world.tryGit("switch", "-q", world.git("branch", "--show-current") === "main" ? "side" : "main");
  },

  async block(world, { choice }) {
    const statuses = world.statuses();
    const open = FEATURES.filter((id) => statuses[id] === "failing" && !world.verified.has(id));
    if (open.length === 0) return false;
    const id = open[choice % open.length];
    const { code } = await world.command(["block", id, "-r", "Waits for a decision"], [0, 1]);
    if (code === 0) world.blocked.add(id);
    world.claim = undefined;
    return code === 0;
  },
};

/** The uncommitted files that hold lines of the person's. */
export function ownDirtyFiles(world) {
  const isOwn = (file) => file.startsWith("notes/") || world.git("diff", "-G^person ", "HEAD", "--", file) !== "";
  return world.dirty("notes", "docs").filter(isOwn);
}

function trackedNote(choice) {
  return `notes/${"abc"[choice % 3]}.txt`;
}

function addLine(world, file) {
  fs.appendFileSync(world.path(file), `person ${++world.serial}\n`);
  world.trace.push(`  adds "person ${world.serial}" to ${file}`);
  return true;
}

function commitFiles(world, files) {
  return (
    files.length > 0 &&
    world.tryGit("add", "--", ...files) &&
    world.tryGit("commit", "-qm", `person: work ${++world.serial}`, "--", ...files)
  );
}

function pull(world, how) {
  const teammate = world.at(path.join(world.outside, "teammate"));
  if (!teammate.exists(".")) {
    world.git("clone", "-q", "--template=", "--shared", world.template.dir, teammate.dir);
    world.git("remote", "set-url", "origin", teammate.dir);
  }
  const serial = ++world.serial;
  teammate.write({ [`notes/teammate-${serial}.txt`]: `person ${serial}\n` }).commit(`teammate: work ${serial}`);
  if (world.tryGit("pull", "-q", "--no-edit", how, "origin", "main")) return true;
  if (world.exists(".git/rebase-merge")) world.git("rebase", "--abort");
  return false;
}
