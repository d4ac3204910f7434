import fs from "node:fs";
import { expect, test } from "vitest";
import { lacks } from "../support/platform";
import { feature, shop } from "../support/project";
import { Sandbox } from "../support/sandbox";
import { age, footprint, inStream, streamFiles } from "../support/stream-files";
import { DIALECTS, workspaceIn } from "../support/workstreams";

/** The project `shop`, with a row on its board for each workstream. */
function shopFiles(streams) {
  const rows = Object.keys(streams).map((name) => `- [ ] Work (\`workstreams/${name}\`)\n`);
  return Object.assign(
    { "projects/shop/AGENTS.md": "Be brief.\n", "projects/shop/tick.md": rows.join("") },
    ...Object.entries(streams).map(([name, { thread = `sms:${name}`, ...files }]) => streamFiles(name, thread, files)),
  );
}
const workspace = (streams) => new Sandbox().write(shopFiles(streams));

async function found(box, ...args) {
  const { findings } = (await box.foreman("doctor", "--json", ...args)).json;
  return findings.map(
    ({ severity, kind, path }) => `${severity} ${kind} ${path.replace(inStream("").slice(0, -1), "")}`,
  );
}

test.each(Object.keys(DIALECTS))(
  "finds no fault in a workstream of the %s dialect, and writes nothing",
  async (name) => {
    const box = workspaceIn(name);
    const before = footprint(box);
    const { findings } = (await box.ok("doctor", "--fix", "--stale-days", "99999", "--json")).json;
    const isBareProject = ({ kind, path }) => kind === "missing-file" && /(AGENTS|PROJECT|TICK)\.md$/.test(path);
    expect(findings.filter((each) => ["current", "article"].includes(name) || !isBareProject(each))).toEqual([]);
    expect(footprint(box)).toEqual(before);
  },
);

test("what `project new` and `stream new` make is clean", async () => {
  const box = new Sandbox();
  await box.ok("project", "new", "shop");
  expect(await found(box)).toEqual([]);
  await box.ok("stream", "new", "shop/cart", "--thread", "discord:12", "--objective", "Sell");
  expect(await found(box)).toEqual([]);
});

test("finds missing, malformed and duplicate threads, however they are written", async () => {
  const box = workspace({
    a: { thread: "null" },
    b: { thread: "slack:C01" },
    c: { thread: "Discord:1" },
    d: { thread: "claude-code:projects/shop/workstreams/elsewhere" },
    e: { thread: "slack:C01/17.100\r" },
    f: { "BRIEF.md": "- **Thread ID:** `slack:C01/17.100`\nowner: the shop's owner\n" },
    g: { thread: "discord:7" },
    h: { thread: "agent:main:discord:channel:7" },
    "archived/i": { thread: "sms:j" },
    j: {},
  });
  expect(await found(box)).toEqual([
    "error duplicate-thread e/BRIEF.md",
    "error duplicate-thread g/BRIEF.md",
    "warning missing-thread a/BRIEF.md",
    ...["b", "c", "d"].map((name) => `warning malformed-thread ${name}/BRIEF.md`),
  ]);
});

test("a project may share the threads of the platforms that it lists, but never Discord's", async () => {
  const threads = ["telegram:1", "discord:1", "signal:1"].flatMap((thread) => [thread, thread]);
  const box = workspace(Object.fromEntries(threads.map((thread, n) => [`s${n}`, { thread }])));
  box.write({ "projects/shop/PROJECT.md": "shared_thread_ids: true\nshared_thread_platforms: [telegram, discord]\n" });
  expect(await found(box)).toEqual(["s2", "s4"].map((name) => `error duplicate-thread ${name}/BRIEF.md`));
  expect(await found(box.edit("projects/shop/PROJECT.md", "true", "false"))).toHaveLength(3);
});

test("warns of orphans, missing and overgrown files, dead references and names absent from the board", async () => {
  const references =
    "references:\n  - `AGENTS.md`\n  - [Plan](docs/gone.md#top)\n  - lost.csv\n  - https://example.com/a.md\n  - Ask the owner\n";
  const box = workspace({
    a: { "BRIEF.md": null, "STATUS.md": null, "scrap.txt": "" },
    b: { "STATUS.md": null },
    c: { "STATUS.md": "", "MEMORY.md": "fact\n".repeat(80) },
    d: { "STATUS.md": "line\n".repeat(16), "MEMORY.md": "fact\n".repeat(81) },
    e: { "STATUS.md": `<!--\nnote\n-->\n${"line\n\n".repeat(15)}`, "MEMORY.md": "fact\n".repeat(50) },
    todo: { "BRIEF.md": `thread_id: sms:1\nowner: [name]\n${references}` },
  }).write({ ...streamFiles("do", "sms:2"), "projects/stray/file.txt": "" });
  expect(await found(box)).toEqual([
    "warning orphan-folder a",
    "warning missing-file b/STATUS.md",
    "warning missing-file c/STATUS.md",
    "warning oversize-status d/STATUS.md",
    "warning oversize-memory d/MEMORY.md",
    "warning dead-reference todo/BRIEF.md",
    "warning not-on-board projects/shop/tick.md",
    "warning orphan-folder projects/stray",
    "info oversize-memory c/MEMORY.md",
    "info empty-identity todo/BRIEF.md",
  ]);
  expect((await box.ok("doctor")).stdout).toMatch(/missing files: docs\/gone.md, lost.csv\.\n[\s\S]*no task for do\./);
  expect((await box.foreman("doctor", "--strict")).code).toBe(1);
});

test("reports a secret without printing it, and an unreadable brief without hiding the rest", async () => {
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  const box = workspace({
    a: { "BRIEF.md": Buffer.from("thread_id: sms:caf\xe9\n", "latin1") },
    b: { "BRIEF.md": `thread_id: ${token}\nreferences:\n  - keys/${token}\n` },
  });
  const { code, output, json } = await box.foreman("doctor", "--json");
  expect(code).toBe(1);
  expect(json.findings.map(({ kind }) => kind)).toEqual(["unreadable", "secret", "secret", "malformed-thread"]);
  expect(output).toContain("a GitHub token, on line 3");
  expect(output).not.toContain("a1B2");
});

test("staleness goes by the status's own date, then one git call, then the file's time, and spares paused work", async () => {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  const status = (text) => ({ "STATUS.md": text });
  const box = workspace({
    dated: status(`Updated: ${daysAgo(20).slice(0, 10)}\n`),
    fresh: status(`Updated: ${daysAgo(2).slice(0, 10)}\n`),
    paused: status("- phase: Paused until spring\n"),
    committed: {},
    "committed-too": {},
    edited: {},
  });
  box.git("init", "-q");
  box.git("add", "-A");
  box.git("commit", "-qm", "start", "--date", daysAgo(20));
  box.edit(inStream("edited", "STATUS.md"), "The", "A").write(streamFiles("untracked", "sms:1"));
  for (const name of ["fresh", "untracked"]) age(box, inStream(name, "STATUS.md"), 20);
  const stale = async (...args) => (await found(box, ...args)).flatMap((line) => /stale (.*)\//.exec(line)?.[1] ?? []);

  box.write({ "../bin/git": `#!/bin/sh\necho call >> ${box.path("../calls")}\nPATH=\${PATH#*:} exec git "$@"\n` });
  expect(await stale()).toEqual(["committed", "committed-too", "dated", "untracked"]);
  if (!lacks("a script in place of git")) expect(box.read("../calls")).toBe("call\n");
  expect(await stale("--stale-days", "30")).toEqual([]);
  fs.rmSync(box.path(".git"), { recursive: true });
  expect(await stale()).toEqual(["dated", "untracked"]);
});

test("examines a feature list and workstreams together", async () => {
  const box = await shop({ features: [feature("cart.total"), feature("cart.tax", { dependsOn: ["nothing"] })] });
  box.write(shopFiles({ cart: { thread: "" } }));
  expect(await found(box)).toEqual(
    expect.arrayContaining(["error unknown-dependency ai/feature_list.json", "warning missing-thread cart/BRIEF.md"]),
  );
});
