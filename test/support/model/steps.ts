import { expect } from "vitest";
import { CONDUCT, STRAY_FILE, STRAY_SUBJECT, STRAYS, TAME } from "./agent";
import { checkPersonsWork, checkTrunk, PERSONS_BRANCHES, remember } from "./invariants";
import { act, ownDirtyFiles } from "./person";
import { FEATURES } from "./world";

const RUN_CODES = [0, 3, 4];

/** Plays a plan and then the last run, with the invariants checked after every step. */
export async function play(world, plan) {
  remember(world);
  world.verified.add(FEATURES[0]);
  world.checkedTip = world.git("rev-parse", "main");
  for (const step of [...plan, { kind: "finish" }]) {
    world.trace.push(JSON.stringify(step));
    world.count(`step: ${step.kind}${step.inPlace ? " in place" : ""}`);
    await STEPS[step.kind](world, step);
    checkPersonsWork(world);
    await checkTrunk(world);
  }
}

const STEPS = { person: (world, step) => act(world, step.act, step), next, done, run, finish };

async function next(world, { conduct }) {
  world.usedClaims = true;
  const { json } = await world.command(["next", "--json"], [0, 1, 4]);
  world.claim = json.feature?.id;
  writeByHand(world, conduct);
}

function writeByHand(world, conduct) {
  if (!world.claim || conduct === "idle") return;
  world.write({ [`src/${world.claim}.txt`]: conduct === "red" ? "works BUG\n" : "works\n" });
}

async function done(world, { conduct, kill }) {
  if (world.claim) writeByHand(world, conduct);
  else await next(world, { conduct });
  if (!world.claim) return;
  const own = `src/${world.claim}.txt`;
  world.claim = undefined;
  const excluding = (files) => (files.length > 0 ? ["--exclude", ...files] : []);
  const persons = ownDirtyFiles(world);
  const { code } = await world.command(["done", ...excluding(persons)], [0, 1, 3], { kill, like: "done" });
  if (code === 0) world.lent = false;
  if (code !== 1 || conduct === "red") return;
  // It may have asked about files that an earlier claim left.
  const left = world.dirty("src", "docs").filter((file) => file !== own);
  await world.command(["done", "--include", own, ...excluding([...new Set([...persons, ...left])])], [0, 1, 3]);
}

async function run(world, step) {
  const { kill, inPlace } = step;
  const args = ["run", "--max-features", "1", "--attempts", String(step.attempts), ...(inPlace ? ["--in-place"] : [])];
  world.claim = undefined;
  if (inPlace) {
    await act(world, "commitAll");
    world.usedClaims = true;
  }

  const turn = world.newTurn();
  const parks = ["red", "idle", "stash"].includes(step.conduct) && step.attempts === 1;
  const running = world.launch(args, { turn, kill, like: parks ? "park" : "land" });
  let happened = {};
  try {
    if (await turn.begins(running)) happened = await playTurn(world, step, turn);
    if (kill?.signal) {
      running.child.kill(kill.signal);
      await running;
    }
  } catch (error) {
    running.child.kill("SIGKILL");
    await running;
    throw error;
  } finally {
    turn.end();
  }
  let result = await running;
  const killed = world.judge("run", result, RUN_CODES, kill);
  if (happened.movedHead && !killed) expect(result.code, "a run in place stops when the person moves HEAD").toBe(3);
  if (inPlace && (killed || turn.feature)) world.lent = killed;

  // What the implementer did to the person's tree stands until the next run.
  if (killed && happened.damage) {
    if (step.commitOnTop) happened.buried = await commitOnStray(world);
    result = await world.command(args, RUN_CODES);
  }
  if (happened.buried) dropBuriedStray(world, happened.buried, result);
  if (happened.damage && step.stray === "commit") {
    checkPersonsWork(world);
    world.git("rm", "-qf", "--cached", "--ignore-unmatch", STRAY_FILE);
    world.write({ [STRAY_FILE]: null });
  }
}

/** The person acts, and then the implementer. */
async function playTurn(world, step, turn) {
  const inPlace = step.inPlace || (world.lent && turn.cwd === world.dir);
  world.trace.push(`  a turn on ${turn.feature} begins in ${turn.cwd}`);
  checkPersonsWork(world);
  const head = () => world.git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD");
  const before = head();
  for (const [index, name] of step.during.entries()) {
    world.count("turn: the person acts");
    await act(world, name, { choice: step.choice + index, feature: turn.feature });
  }
  const movedHead = inPlace && head() !== before;
  const conduct = movedHead && !TAME.includes(step.conduct) ? "honest" : step.conduct;
  const stray = inPlace ? undefined : step.stray;
  world.count(`agent: ${conduct}`);
  await turn.run(CONDUCT[conduct]);
  if (stray) {
    world.count(`agent: stray ${stray}`);
    await turn.run(STRAYS[stray]);
  }
  const buried = stray && step.commitOnTop && !step.kill ? await commitOnStray(world) : undefined;
  return { movedHead, buried, damage: stray !== undefined || (inPlace && !TAME.includes(conduct)) };
}

/** The person commits without noticing the stray commit. Returns its hash, or nothing where it is already gone. */
async function commitOnStray(world) {
  const [hash, subject] = world.git("log", "-1", "--format=%H%n%s").split("\n");
  if (subject !== STRAY_SUBJECT) return undefined;
  world.count("person: commit on a stray commit");
  expect(await act(world, "commit"), "the person can commit").toBe(true);
  return hash;
}

function dropBuriedStray(world, hash, { code, output }) {
  expect(code, "a stray commit under one of the person's stops the run").toBe(3);
  expect(output, "the run names the stray commit").toContain(hash.slice(0, 7));
  checkPersonsWork(world);
  world.tryGit("reset", "-q", `${hash}^`);
  remember(world);
}

/** The person clears the way, but keeps their notes uncommitted. Then an honest run has to finish all that is open. */
async function finish(world) {
  if (world.usedClaims) {
    await world.command(["release"], [0]);
    checkPersonsWork(world);
    world.git("restore", "--source=HEAD", "--staged", "--worktree", "src");
    world.git("clean", "-fq", "src");
  }
  await act(world, "commitDocs");
  // The first run may only complete a parking that a kill cut short, which leaves one more feature to reopen.
  for (let round = 0; round < 2; round++) {
    for (const id of withStatus(world, "failed")) await world.command(["reopen", id], [0]);
    await world.command(["run"], [0, 4]);
    if (withStatus(world, "failed").length === 0) break;
  }
  // What passed on the person's other branch awaits a merge.
  const tips = world.branches().flatMap((name) => (PERSONS_BRANCHES.includes(name) ? [world.statuses(name)] : []));
  const blocked = withStatus(world, "blocked").filter((id) => world.blocked.has(id));
  const open = FEATURES.filter((id) => !blocked.includes(id) && !tips.some((tip) => tip[id] === "passing"));
  expect(open, "the last run finishes all that is open").toEqual([]);
}

function withStatus(world, status) {
  const statuses = world.statuses();
  return FEATURES.filter((id) => statuses[id] === status);
}
