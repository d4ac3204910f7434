import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { LiveView } from "../../cli/commands/render/live";
import { eventLines } from "../../cli/commands/render/run";
import { joinLines } from "../../cli/commands/render/style";
import { plain } from "../../cli/system/text";
import { run, unattended } from "../support/loop";
import { Sandbox } from "../support/sandbox";

const CALLER = { cwd: "." };
const SPENT = { tokens: null, costUsd: null, calls: 2, callsOfUnknownCost: 2 };
const CAPS = {
  attempts: 3,
  failuresInARow: 3,
  maxTimeSeconds: 60,
  maxFeatures: null,
  maxCostUsd: null,
  maxTokens: null,
};
const start = (workers) => ({
  type: "start",
  implementer: "x",
  implementers: ["x"],
  reviewers: [],
  workers,
  features: 4,
  target: "main",
  caps: CAPS,
});
const ending = (feature, fields = {}) => ({
  feature,
  outcome: "verified",
  attempts: 1,
  commit: "abcdef012",
  reason: null,
  parked: null,
  usage: { ...SPENT, callsOfUnknownTokens: 2, implementers: ["x"] },
  ...fields,
});
const summary = (fields) => ({
  type: "summary",
  stopped: "stuck",
  dryRun: false,
  error: null,
  endings: [],
  remaining: 1,
  waiting: [],
  spent: SPENT,
  durationMs: 1000,
  ...fields,
});
const text = (event) => joinLines(eventLines(event, CALLER));

describe("flags", () => {
  test.each([
    ["--max-time", "soon"],
    ["--max-time=0"],
    ["--max-cost=-1"],
    ["--parallel", "1.5"],
    ["--remote=--all"],
    ["--attempts"],
    ["--no-such-flag"],
  ])("%s is refused in one line of JSON", async (...args) => {
    const { code, events } = await run(new Sandbox(), ...args);
    const error = expect.stringContaining(args[0].split("=")[0]);
    expect([code, events]).toEqual([
      2,
      [{ type: "error", error, code: "invalid", remedy: expect.any(String), exitCode: 2 }],
    ]);
  });

  test("the caps reach the loop in either spelling, and the summary comes once and last", async () => {
    const box = await unattended();
    const { code, events } = await run(
      box,
      "--max-time=1.5h",
      "--attempts",
      "2",
      "--max-cost",
      "2.50",
      "--max-tokens=9",
    );
    const caps = { maxTimeSeconds: 5400, attempts: 2, maxCostUsd: 2.5, maxTokens: 9 };
    expect([code, events.find(({ type }) => type === "start").caps]).toMatchObject([0, caps]);
    expect(events.findIndex(({ type }) => type === "summary")).toBe(events.length - 1);
  });
});

describe("--notify", () => {
  const NOTIFY = 'cat > "$HOME/summary.json"; echo "$FOREMAN_SUMMARY" > "$HOME/line"';

  test("gets the summary, and its failure leaves the exit code alone", async () => {
    const box = await unattended({ features: ["a", "b"] });
    const { code, stdout, stderr } = await box.foreman("run", "--max-features=1", "--notify", `${NOTIFY}; exit 7`);
    expect([code, stderr]).toEqual([4, expect.stringContaining("exit 7")]);
    expect(stdout).toMatch(/Caps: 10h.*a: verified as.*feature cap.*cost unknown/s);
    expect(stdout).toBe(plain(stdout));
    expect(box.json("../home/summary.json")).toMatchObject({ stopped: "max-features", endings: [{ feature: "a" }] });
    expect(box.read("../home/line")).toMatch(/^.*1 verified.*\n$/);
  });

  test("is told of a run that could not start", async () => {
    const box = new Sandbox();
    const { code, events } = await run(box, "--notify", NOTIFY);
    expect(events.at(-1)).toMatchObject({ type: "error", exitCode: code });
    expect(code).not.toBe(0);
    expect(box.json("../home/summary.json")).toMatchObject({
      stopped: "fatal",
      error: { message: events.at(-1).error },
    });
  });
});

describe("the summary", () => {
  test("puts what needs a person first", () => {
    const endings = [ending("good"), ending("poor", { outcome: "failed", reason: "Red.", parked: "kept/poor" })];
    expect(text(summary({ endings }))).toMatch(
      /poor failed: Red\.\n.*kept\/poor.*Verified.*good: 1 attempt by x; tokens unknown, cost unknown.*reopen poor/s,
    );
  });

  test("never shows an unknown cost as a known one", () => {
    expect(text(summary({}))).toContain("tokens unknown, cost unknown");
    const spent = { tokens: 5, costUsd: 0.004, calls: 3, callsOfUnknownCost: 1 };
    expect(text(summary({ spent }))).toContain("$0.004, plus 1 of 3 calls at unknown cost");
  });
});

describe("the live view", () => {
  afterEach(() => vi.restoreAllMocks());

  function frames(columns, rows, events) {
    const written = [];
    const once = vi.spyOn(process, "once").mockReturnThis();
    const view = new LiveView({ columns, rows, on() {}, write: (frame) => written.push(frame) }, CALLER);
    for (const event of events) view.show(event);
    once.mock.lastCall[1]();
    return written;
  }

  test("keeps a finished feature above the rows, and erases the rows on exit", () => {
    const step = { type: "step", worker: 2, feature: "b", step: "gate", attempt: 2, message: "test" };
    const written = frames(80, 24, [start(2), step, { type: "ended", worker: 1, spent: SPENT, ...ending("a") }]);
    expect(plain(written.at(-2))).toMatch(
      /a verified as abcdef0 .*\n\n\[1] idle\n\[2] b .*gate, attempt 2: test\n█+░+ 1\/4/,
    );
    expect(written.at(-1)).toBe("\r\u001b[J");
  });

  test("fits any terminal, and obeys nothing in a model's words", () => {
    const pieces = fc.constantFrom(
      "\u001b[2J",
      "\u001b]0;x\u0007",
      "\u009b",
      "\r",
      "\n",
      "\t",
      "long ".repeat(30),
      "é",
    );
    const words = fc.array(pieces).map((parts) => parts.join(""));
    const size = (min, max) => fc.integer({ min, max });
    const property = fc.property(size(10, 200), size(5, 50), size(1, 60), words, (columns, rows, workers, said) => {
      const refused = { type: "refused", worker: 1, feature: said, attempt: 1, reasons: [said] };
      const frame = frames(columns, rows, [start(workers), refused]).at(-2);
      const drawn = plain(frame).split("\n").filter(Boolean);
      expect(frame).toBe(`\r\u001b[J\u001b[?7l\n${drawn.join("\n")}\u001b[?7h\u001b[${drawn.length}A\r`);
      expect(drawn.length).toBeLessThan(rows);
      expect(drawn.filter((row) => row.length >= columns)).toEqual([]);
      expect(text(refused)).toBe(plain(text(refused)));
      expect(text(refused).split("\n")).toHaveLength(2);
    });
    fc.assert(property, { seed: 6 });
  });
});
