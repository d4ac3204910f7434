import fs from "node:fs";
import { expect, test } from "vitest";
import { feature, listOf, SHOP, shop, TOTAL_WORK } from "../support/project";

const LIST = "ai/feature_list.json";
const kinds = ({ json }) => json.findings.map(({ kind, fixed }) => (fixed ? `${kind} fixed` : kind)).sort();
const snapshot = (box) =>
  fs
    .readdirSync(box.dir, { recursive: true })
    .map((name) => [name, fs.statSync(box.path(name)).isFile() && fs.statSync(box.path(name)).mtimeMs]);

test("a healthy project is quiet, and a broken or stray receipt is not", async () => {
  const box = await shop();
  await box.write(TOTAL_WORK).ok("done");
  expect((await box.ok("doctor", "--strict")).output).toBe("All is well.\n\nNext: foreman next\n");
  const [name] = fs.readdirSync(box.path("ai/receipts"));
  box.write({ [`ai/receipts/${name}`]: "{", "ai/receipts/stray.json": {} });
  const result = await box.foreman("doctor", "--json", "--fix");
  expect([result.code, kinds(result)]).toEqual([1, ["bad-receipt", "orphan-receipt"]]);
});

test("warnings fail only --strict, nothing is written without --fix, and --fix fixes only what is safe", async () => {
  const box = await shop({ config: { teir: "light" }, checks: { build: "my-build" } });
  box.git("rm", "-q", "--cached", "ai/progress.log");
  box.git("config", "user.name", "");
  box.write({
    [LIST]: listOf([feature("cart.total", { status: "passing", acceptance: ["Works as expected"] })]),
    "package.json": { ...SHOP["package.json"], scripts: { lint: "eslint .", build: "tsc" } },
    ".gitignore": "*.log\n",
    "ai/.gitignore": "mine",
    "ai/.gitattributes": "",
    "ai/tasks/index.json": { updatedAt: "2026-06-01T00:00:00Z" },
  });
  const left = ["claimed", "git-identity", "stale-capabilities", "stale-list", "unknown-setting", "weak-criteria"];
  const safe = ["ignored-log", "log-merge", "stale-capabilities", "stuck-claim"];
  const before = snapshot(box);
  expect(kinds(await box.ok("doctor", "--json"))).toEqual([...left, ...safe].sort());
  expect(snapshot(box)).toEqual(before);
  expect(kinds(await box.ok("doctor", "--json", "--fix"))).toEqual(
    [...left, ...safe.map((kind) => `${kind} fixed`)].sort(),
  );
  const after = await box.foreman("doctor", "--json", "--strict");
  expect([after.code, kinds(after)]).toEqual([1, left]);
  expect(box.read("ai/.gitignore")).toBe("mine\n!progress.log\n");
  expect(box.json("ai/capabilities.json").capabilities.buildCommand).toBe("my-build");
});

test("unreadable files hide neither each other nor an idle claim", async () => {
  const box = await shop();
  const files = [LIST, "ai/foreman.json", "ai/capabilities.json"];
  for (const file of files) box.write({ [file]: "{" });
  box.edit(
    ".git/foreman/claims.json",
    /"touched": ".*"/,
    `"touched": "${new Date(Date.now() - 5.5 * 3600_000).toISOString()}"`,
  );
  const { code, json } = await box.foreman("doctor", "--json", "--fix");
  expect([code, json.findings.map(({ path }) => path)]).toEqual([1, [...files, null]]);
  expect(json.findings[3].message).toContain("idle for 5 hours");
});

test("a long, bad list gives a short report, with the reviewers' state", async () => {
  const features = Array.from({ length: 658 }, (_, n) =>
    feature(`f.${n}`, { status: "passing", acceptance: [], dependsOn: ["gone"] }),
  );
  const box = await shop({ features, claim: false, config: { reviewers: ["codex", "claud"] } });
  const { code, output } = await box.foreman("doctor");
  expect(code).toBe(1);
  expect(output.split("\n").length).toBeLessThan(32);
  for (const part of ["658 features", "653 more", "codex is not installed", "No reviewer", 'mean "claude"'])
    expect(output).toContain(part);
});

async function conflicted(ours, theirs, { verb = "merge", style = "merge", save = (text) => text } = {}) {
  const box = await shop({ claim: false });
  const text = (features) => save(`${JSON.stringify(listOf(features), null, "\t")}\n`);
  const commit = (features) => box.write({ [LIST]: text(features) }).commit();
  commit([feature("cart.total")]);
  box.git("branch", "other");
  commit(ours);
  box.git("switch", "-q", "other");
  commit(theirs);
  box.git("switch", "-q", "main");
  expect(() => box.git("-c", `merge.conflictStyle=${style}`, verb, "other")).toThrow(/CONFLICT/);
  return { box, text };
}

const OURS = [feature("cart.total", { notes: "Ours", status: "blocked" }), feature("cart.a", { own: 1 })];
const THEIRS = [feature("cart.total", { notes: "Theirs" }), feature("cart.b")];

test.each([
  { save: (text) => `\ufeff${text.replaceAll("\n", "\r\n")}` },
  { verb: "rebase" },
  { style: "diff3", markersOnly: true },
  { style: "zdiff3", markersOnly: true },
  { markersOnly: true },
])("--fix merges a conflicted list, keeps a backup and stages it: %o", async (options) => {
  const { box, text } = await conflicted(OURS, THEIRS, options);
  if (options.markersOnly) box.git("add", LIST);
  const before = box.read(LIST);
  expect((await box.foreman("status")).output).toContain("foreman doctor --fix");
  const [{ fixed, remedy }] = (await box.ok("doctor", "--fix", "--json")).json.findings;
  expect([fixed, box.read(/was is (.*)\.$/.exec(remedy)[1])]).toEqual([true, before]);
  const { features } = JSON.parse(box.read(LIST).trim());
  expect(box.read(LIST)).toBe(text(features));
  expect(features[0].status).toBe("blocked");
  expect(features[0].notes.split("\n")).toEqual(expect.arrayContaining(["Ours", "Theirs"]));
  expect(features.slice(1).sort((x, y) => x.id.localeCompare(y.id))).toEqual([OURS[1], THEIRS[1]]);
  expect(box.git("status", "--porcelain")).toBe(`M  ${LIST}`);
});

test("a real disagreement is left alone until it is settled by hand, and hand edits survive", async () => {
  const side = (description, id) => [feature("cart.total", { description }), feature(id)];
  const { box } = await conflicted(side("Left", "cart.a"), side("Right", "cart.b"));
  const before = box.read(LIST);
  const { code, output } = await box.foreman("doctor", "--fix");
  expect([code, box.read(LIST)]).toEqual([1, before]);
  expect(output).toContain('description of "cart.total"');
  await box.edit(LIST, /"Left"|"Right"/g, '"Both"').ok("doctor", "--fix");
  expect(
    box
      .json(LIST)
      .features.map(({ description }) => description)
      .sort(),
  ).toEqual(["Both", "Build cart.a", "Build cart.b"]);
});
