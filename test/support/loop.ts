import path from "node:path";
import { expect, vi } from "vitest";
import { feature, shop } from "./project";

const PROGRAM = path.join(__dirname, "scripted-implementer.cjs");

/** A turn that the gate accepts where the project has no real suite. */
export const WORK = { write: { "src/@ID@.js": "// @ID@\n" } };

/**
 * A committed project that `foreman run` can start on. `features` holds ids or features, and `turns` is the script of
 * scripted-implementer.cjs. The other options are those of `shop`.
 */
export async function unattended({ features = ["a"], turns = {}, config = {}, ...options } = {}) {
  const box = await shop({
    files: { "src/cart.js": "\n" },
    checks: {},
    ...options,
    features: features.map((each) => (typeof each === "string" ? feature(each) : each)),
    commit: false,
    claim: false,
  });
  const own = box.json("ai/foreman.json");
  box.write({
    "ai/foreman.json": {
      ...own,
      implementer: "builder",
      ...config,
      agents: { ...own.agents, builder: { command: ["node", PROGRAM, box.outside] }, ...config.agents },
      timeouts: { backoff: 0.1, ...config.timeouts },
    },
  });
  implement(box, turns).commit("chore: start");
  return box;
}

/** Tells the scripted implementer what to do from now on. */
export function implement(box, turns) {
  return box.write({ [path.join(box.outside, "implementer.json")]: { "*": [WORK], ...turns } });
}

/** Puts the scripted implementer on PATH as `claude`, whose output can report a cost or a lost login. */
export function asClaude(box, loggedIn = true) {
  const login = `[ "$1" = auth ] && echo '${JSON.stringify({ loggedIn })}' && exit`;
  return box.write({
    [path.join(box.bin, "claude")]: `#!/bin/sh\n${login}\nexec node '${PROGRAM}' '${box.outside}'\n`,
  });
}

/** What the scripted implementer was given, in order. */
export function turnsOf(box) {
  const file = path.join(box.outside, "turns.jsonl");
  return box.exists(file) ? parsedLines(box.read(file)) : [];
}

/** A whole `foreman run --json`, with its `events`, its `summary`, and each feature's ending by id. */
export async function run(box, ...args) {
  return resultOf(await box.foreman("run", "--json", ...args));
}

/** A turn that does its work, and then waits for `whilePaused` to let it end. */
export function pausedTurn(turn = WORK) {
  const wait = "touch '@OUTSIDE@/paused'; until test -e '@OUTSIDE@/go'; do sleep 0.1; done";
  return { ...turn, shell: [turn.shell, wait].filter(Boolean).join("; ") };
}

/** Like `run`, with something done during a `pausedTurn`. `act` is given the run's process. */
export async function whilePaused(box, args, act) {
  const running = box.foreman("run", "--json", ...args);
  try {
    await vi.waitFor(() => expect(box.exists("../paused")).toBe(true), { timeout: 120_000, interval: 100 });
    await act(running.child);
  } finally {
    box.write({ "../go": "" });
  }
  return resultOf(await running);
}

export function warningsOf({ events }) {
  return events.flatMap(({ type, message }) => (type === "warning" ? message : [])).join("\n");
}

function resultOf({ code, output, stdout }) {
  const events = parsedLines(stdout);
  const summary = events.find(({ type }) => type === "summary");
  const endings = Object.fromEntries((summary?.endings ?? []).map((ending) => [ending.feature, ending]));
  return { code, output, events, summary, endings };
}

/** Waits until the process whose id is in the file has ended. */
export function expectGone(box, pidFile) {
  const state = async () => (await box.start("ps", ["-o", "stat=", "-p", box.read(pidFile).trim()])).stdout;
  return vi.waitFor(async () => expect(await state()).toMatch(/^(Z.*\n)?$/), { timeout: 10_000, interval: 100 });
}

function parsedLines(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
