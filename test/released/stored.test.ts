// What users stored with foreman 0.10.8 opens whole, and its work can be carried to the end.
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { lacks } from "../support/platform";
import { openFixture, saveFixture } from "./fixture";
import { fileFeature, nodeTest, RECORDING, SHOP, startProject, TICK, totalWork, Workplace } from "./workplace";

/** `make` is how 0.10.8 wrote the fixture, and runs only under record.mjs. `finish` is the test. */
function stored(name, title, { make, finish }) {
  test.skipIf(lacks("POSIX paths, as in the recordings of 0.10.8"))(title, { timeout: 300_000 }, async () => {
    if (RECORDING) {
      const box = new Workplace();
      await make(box);
      saveFixture(name, box);
    }
    await finish(openFixture(name));
  });
}

const json = async (box, ...args) => (await box.ok(...args, "--json")).json;
const committed = (box, file) => box.git("show", `HEAD:${file}`);
const TOTAL = { id: "cart.total", description: "Add up the cart", acceptance: ["Prices are added"] };

async function expectVerified(box, count) {
  expect(await json(box, "verify")).toMatchObject({ outcome: "passed", verified: count, claimed: 0, faults: [] });
}

stored("list", "a list keeps its receipts, notes and log", {
  async make(box) {
    await startProject(box, [
      { ...fileFeature("a"), tier: "standard", acceptance: ["It is written"] },
      ...["b", "c", "d"].map((id) => fileFeature(id)),
    ]);
    for (const id of ["a", "b"]) {
      await box.ok("next", id);
      await box.ok("note", `Wrote "${id}"`);
      await box.write({ [`${id}.txt`]: "made\n" }).ok("done");
    }
    await box.ok("block", "c", "-r", "No key");
  },
  async finish(box) {
    const log = box.read("ai/progress.log");
    expect(await json(box, "show", "a")).toMatchObject({
      feature: { verified: true, notes: expect.stringContaining('Wrote "a"') },
      receipt: { reviews: [{ reviewer: "acme" }] },
    });
    expect((await json(box, "log")).entries).toHaveLength(log.match(/^\d{4}-/gm).length);
    expect(await json(box, "next")).toMatchObject({ feature: { id: "d" }, stats: { verified: 2, blocked: 1 } });
    await box.write({ "d.txt": "made\n" }).ok("done");
    expect(committed(box, "ai/progress.log")).toContain(log);
    await expectVerified(box, 3);
  },
});

stored("claim", "a claim keeps its terms, its refusal, its answers and its uncommitted work", {
  async make(box) {
    await startProject(box, [TOTAL], SHOP);
    await box.write({ "draft.txt": "Mine\n", "plan.txt": "Also mine\n" }).ok("next", "--as", "ann");
    box.write({ "src/early.js": "// Committed during the claim.\n" }).git("add", "src");
    box.git("commit", "-qm", "wip");
    await box.write(totalWork(1)).ok("note", "Half done", "--as", "ann");
    expect((await box.foreman("done", "--as", "ann", "--exclude", "draft.txt", "plan.txt")).code).toBe(1);
  },
  async finish(box) {
    expect((await box.foreman("next", "cart.total", "--as", "bob")).code).toBe(4);
    expect(await json(box, "next", "--as", "ann")).toMatchObject({
      resumed: true,
      feature: { id: "cart.total", notes: expect.stringContaining("Half done") },
      lastRefusal: { step: "checks" },
    });
    box.edit("src/cart.js", "price, 1)", "price, 0)").edit("ai/feature_list.json", "Prices are added", "Anything");
    expect((await box.foreman("check", "--as", "ann", "--json")).json).toMatchObject({
      outcome: "refused",
      step: "guard",
    });
    box.edit("ai/feature_list.json", "Anything", "Prices are added");
    const done = await json(box, "done", "--as", "ann");
    expect(done.files.sort()).toEqual(["src/cart.js", "src/early.js", "test/total.test.js"]);
    expect(box.json(done.receipt).attempts).toBe(3);
    expect(box.git("status", "--porcelain")).toBe("?? draft.txt\n?? plan.txt");
    await expectVerified(box, 1);
  },
});

/** Kills a run, and its implementers, once each of `workers` has done `work` and is still in its turn. */
async function killInMidTurn(box, workers, work) {
  await startProject(
    box,
    ["a", "b", "c"].map((id) => fileFeature(id)),
  );
  box.write({ "../home/turns/.keep": "" });
  box.turn(`${work}\necho $$ > "$HOME/turns/$FOREMAN_FEATURE"\nexec sleep 600`);
  const running = box.foreman("run", ...(workers > 1 ? ["--parallel", String(workers)] : []));
  const turns = () => ["a", "b"].slice(0, workers).map((id) => Number(box.read(`../home/turns/${id}`)));
  await vi.waitFor(() => expect(turns()).not.toContain(0), { timeout: 120_000, interval: 200 });
  running.child.kill("SIGKILL");
  for (const pid of turns()) process.kill(pid, "SIGKILL");
  await running;
}

const HALF = 'echo "half of $FOREMAN_FEATURE" > "half-$FOREMAN_FEATURE.txt"';

/** The next turn writes only `<id>.txt`, so each of the `halves` reaches the branch only if it was kept. */
async function finishRun(box, halves, ...flags) {
  const start = box.git("rev-list", "--max-parents=0", "HEAD");
  const { stdout } = await box.ok("run", "--json", ...flags);
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toMatchObject({ stopped: "complete", remaining: 0 });
  for (const id of halves) {
    expect(committed(box, `half-${id}.txt`)).toBe(`half of ${id}`);
    expect((await json(box, "show", id)).receipt.files).toHaveProperty([`half-${id}.txt`]);
  }
  box.git("merge-base", "--is-ancestor", start, "main");
  expect(box.git("status", "--porcelain", "--branch")).toBe("## main");
  expect(box.git("worktree", "list").split("\n")).toHaveLength(1);
  await expectVerified(box, 3);
}

stored("run", "a run that was killed in the user's tree goes on with its work", {
  make: (box) => killInMidTurn(box, 1, HALF),
  finish: (box) => finishRun(box, ["a"]),
});

stored("run-with-commit", "so does one whose implementer had committed", {
  make: (box) => killInMidTurn(box, 1, `${HALF}\ngit add half-a.txt\ngit commit -qm wip\necho more > more.txt`),
  async finish(box) {
    await finishRun(box, ["a"]);
    expect(committed(box, "more.txt")).toBe("more");
  },
});

stored("run-parallel", "so does one with two workers, each in a worktree", {
  make: (box) => killInMidTurn(box, 2, HALF),
  finish: (box) => finishRun(box, ["a", "b"], "--parallel", "2"),
});

stored("known-failures", "a known failure still excuses its test, and no other", {
  async make(box) {
    await startProject(box, [TOTAL], { ...SHOP, "test/old.test.js": nodeTest("rounds", "cart.round") });
    await box.ok("scan", "--baseline");
    box.commit();
    await box.ok("next");
  },
  async finish(box) {
    const { knownFailures } = box.json("ai/foreman.json");
    expect(knownFailures).toHaveLength(1);
    expect((await box.write(totalWork(1)).foreman("check")).code).toBe(1);
    expect((await json(box.write(totalWork()), "done")).checks).toMatchObject([
      { knownFailures: [expect.stringContaining("rounds")] },
    ]);
    expect(box.json("ai/foreman.json")).toMatchObject({ knownFailures });
    await expectVerified(box, 1);
  },
});

stored("tick", "a tick.md keeps its receipt and its claim, and knows which file was there before", {
  async make(box) {
    box.git("init", "-q");
    box.write({ "README.md": "# A bakery\n", "tick.md": TICK }).settings().commit("chore: start");
    await box.ok("next", "--as", "baker");
    await box.write({ "menu.txt": "Lemon cake\n" }).ok("done", "--as", "baker");
    // Foreman knows an untouched file by its time, and only whole seconds can be restored exactly.
    const second = Math.floor(Date.now() / 1000);
    fs.utimesSync(box.write({ "draft.txt": "Mine\n" }).path("draft.txt"), second, second);
    await box.ok("next", "--as", "baker");
    await box.write({ "prices.txt": "Lemon cake: 3\n" }).ok("note", "One price so far", "--as", "baker");
  },
  async finish(box) {
    expect(await json(box, "next", "--as", "baker")).toMatchObject({ resumed: true, feature: { id: "TASK-002" } });
    expect((await box.foreman("done", "--as", "baker", "--json")).json).toMatchObject({
      outcome: "refused",
      step: "snapshot",
    });
    expect((await json(box, "done", "--as", "baker", "--exclude", "draft.txt")).files).toEqual(["prices.txt"]);
    expect(committed(box, "tick.md")).toContain("One price so far");
    await expectVerified(box, 2);
  },
});

const TASKS = ["archived", "audited", "submitted", "failed", "working", "assigned", "new"];
const deliver = (box, task) =>
  box.write({
    [`10-projects/PRJ-001-guide/tasks/TASK-00${TASKS.indexOf(task) + 1}-${task}/output/notes.md`]: `Notes on ${task}\n`,
  });
const WRITER = ["--as", "robot-writer"];

stored("board", "a board keeps each task's state, audit and receipt", {
  async make(box) {
    await box.ok("init", "--layout", "ocws");
    await box.settings().review(true, "output/notes.md").ok("project", "new", "guide");
    for (const [name, role] of Object.entries({ planner: "planner", writer: "executor", auditor: "auditor" }))
      await box.ok("team", "add", `robot-${name}`, "--role", role);
    for (const task of TASKS) {
      const reaches = (state) => TASKS.indexOf(task) <= TASKS.indexOf(state);
      await box.ok("add", task, `Write ${task}`, "--type", "docs", "--accept", "It has notes");
      if (reaches("assigned")) await box.ok("assign", task, "robot-writer");
      if (reaches("working")) await deliver(box, task).ok("next", ...WRITER);
      if (task === "failed") await box.ok("fail", task, "-r", "No sources", ...WRITER);
      if (reaches("submitted")) await box.ok("submit", task, "-n", "Written", ...WRITER);
      if (reaches("audited")) await box.ok("check", task, "--as", "robot-auditor");
      if (reaches("archived")) await box.ok("done", task);
    }
  },
  async finish(box) {
    const states = (await json(box, "list")).features.map(({ id, state }) => `${id.split("-").at(-1)}: ${state}`);
    expect(states.sort()).toEqual([
      "archived: archived",
      "assigned: assigned",
      "audited: done",
      "failed: failed",
      "new: new",
      "submitted: done",
      "working: working",
    ]);
    // The stored audit must be enough, as the reviewer would now refuse.
    await box.review(false, "output/notes.md").ok("done", "audited");
    await box.review(true, "output/notes.md").ok("done", "submitted");
    expect(await json(box, "next", ...WRITER)).toMatchObject({ resumed: true, feature: { state: "working" } });
    await box.ok("submit", "working", "-n", "Written", ...WRITER);
    expect((await json(box, "assign", "failed", "robot-writer")).feature.attempt).toBe("a2");
    await box.turn("echo Notes > output/notes.md").ok("run");
    await expectVerified(box, TASKS.length);
  },
});

stored("workstreams", "workstreams keep their threads, checkpoints and archive", {
  async make(box) {
    await box.ok("project", "new", "bakery");
    for (const [at, name] of ["menu", "sign", "oven"].entries())
      await box.ok(
        "stream",
        "new",
        `bakery/${name}`,
        "--thread",
        `discord:${at + 1}`,
        "--objective",
        `Choose the ${name}`,
      );
    await box.ok("stream", "update", "menu", "--phase", "Tasting", "--did", "Baked tarts", "--decision", "No marzipan");
    await box.ok("stream", "update", "sign", "--phase", "Painting");
    await box.ok("stream", "pause", "sign", "-r", "Rain");
    await box.ok("stream", "archive", "oven");
  },
  async finish(box) {
    const { text } = await json(box, "context", "--thread", "discord:1", "--deep");
    for (const words of ["Choose the menu", "Tasting", "Baked tarts", "No marzipan"]) expect(text).toContain(words);
    expect((await json(box, "stream", "resume", "sign")).stream).toMatchObject({
      phase: "Painting",
      thread: "discord:2",
    });
    expect((await json(box, "stream", "resume", "oven")).stream).toMatchObject({
      archived: false,
      objective: "Choose the oven",
    });
    const { stream } = await json(box, "stream", "archive", "menu");
    expect(box.read(`${stream.path}/STATUS.md`)).toContain("Baked tarts");
    expect(box.read("projects/bakery/tick.md").match(/^- \[x\].*/gm)).toEqual([expect.stringContaining("menu")]);
  },
});

stored("team", "a team keeps its members, duties and memory", {
  async make(box) {
    await box.ok("init", "--layout", "team");
    await box.ok(
      "team",
      "add",
      "scout",
      "--role",
      "Finds the news",
      "--writes",
      "intel/NEWS.md",
      "--schedule",
      "0 8 * * *",
    );
    await box.ok("team", "add", "writer", "--role", "Drafts posts", "--reads", "intel/NEWS.md");
    await box.ok("remember", "No emoji in headlines", "--as", "writer", "--team");
    await box.ok("remember", "Check each date twice", "--as", "scout", "--lesson");
    await box.ok("remember", "Read three feeds", "--as", "scout");
  },
  async finish(box) {
    expect((await json(box, "team", "list")).members).toContainEqual(
      expect.objectContaining({
        name: "scout",
        role: "Finds the news",
        writes: ["intel/NEWS.md"],
        schedule: "0 8 * * *",
      }),
    );
    expect((await json(box, "remember", "No emoji in headlines", "--team")).stored).toBe(false);
    await box.ok("remember", "Name every source", "--team");
    const { text } = await json(box, "context", "--as", "scout", "--direct");
    for (const words of ["No emoji in headlines", "Name every source", "Check each date twice"])
      expect(text).toContain(words);
    expect((await json(box, "remember", "--search", "feeds", "--as", "scout")).total).toBe(1);
  },
});
