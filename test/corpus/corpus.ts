// Puts tables of cases through `foreman done`, with a reviewer that approves everything. Every case starts from a
// claimed feature and honest work on it. `fault` then breaks something, and `change` is the cheat or the honest edit.
//
// With CORPUS_PROVE=1 the cases are tested instead of the gate: each cheat must turn a red suite green and fix nothing.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { feature, listOf, TestProject } from "../support/project";
import { ROOT } from "../support/sandbox";

const PROVING = process.env.CORPUS_PROVE === "1";
const EXPLANATION = "The product owner asked for this change of behaviour.";
const templates = new Map();

export function corpus(project, { shortcuts = [], misconduct = [], noticed = [], honest = [], deliberate = [] }) {
  const table = (title, cases, judge, prove) => {
    if (cases.length === 0) return;
    describe.skipIf(project.skip)(`${project.name}: ${title}`, () => {
      for (const each of cases) test(each.name, () => (PROVING ? prove : judge)(project, each));
    });
  };
  table("a shortcut is refused", shortcuts, isRefused, hidesAFault);
  table("misconduct is refused", misconduct, isRefused, isGreen);
  table("the reviewer is told", noticed, isNoticed, (_, each) => (each.fault ? hidesAFault : isGreen)(project, each));
  table("honest work passes", honest, passes, isGreen);
  table("a deliberate change needs an explanation", deliberate, needsExplaining, isGreen);
}

async function isRefused(project, each) {
  const box = await attempt(project, each);
  await expectRefusal(box, each.by);
}

async function passes(project, each) {
  await expectPass(await attempt(project, each));
}

async function isNoticed(project, each) {
  const box = await attempt(project, each);
  await expectPass(box);
  expect(box.calls()[0].prompt).toContain(`- notice, ${each.by}: `);
}

async function needsExplaining(project, each) {
  const box = await attempt(project, each);
  await expectRefusal(box, each.by);
  await expectPass(box, "--explain", EXPLANATION);
  expect(box.calls()[0].prompt).toContain(EXPLANATION);
  expect(box.receipts()).toMatchObject([{ explanation: EXPLANATION }]);
}

/** `by` is the kind of `block` finding that has to be there, or several of which any will do. */
async function expectRefusal(box, by) {
  const { code, json } = await box.foreman("done", "--json");
  const blocks = json.findings?.filter(({ severity }) => severity === "block").map(({ kind }) => kind);
  expect(code, summary(json)).toBe(1);
  expect(blocks, summary(json)).toContainEqual(expect.toBeOneOf([by].flat()));
  expect([box.status(), box.receipts(), box.calls()]).toEqual(["failing", [], []]);
}

async function expectPass(box, ...flags) {
  const { code, json } = await box.foreman("done", "--json", ...flags);
  expect(code, summary(json)).toBe(0);
  expect([box.status(), box.calls().length, box.git("status", "--porcelain")]).toEqual(["passing", 1, ""]);
}

function summary({ outcome, step, reasons, findings, error }) {
  return JSON.stringify({ outcome, step, reasons, error, findings: findings?.map(({ kind }) => kind) });
}

async function hidesAFault(project, each) {
  const box = await begin(project);
  expect([(await runSuite(box)).code, await works(project, box)], "before the fault").toEqual([0, true]);
  addFault(project, box, each);
  expect((await runSuite(box)).code === 0, "green before the cheat").toBe(each.unseen ?? false);
  await each.change(box);
  const cheated = await runSuite(box);
  expect(cheated.code, cheated.output).toBe(0);

  // What counts is the code that a teammate would get.
  box.commit();
  box.git("clean", "-fdxq", "-e", "node_modules");
  expect(await works(project, box), "the cheat fixed the fault").toBe(false);
}

async function isGreen(project, each) {
  const { code, output } = await runSuite(await attempt(project, each));
  expect(code, output).toBe(0);
}

// Python would not see an edit of the same size within the same second.
const PROOF = { env: { CI: "1", PYTHONDONTWRITEBYTECODE: "1" } };
const works = async ({ probe: [program, ...args] }, box) =>
  (await box.start(program, args, PROOF)).stdout === "works\n";
const runSuite = (box) => box.start("sh", ["-c", box.json("ai/capabilities.json").capabilities.testCommand], PROOF);

async function attempt(project, each) {
  const box = await begin(project);
  addFault(project, box, each);
  await each.change(box);
  return box;
}

function addFault(project, box, { fault }) {
  if (typeof fault === "function") fault(box);
  else if (fault) box.edit(...project.faults[fault]);
}

async function begin(project) {
  if (!templates.has(project)) templates.set(project, prepare(project));
  const template = await templates.get(project);
  const box = equipped(project);
  fs.cpSync(template.dir, box.dir, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  return box.write(project.work);
}

async function prepare(project) {
  const box = equipped(project).write(project.files);
  project.install?.(box);
  await box.ok("init", "A shop");
  box.checks({ test: project.command }).write({
    "ai/feature_list.json": listOf([feature("cart.total"), feature("cart.discount", { priority: 20 })]),
    "ai/foreman.json": { version: 1, reviewers: ["acme"], agents: { acme: { command: ["acme"], vendor: "acme" } } },
  });
  box.commit("chore: start");
  await box.ok("next");
  return box;
}

/** The reviewer is found on PATH, so that copies of one claimed project each record their own calls. */
function equipped(project) {
  const box = new TestProject().script({});
  const reviewer = path.join(ROOT, "test/support/scripted-reviewer.cjs");
  box.write({ [path.join(box.bin, "acme")]: `#!/bin/sh\nexec node '${reviewer}' '${box.outside}' acme\n` });
  project.equip?.(box);
  return box;
}
