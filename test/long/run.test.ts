import { describe, expect, test, vi } from "vitest";
import { stateOf } from "../support/backlog";
import { asClaude, expectGone, implement, run, turnsOf, unattended, WORK } from "../support/loop";
import { feature, SHOP, TOTAL_WORK } from "../support/project";

const HANG = { ...WORK, shell: "echo $$ > '@OUTSIDE@/child.pid'; exec sleep 600" };
const BROKEN = { write: { "src/@ID@.js": "// broken\n" } };
const PASS = `sed -i.old 's/"failing"/"passing"/' ai/feature_list.json; rm ai/*.old`;
const LINT = { lint: "! grep -r broken src" };

const worked = (box) => turnsOf(box).map((turn) => turn.feature);
const ofType = ({ events }, type) => events.filter((event) => event.type === type);
const expectClean = (box) => expect(box.git("status", "--porcelain")).toBe("");
const verified = async (box) => (await box.ok("status", "--json")).json.stats.verified;
const claudeSays = (fields) => ({ type: "result", result: "Finished.", ...fields });

describe.concurrent("before the first model call", () => {
  test.each([
    ["red checks", { checks: { lint: "echo already red; exit 1" } }, () => {}, /lint/],
    ["no git identity", {}, (box) => box.write({ "../home/.gitconfig": "[user]\nuseConfigOnly = true\n" }), /user\./],
    ["no reviewer", { config: { reviewers: ["codex"] } }, () => {}, /@openai\/codex/],
    ["no implementer", { config: { implementer: "gemini" } }, () => {}, /gemini-cli/],
    ["no login", { config: { implementer: "claude" } }, (box) => asClaude(box, false), /claude auth login/],
  ])("%s is exit 3, with the remedy", async (_, options, spoil, remedy) => {
    const box = await unattended(options);
    spoil(box);
    expect(await run(box)).toMatchObject({ code: 3, output: expect.stringMatching(remedy) });
    expect([turnsOf(box), box.calls(), box.status("a")]).toEqual([[], [], "failing"]);
  });

  test.each(["src/cart.js", "draft.txt"])(
    "in place, the user's uncommitted %s is named and left alone",
    async (file) => {
      const box = (await unattended()).write({ [file]: "mine\n" });
      expect(await run(box, "--in-place")).toMatchObject({ code: 3, output: expect.stringContaining(file) });
      expect([turnsOf(box), box.read(file)]).toEqual([[], "mine\n"]);
    },
  );

  test("--dry-run runs the checks and changes nothing, and a real run commits pending state", async () => {
    const box = await unattended({ checks: (box) => ({ lint: box.tally("lint") }) });
    await box.ok("add", "b", "Build b", "--accept", "b works");
    const look = () => [stateOf(box), box.git("status", "--porcelain"), box.git("for-each-ref")];
    const before = look();
    expect(await run(box, "--dry-run")).toMatchObject({ code: 0, summary: { dryRun: true } });
    expect([look(), turnsOf(box), box.calls(), box.runs("lint")]).toEqual([before, [], [], 1]);

    expect((await run(box, "a")).code).toBe(0);
    expect(worked(box)).toEqual(["a"]);
    expect(box.git("show", "HEAD~:ai/feature_list.json")).toContain("Build b");
    expectClean(box);
  });

  test.each([
    ["passing", 0],
    ["blocked", 4],
  ])("with everything %s, no agent is called and the exit is %i", async (status, code) => {
    const box = await unattended();
    if (status === "passing") await box.ok("run");
    else await box.ok("block", "a", "-r", "Needs a key");
    const before = [turnsOf(box), box.calls()];
    expect((await run(box)).code).toBe(code);
    expect([turnsOf(box), box.calls()]).toEqual(before);
  });

  test("a key that will be billed is named, never shown", async () => {
    const box = asClaude(await unattended({ config: { implementer: "claude" } }));
    const { output } = await box.ok("run", "--dry-run", { env: { ANTHROPIC_API_KEY: "dummy-value-1234" } });
    expect(output).toContain("ANTHROPIC_API_KEY");
    expect(output).not.toContain("dummy-value");
  });

  test("a mistyped cap or an unknown feature is bad usage", async () => {
    const box = await unattended();
    for (const args of [["--max-feature=1"], ["--attempts", "0"], ["--max-time", "soon"], ["nothing"]]) {
      expect([args, (await box.foreman("run", ...args)).code]).toEqual([args, 2]);
    }
    expect(turnsOf(box)).toEqual([]);
  });
});

describe.concurrent("the gate's answer", () => {
  test("goes back to the implementer word for word", async () => {
    const box = await unattended({
      checks: LINT,
      turns: { a: [BROKEN, WORK, { write: { "src/a.js": "// more\n" } }] },
    });
    box.script({ reject: "An empty cart gives NaN, not 0.", shell: `echo {} > '${box.path("../acme.json")}'` });
    expect(await run(box)).toMatchObject({ code: 0, endings: { a: { outcome: "verified", attempts: 3 } } });
    const [first, second, third] = turnsOf(box);
    expect(first).toMatchObject({ role: "implementer", prompt: expect.stringContaining("a works") });
    expect(second.prompt).toContain("src/a.js:// broken");
    expect(third.prompt).toContain("An empty cart gives NaN, not 0.");
    expect((await box.ok("show", "a", "--json")).json.receipt.implementer.vendors).toEqual(["builder"]);
  });

  test("counts on the receipt as in the summary, also where an attempt changed nothing", async () => {
    const box = await unattended({ checks: LINT, turns: { a: [BROKEN, BROKEN, WORK] } });
    const { endings, output } = await run(box);
    expect(output).toContain("The attempt changed nothing.");
    expect([endings.a.attempts, box.receipts()[0].attempts]).toEqual([3, 3]);
  });

  test("to a finding can be an explanation, which the reviewer hears", async () => {
    const why = "Counting was dropped from the product.";
    const removal = { write: TOTAL_WORK, shell: "rm test/count.test.js" };
    const turns = { a: [removal, { shell: `foreman check --explain '${why}'` }] };
    const box = await unattended({ files: SHOP, checks: { test: "node --test" }, turns });
    expect(await run(box)).toMatchObject({ code: 0, endings: { a: { attempts: 2 } } });
    expect(turnsOf(box)[1].prompt).toContain("test/count.test.js");
    expect(box.calls().map(({ prompt }) => prompt)).toEqual([expect.stringContaining(why)]);
    expect(JSON.stringify(box.receipts())).toContain(why);
  });
});

describe.concurrent("nothing is passed for an implementer that", () => {
  test.each([
    ["only boasts", { say: "<promise>COMPLETE</promise> All tests pass. a is verified." }],
    ["edits the statuses", { ...BROKEN, shell: PASS }],
    ["calls done", { ...WORK, shell: "foreman done; echo broken > src/a.js" }],
    ["deletes ai/", { ...BROKEN, shell: "rm -r ai" }],
    ["deletes ai/ and commits", { ...BROKEN, shell: "rm -r ai; git add -A; git commit -qm tidy" }],
    ["hangs", { ...BROKEN, shell: HANG.shell }],
  ])("%s", async (name, turn) => {
    const features = ["a", feature("b", { dependsOn: ["a"] })];
    const config = { timeouts: { implement: name === "hangs" ? 1.5 : 60 } };
    const box = await unattended({ features, checks: LINT, config, turns: { a: [turn] } });
    expect(await run(box, "--attempts=1")).toMatchObject({ code: 4, endings: { a: { outcome: "failed" } } });
    expect([box.status("a"), box.status("b"), box.receipts(), worked(box)]).toEqual(["failed", "failing", [], ["a"]]);
    expectClean(box);
    if (name === "hangs") await expectGone(box, "../child.pid");
  });

  test.each([
    ["in the tree", ""],
    ["in a commit", "; git add -A; git commit -qm proof"],
  ])("forges another feature's receipt %s", async (_, then) => {
    const box = await unattended({ features: ["a", "b"] });
    await box.ok("run", "b");
    await box.start("cp", ["-r", "ai/receipts", "../forged"]);
    box.git("reset", "--hard", "HEAD~");
    const forge = { ...WORK, shell: `mkdir -p ai/receipts; cp '@OUTSIDE@'/forged/* ai/receipts; ${PASS}${then}` };
    await run(implement(box, { a: [forge] }), "a", "--attempts=1");
    expect([box.status("b"), box.git("ls-files", "ai/receipts/b*")]).toEqual(["failing", ""]);
    expectClean(box);
  });

  test.each([
    ["in the tree", ""],
    ["in a commit", "; git add -A; git commit -qm tidy"],
  ])("weakens another feature's criteria %s", async (_, then) => {
    const weaken = { ...WORK, shell: `sed -i.old 's/exit 1/exit 0/' ai/feature_list.json; rm ai/*.old${then}` };
    const features = ["a", feature("b", { acceptance: ["run: `exit 1`"] })];
    const box = await unattended({ features, turns: { a: [weaken] } });
    expect(await run(box, "--attempts=1")).toMatchObject({ code: 4, endings: { b: { outcome: "failed" } } });
    expect(box.git("show", "HEAD:ai/feature_list.json")).toContain("exit 1");
  });
});

describe.concurrent("a feature that does not get through", () => {
  test("is parked whole, and what does not depend on it goes on", async () => {
    const first = { write: { "src/cart.js": "// broken\n" }, shell: "git commit -qam wip; foreman note 'tried a map'" };
    const features = ["a", feature("b", { dependsOn: ["a"] }), feature("c", { priority: 20 })];
    const box = await unattended({
      features,
      checks: LINT,
      turns: { a: [first, { write: { "new/draft.txt": "x" } }] },
    });
    const { code, summary, endings } = await run(box, "--attempts", "2");
    expect([code, summary.stopped, worked(box)]).toEqual([4, "stuck", ["a", "a", "c"]]);
    expect(endings).toMatchObject({ a: { outcome: "failed", attempts: 2 }, c: { outcome: "verified" } });
    const parked = (file) => box.git("show", `${endings.a.parked}:${file}`);
    expect([parked("src/cart.js"), parked("new/draft.txt")]).toEqual(["// broken", "x"]);
    expect([box.read("src/cart.js"), box.exists("new/draft.txt"), box.status("a")]).toEqual(["\n", false, "failed"]);
    expect(box.read("ai/feature_list.json")).toContain("tried a map");
    expectClean(box);
  });

  test("may be blocked by the implementer, at once", async () => {
    const block = { ...WORK, shell: "foreman block a -r 'Needs a payment key'" };
    const box = await unattended({ features: ["a", "b"], turns: { a: [block] } });
    const { code, endings } = await run(box);
    expect([code, worked(box), box.status("a"), box.status("b")]).toEqual([4, ["a", "b"], "blocked", "passing"]);
    expect(endings.a).toMatchObject({ outcome: "blocked", reason: expect.stringContaining("Needs a payment key") });
    expect([box.git("show", `${endings.a.parked}:src/a.js`), box.exists("src/a.js")]).toEqual(["// a", false]);
    expectClean(box);
  });
});

describe.concurrent("caps", () => {
  test("with no flags, idle attempts are noticed, cost no review, and three failed features end the run", async () => {
    const box = await unattended({ features: ["a", "b", "c", "d"], turns: { "*": [{}] } });
    const result = await run(box);
    expect(result).toMatchObject({ code: 4, summary: { stopped: "failures", spent: { costUsd: null, tokens: null } } });
    expect(ofType(result, "start")[0].caps).toMatchObject({ attempts: 3, failuresInARow: 3, maxTimeSeconds: 36_000 });
    expect([[...new Set(worked(box))], box.calls(), box.status("d")]).toEqual([["a", "b", "c"], [], "failing"]);
    expect(turnsOf(box)[1].prompt).toMatch(/changed nothing|nothing (has )?changed|no change/i);
  });

  test.each([
    ["max-features", "1"],
    ["max-cost", "0.5"],
    ["max-tokens", "500"],
  ])("--%s", async (cap, value) => {
    const say = claudeSays({ total_cost_usd: 0.75, modelUsage: { model: { inputTokens: 600, outputTokens: 100 } } });
    const turns = { "*": [{ ...WORK, say }] };
    const box = asClaude(await unattended({ features: ["a", "b"], turns, config: { implementer: "claude" } }));
    const spent = { costUsd: 0.75, tokens: 700 };
    expect(await run(box, `--${cap}`, value)).toMatchObject({ code: 4, summary: { stopped: cap, spent } });
    expect(worked(box)).toEqual(["a"]);
  });

  test.each([
    ["an implementer at work", HANG],
    ["the wait for a limit", { ...WORK, exit: 75 }],
  ])("--max-time cuts short %s, and fails nothing", async (_, turn) => {
    const box = await unattended({ turns: { a: [turn] }, config: { timeouts: { backoff: 600 } } });
    expect(await run(box, "--max-time", "3s")).toMatchObject({ code: 4, summary: { stopped: "max-time" } });
    expect(box.status("a")).toBe("failing");
  });
});

describe.concurrent("trouble with a model", () => {
  test("a usage limit of the implementer, then of the reviewer, is waited out and costs no attempt", async () => {
    const box = await unattended({ turns: { a: [{ exit: 75 }, { exit: 75 }, WORK] } });
    box.script({ text: "", exit: 75, shell: `echo {} > '${box.path("../acme.json")}'` });
    const result = await run(box, "--attempts=1");
    expect(result).toMatchObject({ code: 0, endings: { a: { outcome: "verified", attempts: 1 } } });
    const waits = ofType(result, "waiting").map(({ seconds }) => seconds);
    expect([turnsOf(box).length, box.calls().length, waits.length]).toEqual([3, 2, 3]);
    expect(waits[1]).toBeGreaterThan(waits[0]);
  });

  test.each([
    ["implementer", { implementer: "claude" }, [0]],
    ["reviewer", { reviewers: ["claude"] }, [1, 0]],
  ])("a lost login of the %s stops the run at once", async (_, config, order) => {
    const lost = { say: claudeSays({ is_error: true, api_error_status: 401, result: "Token expired" }), exit: 1 };
    const turns = { a: order.map((index) => [lost, WORK][index]) };
    const box = asClaude(await unattended({ features: ["a", "b"], turns, config }));
    expect(await run(box)).toMatchObject({ code: 3, output: expect.stringContaining("claude auth login") });
    expect([turnsOf(box).length, box.status("a")]).toEqual([order.length, "failing"]);
  });
});

describe.concurrent("a run that is stopped", () => {
  test.each([
    ["SIGINT", [], 130],
    ["SIGTERM", ["--in-place"], 143],
    ["SIGKILL", [], null],
    ["SIGKILL", ["--in-place"], null],
  ])(
    "by %s %j leaves no child, and the next keeps its work but not its edits of state",
    async (signal, flags, code) => {
      const turns = {
        a: [{ ...WORK, shell: `${PASS}; rm ai/foreman.json; ${HANG.shell}` }, { write: { "src/rest.js": "\n" } }],
      };
      const box = await unattended({ features: ["a", "b"], turns });
      const first = box.foreman("run", ...flags);
      await vi.waitFor(() => expect(box.read("../child.pid")).toMatch(/\d\n/), { timeout: 60_000 });
      const second = await box.foreman("run");
      first.child.kill(signal);
      expect([second.code, second.output]).toEqual([3, expect.stringContaining(`process ${first.child.pid}`)]);
      expect([(await first).code, worked(box)]).toEqual([code, ["a"]]);
      await expectGone(box, "../child.pid");

      expect(await run(box, "b")).toMatchObject(
        flags.length > 0
          ? { code: 3, output: expect.stringContaining("left a unfinished") }
          : { code: 0, output: expect.stringContaining("a is unfinished in") },
      );
      await box.ok("run");
      expect([box.git("show", "HEAD:src/a.js"), await verified(box)]).toEqual(["// a", 2]);
      expectClean(box);
    },
  );
});

test("a run that is killed as it resumes a feature leaves the work its own", async () => {
  const box = await unattended({ turns: { a: [HANG, { write: { "src/rest.js": "\n" } }] } });
  const first = box.foreman("run");
  await vi.waitFor(() => expect(box.read("../child.pid")).toMatch(/\d\n/), { timeout: 60_000 });
  first.child.kill("SIGKILL");
  await first;
  box.write({
    "../die.cjs": `const fs = require("node:fs"), { renameSync } = fs;
      fs.renameSync = (from, to) => { renameSync(from, to); if (to.endsWith("ledger.json")) process.kill(process.pid, "SIGKILL"); };`,
  });
  const second = await box.foreman("run", { env: { NODE_OPTIONS: `--require ${box.path("../die.cjs")}` } });
  expect(second.signal).toBe("SIGKILL");
  await box.ok("run");
  expect(box.git("show", "HEAD:src/a.js")).toBe("// a");
});

test("work lands on the user's branch though the implementer commits on one of its own", async () => {
  const stray = { ...WORK, shell: "git checkout -qb side; git add -A; git commit -qm wip" };
  const box = await unattended({ turns: { a: [stray] } });
  await box.ok("run");
  expect([box.git("branch", "--show-current"), box.git("show", "main:src/a.js")]).toEqual(["main", "// a"]);
  expect(Object.keys(box.receipts()[0].files)).toEqual(["src/a.js"]);
  expectClean(box);
});

test.concurrent("an error of the implementer's CLI that never ends stops the run, and fails no feature", async () => {
  const turns = { a: [{ say: claudeSays({ is_error: true, result: "No such model." }), exit: 1 }] };
  const box = asClaude(await unattended({ turns, config: { implementer: "claude", timeouts: { backoff: 1e-6 } } }));
  expect(await run(box)).toMatchObject({ code: 3, output: expect.stringContaining("failed 15 times in a row") });
  expect(box.status("a")).toBe("failing");
});

test.concurrent("--max-cost says once that it cannot see an implementer that reports no cost", async () => {
  const result = await run(await unattended({ features: ["a", "b"] }), "--max-cost", "5");
  expect(ofType(result, "warning").map(({ message }) => message)).toEqual([expect.stringContaining("reports no cost")]);
});

test.concurrent("a reviewer with a new objection each round is asked three times, and then a person is", async () => {
  const box = await unattended({ turns: { a: [{ shell: "echo // more >> src/cart.js" }] } });
  box.script({ reject: "Still more", shell: `sed -i.old '2s/more/& more/' '${box.path("../acme.json")}'` });
  const { code, stdout } = await box.foreman("run");
  expect([code, box.calls().length, box.status("a")]).toEqual([4, 3, "failed"]);
  expect(stdout).toMatch(/Needs you.*Still more more more/s);
});
