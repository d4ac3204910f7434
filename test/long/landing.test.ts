import { describe, expect, test, vi } from "vitest";
import { expectGone, run, turnsOf, unattended, WORK } from "../support/loop";
import { feature } from "../support/project";
import { landed, withRemote } from "../support/remote";

/** Shell that goes on only once a file outside the project exists. */
const once = (box, name) => `until test -e '${box.path(`../${name}`)}'; do sleep 0.1; done`;
const onMain = (box, file) => `until git -C '${box.dir}' cat-file -e main:${file} 2>/dev/null; do sleep 0.1; done`;
const script = (box, turns) => box.write({ "../implementer.json": { "*": [WORK], ...turns } });

describe("run --parallel", () => {
  test("bootstraps a worktree for each worker, lands in order of dependency, and leaves nothing behind", async () => {
    const box = await unattended({
      features: ["a", "b", feature("c", { dependsOn: ["a", "b"] })],
      files: { ".gitignore": "deps/\n" },
      checks: {},
    });
    box.write({ "ai/init.sh": `#!/bin/sh\n${box.tally("bootstrap")}; mkdir -p deps; touch stray.lock\n` }).commit();
    script(box, {
      a: [{ ...WORK, shell: `test -d deps && touch '${box.path("../a")}' && ${once(box, "b")}` }],
      b: [{ ...WORK, shell: `touch '${box.path("../b")}' && ${once(box, "a")}` }],
      c: [{ ...WORK, shell: "test -f src/a.js && test -f src/b.js" }],
    });
    const result = await run(box, "--parallel", "2");
    expect([result.code, landed(box).at(-1), landed(box).length, box.runs("bootstrap")], result.output).toEqual([
      0,
      "c",
      3,
      2,
    ]);
    expect([
      box.git("status", "--porcelain"),
      box.git("branch", "--format=%(refname:short)"),
      box.git("worktree", "list").split("\n").length,
    ]).toEqual(["", "main", 1]);
    expect([box.calls().length, box.exists("stray.lock"), box.git("rev-list", "--merges", "main")]).toEqual([
      3,
      false,
      "",
    ]);
    await box.ok("verify");
  });

  test("sends a conflict back to the implementer, and through the whole gate", async () => {
    const box = await unattended({ features: ["a", "b"] });
    const shared = (text) => ({ write: { "src/cart.js": text } });
    script(box, {
      a: [{ ...shared("// a\n"), shell: once(box, "b") }],
      b: [
        { ...shared("// b\n"), shell: `touch '${box.path("../b")}'; foreman note kept; ${onMain(box, "ai/receipts")}` },
        {},
        shared("// a\n// b\n"),
      ],
    });
    const result = await run(box, "--parallel", "2");
    expect([result.code, landed(box), box.read("src/cart.js")], result.output).toEqual([0, ["a", "b"], "// a\n// b\n"]);
    const prompts = turnsOf(box)
      .filter((turn) => turn.feature === "b")
      .map(({ prompt }) => prompt);
    expect(prompts.slice(1)).toEqual([
      expect.stringMatching(/kept[\s\S]*conflicts with work that has landed since, in src\/cart.js/),
      expect.stringContaining("Conflict markers are left"),
    ]);
    expect([
      box.calls().filter((call) => call.feature === "b").length,
      box.read("ai/progress.log").match(/STEP feature=b/g).length,
    ]).toEqual([2, 1]);
  });

  test("runs the checks on the merged tree, and lands a failure as state only", async () => {
    const box = await unattended({
      features: ["a", "b"],
      checks: { lint: "! { test -f src/a.js && test -f src/b.js; }" },
    });
    script(box, {
      a: [{ ...WORK, shell: once(box, "b") }],
      b: [{ ...WORK, shell: `touch '${box.path("../b")}'; ${onMain(box, "src/a.js")}` }],
    });
    const { code, endings, events } = await run(box, "--parallel", "2");
    expect([code, landed(box), box.status("b"), box.exists("src/b.js")]).toEqual([4, ["a"], "failed", false]);
    expect(events.find(({ type }) => type === "refused").reasons[0]).toMatch(
      /Together with work that has landed since, lint/,
    );
    expect(box.git("show", `${endings.b.parked}:src/b.js`)).toBe("// b");
  });

  test("keeps to --max-features, and --branch leaves the user's branch alone", async () => {
    const box = await unattended({ features: ["a", "b", "c"] });
    const { code, summary } = await run(box, "--parallel", "3", "--max-features", "2", "--branch", "night");
    expect([code, summary.stopped, landed(box, "night").length, landed(box)]).toEqual([4, "max-features", 2, []]);
    expect([(await run(box, "--branch", "night")).code, landed(box, "night").toSorted()]).toEqual([0, ["a", "b", "c"]]);
  });

  test("killed outright, leaves none of the implementers that were at work", async () => {
    const box = await unattended({ features: ["a", "b", "c", "d"] });
    const hang = (id, setUp = "") => [{ shell: `${setUp} echo $$ > '${box.path(`../${id}.pid`)}'; exec sleep 600` }];
    // Between the first and the last to hang, a whole feature's jobs come and go.
    script(box, { a: hang("a"), c: hang("c", "trap '' TERM;"), d: hang("d") });
    const running = box.foreman("run", "--parallel", "3");
    const pidFiles = ["../a.pid", "../c.pid", "../d.pid"];
    for (const file of pidFiles) await vi.waitFor(() => expect(box.read(file)).toMatch(/\d\n/), { timeout: 60_000 });
    running.child.kill("SIGKILL");
    expect([(await running).signal, landed(box)]).toEqual(["SIGKILL", ["b"]]);
    for (const file of pidFiles) await expectGone(box, file);
  });

  test("lets a dozen workers wait for one, with no warning from Node", async () => {
    const box = await unattended({ features: ["a", feature("b", { dependsOn: ["a"] })] });
    box.write({ "ai/init.sh": `${box.tally("bootstrap")}\n` }).commit();
    script(box, { a: [{ ...WORK, shell: `${once(box, "go")}; sleep 1` }] });
    const running = box.foreman("run", "--parallel", "13");
    await vi.waitFor(() => expect(box.runs("bootstrap")).toBe(13), { timeout: 60_000 });
    box.write({ "../go": "" });
    const { code, output } = await running;
    expect([code, landed(box)], output).toEqual([0, ["a", "b"]]);
    expect(output).not.toContain("(node:");
  });

  test("stops with the remedy when bootstrap fails", async () => {
    const box = await unattended();
    box.write({ "ai/init.sh": "#!/bin/sh\necho no network; exit 1\n" }).commit();
    expect(await run(box, "--parallel", "2")).toMatchObject({
      code: 3,
      summary: { error: { message: expect.stringContaining("no network") } },
    });
    expect(turnsOf(box)).toEqual([]);
  });
});

describe("run --remote", () => {
  test("pushes pending state and each feature, and leaves no claim", async () => {
    const box = await unattended();
    const { remote } = withRemote(box);
    await box.ok("add", "b", "B", "--accept", "It is b");
    const result = await run(box, "--remote", "origin");
    expect(
      [result.code, landed(remote), landed(box), remote.git("for-each-ref", "refs/foreman")],
      result.output,
    ).toEqual([0, ["a", "b"], ["a", "b"], ""]);
  });

  test("is exit 3 on a protected branch, loses nothing, and lands it later without building it again", async () => {
    const box = await unattended();
    const { remote } = withRemote(box);
    remote.write({ "hooks/update": '#!/bin/sh\ntest "$1" != refs/heads/main || { echo protected branch; exit 1; }\n' });
    expect(await run(box, "--remote", "origin")).toMatchObject({
      code: 3,
      summary: {
        error: { message: expect.stringContaining("protected branch"), remedy: expect.stringContaining("--branch") },
      },
    });
    const result = await run(box, "--remote", "origin", "--branch", "night");
    expect([result.code, landed(remote, "night"), landed(remote), turnsOf(box).length], result.output).toEqual([
      0,
      ["a"],
      [],
      1,
    ]);
  });

  test("is exit 3 where the remote is out of reach at the start", async () => {
    const box = await unattended();
    box.git("remote", "add", "origin", box.path("../nowhere.git"));
    expect([(await run(box, "--remote", "origin")).code, (await run(box, "--remote", "other")).code]).toEqual([3, 2]);
    box.git("clone", "-q", "--bare", ".", "../remote.git");
    box.git("remote", "set-url", "origin", "../remote.git");
    const { code, output } = await run(box, "--remote", "origin");
    expect([code, output]).toEqual([3, expect.stringContaining("is a relative path")]);
  });
});

describe("next, for agents that a person drives", () => {
  test("--worktree gives each a tree, and `done` there lands it", async () => {
    const box = await unattended({ features: ["a", "b", "c"] });
    const trees = [];
    for (const _ of ["a", "b"]) trees.push(box.at((await box.ok("next", "--worktree", "--json")).json.cwd));
    const [first, second] = trees;
    await second.write({ "src/cart.js": "// b\n" }).ok("done");
    expect(await first.write({ "src/cart.js": "// a\n" }).foreman("done")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("at the land step"),
    });
    expect((await first.write({ "src/cart.js": "// a b\n" }).ok("done", "--json")).json.landedOn).toBe("main");
    expect([landed(box), box.read("src/cart.js")]).toEqual([["b", "a"], "// a b\n"]);

    expect((await second.ok("next", "--json")).json.feature.id).toBe("c");
    const { parked } = (await second.write({ "half.txt": "half\n" }).ok("block", "-r", "Needs a key", "--json")).json;
    expect([box.status("c"), box.git("show", `${parked}:half.txt`)]).toEqual(["blocked", "half"]);
  });

  test("--remote hands two clones different features, and a release frees one", async () => {
    const box = await unattended({ features: ["a", "b"] });
    const { remote, others } = withRemote(box, 2);
    const take = async (clone) => (await clone.foreman("next", "--remote", "origin", "--json")).json;
    const ids = (await Promise.all([box, others[0]].map(take))).map(({ feature }) => feature.id);
    expect(ids.toSorted()).toEqual(["a", "b"]);
    expect((await take(others[1])).waiting).toMatchObject([{ reason: "taken" }, { reason: "taken" }]);
    await others[0].ok("release");
    expect((await take(others[1])).feature.id).toBe(ids[1]);
    await others[1].write({ "one.txt": "\n" }).ok("done");
    await box.write({ "two.txt": "\n" }).ok("done");
    expect(landed(remote)).toEqual(ids.toReversed());
  });

  test("a worker that lost its lease cannot land", async () => {
    const box = await unattended();
    const { remote, others } = withRemote(box, 1);
    await box.ok("next", "--remote", "origin");
    remote.git("update-ref", "-d", remote.git("for-each-ref", "--format=%(refname)", "refs/foreman"));
    await others[0].ok("next", "--remote", "origin");
    const result = await box.write({ "late.txt": "late\n" }).foreman("done");
    expect([result.code, landed(remote)]).toEqual([1, []]);
    expect(box.git("show", `${/kept on (\S+)\./.exec(result.stderr)[1]}:late.txt`)).toBe("late");
  });
});
