import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { feature, listOf, TestProject } from "../project";
import { CLI, Sandbox } from "../sandbox";
import { CONDUCT } from "./agent";
import { Turn } from "./turn";

/** The first is verified before a sequence begins. */
export const FEATURES = ["f0", "f1", "f2", "f3"];
export const LIST = "ai/feature_list.json";
const HUNG_MS = 120_000;

/**
 * Builds the project that each sequence clones. The person owns notes/ and .env. A feature is src/ID.txt and the first
 * line of docs/ID.txt, to which the person may also add lines.
 */
export async function buildTemplate() {
  const box = new TestProject().write({
    ".gitignore": ".env\n",
    "check.sh": "! grep -r BUG src\n",
    "src/base.txt": "works\n",
    "notes/a.txt": "person a\n",
    "notes/b.txt": "person b\n",
    ...Object.fromEntries(FEATURES.map((id) => [`docs/${id}.txt`, `${id} is planned\n1\n2\n3\n4\n5\n6\n7\n`])),
  });
  await box.ok("init", "A shared tree");
  const features = FEATURES.map((id) => feature(id, { acceptance: [`run: \`grep -q works src/${id}.txt\``] }));
  const agents = { builder: { command: ["sh", path.join(__dirname, "implementer.sh")] } };
  box.write({
    [LIST]: listOf(features),
    "ai/foreman.json": { version: 1, tier: "light", implementer: "builder", agents, timeouts: { backoff: 0.1 } },
  });
  box.checks({ test: "sh check.sh" }).commit("person: start");
  box.write({ "notes/c.txt": "person c\n" }).commit("person: more notes");
  await box.ok("next");
  await box.write({ "src/f0.txt": "works\n" }).ok("done");
  return { dir: box.dir, points: await countPoints(box.dir) };
}

/** How many git calls and writes a `done`, a run that lands and a run that parks make, so that kills spread over all. */
async function countPoints(dir) {
  const world = new World({ dir }, {});
  const env = { KILL_COUNTS: path.join(world.outside, "counts.json") };
  const countRun = async (conduct) => {
    const turn = world.newTurn();
    const running = world.launch(["run", "--max-features", "1", "--attempts", "1"], { turn, env });
    if (await turn.begins(running)) await turn.run(conduct);
    turn.end();
    const { output } = await running;
    expect(turn.feature, output).toBeDefined();
    return world.json(env.KILL_COUNTS);
  };
  await world.ok("next");
  await world.write({ "src/f1.txt": "works\n" }).command(["done"], [0], { env });
  return { done: world.json(env.KILL_COUNTS), land: await countRun(CONDUCT.honest), park: await countRun(CONDUCT.red) };
}

/** The person's clone of the template, and what a sequence remembers about it. */
export class World extends Sandbox {
  /** What happened, for the report of a failure. */
  trace = [];
  serial = 0;
  /** The features that the person has blocked, and those that were seen verified on the trunk. */
  blocked = new Set();
  verified = new Set();
  /** Whether a run in place was cut short, so that the tree may still be the loop's. */
  lent = false;

  constructor(template, tally) {
    super();
    this.template = template;
    this.tally = tally;
    this.git("clone", "-q", "--template=", template.dir, ".");
    this.write({ ".env": "person secret\n" });
  }

  count(event) {
    this.tally[event] = (this.tally[event] ?? 0) + 1;
  }

  newTurn() {
    return new Turn(path.join(this.outside, `turn-${++this.serial}`));
  }

  /** Starts foreman. `kill` is a point from the plan, and `like` names the counts that it is a share of. */
  launch(args, { turn, kill, like, env } = {}) {
    const point = kill?.at && 1 + Math.floor((this.template.points[like][kill.at] * kill.percent) / 100);
    const preload = point || env?.KILL_COUNTS ? ["--require", path.join(__dirname, "kill-at-point.cjs")] : [];
    const running = this.start(process.execPath, [...preload, CLI, ...args], {
      env: {
        ...(turn && { TURN: turn.folder, KILL_MARKER: turn.endFile, PERSONS_TREE: this.dir }),
        ...(point && { KILL_POINT: `${kill.at} ${point}` }),
        ...env,
      },
    });
    const timer = setTimeout(() => running.child.kill("SIGTERM"), HUNG_MS);
    const finished = running.then((result) => {
      clearTimeout(timer);
      const output = result.output.trim().slice(-1500).replace(/^/gm, "      ");
      this.trace.push(`  foreman ${args.join(" ")}: ${result.signal ?? `exit ${result.code}`}\n${output}`);
      return result;
    });
    return Object.assign(finished, { child: running.child });
  }

  /** Holds a finished command to its exit codes. Returns whether the planned kill hit it. */
  judge(verb, result, codes, kill) {
    expect(result.output, "foreman has no internal error").not.toMatch(/Unexpected error|^\s+at .+:\d+:\d+\)?$/m);
    const killed = kill?.signal === "SIGINT" ? result.code === 130 : Boolean(kill) && result.signal === "SIGKILL";
    const hit = killed || (kill?.signal !== undefined && result.signal === kill.signal);
    if (kill) this.count(`kill ${hit ? "hit" : "missed"}: ${verb}, ${kill.signal ?? kill.at}`);
    if (hit) return true;
    this.count(`exit: ${verb} ${result.code}`);
    expect(codes, `${verb} ends with a proper exit code`).toContain(result.signal ?? result.code);
    return false;
  }

  async command(args, codes, options = {}) {
    const result = await this.launch(args, options);
    this.judge(args[0], result, codes, options.kill);
    return result;
  }

  /** A git command of the person's, which git may refuse. */
  tryGit(...args) {
    const { status, stderr } = spawnSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8" });
    this.trace.push(`  git ${args.join(" ")}${status === 0 ? "" : `: refused: ${stderr.trim().split("\n")[0]}`}`);
    return status === 0;
  }

  /** The uncommitted files under these paths. */
  dirty(...paths) {
    const status = this.git("--no-optional-locks", "status", "--porcelain", "--no-renames", "-uall", "--", ...paths);
    return [...new Set(linesOf(status).map((line) => line.slice(3)))];
  }

  branches() {
    return linesOf(this.git("for-each-ref", "--format=%(refname:short)", "refs/heads"));
  }

  /** Each feature's status: on disk, or on a branch. */
  statuses(branch) {
    const { features } = JSON.parse(branch ? this.git("show", `${branch}:${LIST}`) : this.read(LIST));
    return Object.fromEntries(features.map(({ id, status }) => [id, status]));
  }

  remove() {
    fs.rmSync(this.outside, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function linesOf(text) {
  return text.split("\n").filter(Boolean);
}
