import { expect, test } from "vitest";
import { receiptName } from "../../cli/tasks/receipts";
import { backlog, LOG, stateOf } from "../support/backlog";
import { feature } from "../support/project";

test("status, list and show tell verified from claimed, and write nothing", async () => {
  const proven = feature("a.proven", { status: "passing" });
  const reworded = feature("a.reworded", { status: "passing" });
  const box = backlog([
    proven,
    { ...reworded, acceptance: ["other"] },
    feature("b.open", { tags: ["ui"], dependsOn: ["a.reworded"] }),
    feature("b.gone", { status: "deprecated" }),
  ]);
  for (const each of [proven, reworded]) box.write({ [`ai/receipts/${receiptName(each, "standard")}`]: {} });
  const before = stateOf(box);
  expect((await box.ok("status", "--json")).json).toMatchObject({
    goal: "A shop",
    stats: { passing: 2, verified: 1, claimed: 1, failing: 1, deprecated: 1, total: 4 },
    completion: 67,
    nextFeature: { id: "b.open" },
  });
  const ids = async (...filter) => (await box.ok("list", "--json", ...filter)).json.features.map(({ id }) => id);
  expect(await ids("--status", "verified")).toEqual(["a.proven"]);
  expect(await ids("--module", "b", "--tag", "ui")).toEqual(["b.open"]);
  expect((await box.ok("show", "a.reworded")).stdout).toMatch(/with no receipt.*Needed by: b\.open.*foreman done/s);
  expect(stateOf(box)).toEqual(before);
});

test("log reads both field orders past prose, and filters by feature", async () => {
  const box = backlog([feature("a")]).write({
    [LOG]: '\ufeffSTEP 2025-11-01T10:00:00Z feature=a summary="C:\\new"\r\nsome prose',
  });
  await box.ok("note", "two\nlines");
  await box.ok("note", "--feature", "a", "on a");
  const summaries = async (...args) =>
    (await box.ok("log", "--json", ...args)).json.entries.map(({ summary }) => summary);
  expect(await summaries("a")).toEqual(["C:\\new", "on a"]);
  expect(await summaries("-n", "2")).toEqual(["two\nlines", "on a"]);
});

test.each(["failing", "blocked"])("output is bounded on 658 %s features", async (status) => {
  const fields = { status, description: "long ".repeat(60), notes: "note ".repeat(200) };
  const box = backlog(Array.from({ length: 658 }, (_, at) => feature(`f${at}`, fields)));
  for (const [verb, limit] of Object.entries({ next: 2000, status: 2000, list: 6000 })) {
    const { stdout } = await box.foreman(verb);
    expect(stdout).toMatch(/\nNext: .+\n$/);
    expect(stdout.length).toBeLessThan(limit);
  }
  expect((await box.ok("list", "--json")).json.features).toHaveLength(658);
});

test("a terminal is given no escape from the list", async () => {
  const box = backlog([feature("a", { description: "\u001b[2Jclean\u0007" })]);
  expect((await box.ok("show", "a")).stdout).toMatch(/^a: clean\n/);
});
