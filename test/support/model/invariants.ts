import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { STRAY_SUBJECT } from "./agent";
import { linesOf } from "./world";

export const PERSONS_BRANCHES = ["main", "side"];

/** The model: all that is the person's, as their last act left it. Nobody else may change any of it. */
export function remember(world) {
  world.model = observe(world);
  world.everCommitted = new Set([...(world.everCommitted ?? []), ...world.model.committed.map(textOf)]);
}

export function checkPersonsWork(world) {
  const [now, { model }] = [observe(world), world];
  expect(now.commits, "no commit of the person's has left its branch").toEqual(model.commits);
  expect(now.strays, "no stray commit stays on the person's branches").toEqual(model.strays);
  expect(now.committed, "only the person commits or removes the person's lines").toEqual(model.committed);
  const taken = now.elsewhere.filter((line) => !world.everCommitted.has(textOf(line)));
  expect(taken, "the person's uncommitted lines are on no other branch").toEqual([]);
  expect(now.files, "the person's files are as they left them").toEqual(model.files);
  expect(now.stashes, "the person's stashes are as they left them").toEqual(model.stashes);
  expect(now.head, "the person is on the branch that they chose").toBe(model.head);
  const unblocked = model.blocked.filter((id) => !now.blocked.includes(id));
  expect(unblocked, "what the person blocked stays blocked").toEqual([]);
}

export async function checkTrunk(world) {
  const tip = world.git("rev-parse", "main");
  if (tip === world.checkedTip) return;
  const clone = world.at(path.join(world.outside, `clone-${++world.serial}`));
  world.git("clone", "-q", "--template=", "--shared", "--branch", "main", ".", clone.dir);
  const { code, output } = await clone.foreman("verify");
  expect(code, `verify passes in a fresh clone of the trunk\n${output}`).toBe(0);
  const statuses = clone.statuses();
  for (const id of Object.keys(statuses)) if (statuses[id] === "passing") world.verified.add(id);
  const isWhole = (id) => clone.exists(`src/${id}.txt`) && (statuses[id] === "passing" || world.blocked.has(id));
  const broken = [...world.verified].filter((id) => !isWhole(id));
  expect(broken, "a feature once verified on the trunk stays whole").toEqual([]);
  world.checkedTip = tip;
}

function observe(world) {
  const branches = world.branches();
  const isPersons = (line) => PERSONS_BRANCHES.includes(line.split(":")[0]);
  const log = branches
    .filter(isPersons)
    .flatMap((branch) => linesOf(world.git("log", "--topo-order", `--format=${branch} %h %s`, branch, "--")));
  const lines = linesOf(world.git("grep", "^person ", ...branches, "--"));
  const statuses = world.statuses();
  return {
    head: world.read(".git/HEAD"),
    commits: log.filter((line) => /^\S+ \S+ (person:|teammate:|Merge) /.test(line)).sort(),
    strays: log.filter((line) => line.endsWith(STRAY_SUBJECT)),
    committed: lines.filter(isPersons),
    elsewhere: lines.filter((line) => !isPersons(line)),
    files: personsFiles(world),
    stashes: linesOf(world.git("stash", "list", "--format=%H %gs")).filter((line) => / person: stash/.test(line)),
    blocked: [...world.blocked].filter((id) => statuses[id] === "blocked"),
  };
}

function personsFiles(world) {
  const under = (folder) => fs.readdirSync(world.path(folder)).map((name) => `${folder}/${name}`);
  return Object.fromEntries([
    ...[".env", ...under("notes")].map((file) => [file, world.exists(file) ? world.read(file) : null]),
    // The first line is the feature's.
    ...under("docs").map((file) => [file, world.read(file).replace(/.*\n/, "")]),
  ]);
}

/** From `branch:file:text`. */
function textOf(line) {
  return line.split(":").at(-1);
}
