import fc from "fast-check";
import { expect, test } from "vitest";
import { entriesOf } from "../../cli/system/markdown/list";
import { Markdown } from "../../cli/system/markdown/markdown";
import { inert, inline, meansNone } from "../../cli/system/markdown/values";
import { addRow, checklistRows, moveRow } from "../../cli/tasks/formats/tick/checklist";
import { applyUpdate, withDecision } from "../../cli/workstreams/files/checkpoint";
import { STATUS } from "../../cli/workstreams/files/labels";
import { statusFields, WRITTEN } from "../../cli/workstreams/files/status";
import { DIALECTS } from "../support/workstreams";

const DAY = "2026-06-07";
const SEEDED = { seed: 8, numRuns: 400 };
const fileOf = (name, file) =>
  new Markdown((DIALECTS[name].files[`${DIALECTS[name].folder}/${file}`] ?? "").replace("\ufeff", ""));
const STATUSES = [
  ...Object.keys(DIALECTS).map((name) => fileOf(name, "STATUS.md").text),
  "---\nphase: one\nupdated: 2026-01-01\n---\n# Status\n",
  "",
];
const PIECES = [
  "\n",
  "\r\n",
  "# ",
  "## Next",
  "Phase: x",
  "下一步：y",
  "- ",
  "[x] ",
  "```",
  "<!--",
  "-->",
  '"',
  "'",
  "`",
  "\\",
  "|",
  "**",
  "$&",
  "---",
  " ",
  "word",
  "(`workstreams/b`)",
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 })
  .map((pieces) => pieces.join(""))
  .filter((text) => !meansNone(inline(text)));
const some = fc.array(hostile, { maxLength: 3 });
const change = fc.record({ phase: hostile, next: hostile, did: some, notes: some, blockers: some });

test("no text forges a field or a heading, none is lost, and what is not ours stays", () => {
  const FOREIGN = "\n## Ours\n<!-- Phase: no -->\nwater the plants  \n";
  const known = new Set(
    Object.values(STATUS).flatMap((labels) => labels.map((each) => each.toLowerCase().replace("_", " "))),
  );
  fc.assert(
    fc.property(fc.constantFrom(...STATUSES), fc.array(change, { minLength: 1, maxLength: 4 }), (text, changes) => {
      const before = new Markdown(text + FOREIGN);
      let [status, history] = [before, []];
      for (const each of changes) {
        const result = applyUpdate(status, each, DAY);
        [status, history] = [result.status, [...history, ...result.removed]];
      }
      expect(statusFields(status)).toEqual({
        phase: inline(changes.at(-1).phase),
        next: expect.stringContaining(inline(changes.at(-1).next)),
        blockers: [...new Set(changes.flatMap(({ blockers }) => blockers.map(inline)))],
        updated: DAY,
      });
      for (const [slot, flag] of [
        ["done", "did"],
        ["notes", "notes"],
      ]) {
        const kept = entriesOf(status, WRITTEN[slot]);
        expect(kept.length).toBeLessThanOrEqual(slot === "done" ? 10 : 4);
        const all = [...kept.map((entry) => `(${slot}) ${inert(entry)}`), ...history];
        for (const entry of changes.flatMap((each) => each[flag])) expect(all).toContain(`(${slot}) ${inert(entry)}`);
      }
      const keys = (file) => [...file.outline.fields, ...file.outline.sections].map(({ key }) => key);
      expect(keys(status).filter((key) => !known.has(key))).toEqual(keys(before).filter((key) => !known.has(key)));
      expect(new Set(keys(status)).size).toBe(keys(status).length);
      expect(status.text).toContain(FOREIGN);
    }),
    SEEDED,
  );
});

test.each(["Next: call printer\n- [ ] order paper\n", "Next: call printer\nBlockers: two things\n\n- no van\n"])(
  "a new field goes below the list in %j",
  (before) => {
    const { status, removed } = applyUpdate(new Markdown(before), { next: "book van" }, DAY);
    expect([status.text, removed]).toEqual([`${before.replace("call printer", "book van")}Updated: ${DAY}\n`, []]);
  },
);

test("each line that a person wrote below a field stays, or goes to the history", () => {
  const start = fc.constantFrom("- ", "- [ ] ", "- [x] ", "1. ", "  - ", "  - a | ", "  ", "  why: ", "", "\n- ");
  const label = fc.constantFrom("Phase", "Next", "Blockers", "Owner", "Updated", "Done", "Notes");
  const part = fc.tuple(label, fc.constantFrom("old", "None", "TBD"), fc.array(start, { maxLength: 4 }));
  const flags = { phase: "p", next: "n", did: ["d"], notes: ["a", "b", "c"], blockers: ["b"], unblock: true };
  fc.assert(
    fc.property(
      fc.uniqueArray(part, { minLength: 1, selector: ([name]) => name }),
      fc.constantFrom("@: ", "- @: ", "**@:** ", "## @\n"),
      fc.array(fc.subarray(Object.entries(flags)), { minLength: 1, maxLength: 3 }),
      (parts, shape, changes) => {
        const text = parts
          .flatMap(([name, value, starts]) => [
            shape.replace("@", name) + value,
            ...starts.map((each, at) => `${each}mine-${name}-${at}`),
          ])
          .join("\n");
        let [status, history] = [new Markdown(text), ""];
        for (const each of changes) {
          const result = applyUpdate(status, Object.fromEntries(each), DAY);
          [status, history] = [result.status, history + result.removed.join()];
        }
        for (const line of text.match(/mine-.*/g) ?? []) expect(status.text + history).toContain(line);
      },
    ),
    SEEDED,
  );
});

test("a row with any title points to its own workstream, and moves alone", () => {
  const board = new Markdown(DIALECTS.article.files["projects/tea_shop/tick.md"]);
  const facts = (file) => checklistRows(file).map(({ line, box, below, ...row }) => row);
  fc.assert(
    fc.property(hostile, fc.constantFrom("todo", "doing", "waiting", "done"), (title, state) => {
      const added = addRow(board, title, "workstreams/a");
      const row = checklistRows(added).find(({ stream }) => stream === "a");
      const rows = facts(moveRow(added, row, state));
      expect(rows.filter(({ stream }) => stream === "a")).toEqual([{ title: inline(title), state, stream: "a" }]);
      expect(rows.filter(({ stream }) => stream !== "a")).toEqual(facts(board));
    }),
    SEEDED,
  );
});

test("a list made by hand keeps its length and its open boxes, and replaced prose is kept", () => {
  const done = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => `- [x] ${from + at}\n`).join("");
  const before = `## Next\na\nb\n## Done\n- [ ] open\n${done(1, 11)}## Last session\n2026-01-01, on tarts\n`;
  const { status, removed } = applyUpdate(new Markdown(before), { next: "c", did: ["12"] }, DAY);
  expect(status.text).toBe(`## Next\nc\n## Done\n- [ ] open\n${done(2, 12)}## Last session\n${DAY}\n`);
  expect(removed).toEqual(["(next) a", "(next) b", "(updated) 2026-01-01, on tarts", "(done) 1"]);
});

test.each([
  ["## Done", (n) => `- 2026-05-${n} step`, `- ${DAY} new 0`],
  ["Done:", (n) => `  - [x] 2026/5/${n}: step`, `  - [x] ${DAY} new 0`],
  ["## Done", (n) => `${21 - n}. step (2026-05-${n})`, "1. new 0"],
])("a list below %j with the newest step first keeps its order, also after a busy day: %#", (title, item, top) => {
  let status = new Markdown([title, ...Array.from({ length: 10 }, (_, at) => item(20 - at))].join("\n"));
  const oldestFirst = entriesOf(status, WRITTEN.done).toReversed();
  const history = [];
  for (let at = 0; at < 12; at++) {
    const result = applyUpdate(status, { did: [`new ${at}`] }, DAY);
    status = result.status;
    history.push(...result.removed);
    if (at === 0) expect(status.text.split("\n").slice(0, 2)).toEqual([title, top]);
  }
  expect(history).toEqual([...oldestFirst, "new 0", "new 1"].map((text) => expect.stringContaining(text)));
  expect(status.text.match(/(?<=new )\d+/g).join()).toBe("11,10,9,8,7,6,5,4,3,2");
});

test.each([
  "- a\n- b\n- c (2026-02-01)\n- d (2026-01-01)\n",
  "- Booked the venue (2099-06-12)\n- Booked the tasting (2099-05-02)\n",
])("dates in a few steps, or in the future, do not turn a list around: %j", (items) => {
  expect(applyUpdate(new Markdown(`## Done\n${items}`), { did: ["e"] }, DAY).status.text).toContain(`${items}- e\n`);
});

test("one date out of place does not turn a list around", () => {
  const before = "## Done\n- 2026-05-02 a\n- 2026-05-03 b\n- 2026-05-04 c\n- 2026-05-01 d\n";
  expect(applyUpdate(new Markdown(before), { did: ["e"] }, DAY).status.text).toContain(`${before}- e\n`);
});

test.each([
  ["## Next\n- [x] a\n- [ ] b\n- [ ] c\n  - why\n", "## Next\n- [ ] new\n- [ ] c\n  - why\n", ["a", "B."]],
  ["## Next\r\n1. b\r\n2. c\r\n3. d\r\n", "## Next\r\n1. new\r\n2. c\r\n3. d\r\n", ["B."]],
  ["Next:\n  - [ ] c\n", "Next:\n  - [ ] new\n  - [ ] c\n", ["B."]],
  ["Next:\n  - c\n  - new\n", "Next:\n  - c\n  - new\n", ["B."]],
  ["## 下一步行动\n- [x] a\n", "## 下一步行动\n- [ ] new\n", ["a", "B."]],
  ["Next: c\n", "Next: new\n", ["B."]],
])("--next keeps the open steps of %j", (before, after, done) => {
  const { status } = applyUpdate(new Markdown(before), { next: "new", did: ["B."] }, DAY);
  expect(status.text.slice(0, after.length)).toBe(after);
  expect(entriesOf(status, WRITTEN.done)).toEqual(done);
});

test.each([
  ["current", `\n## ${DAY} — Go\n- decision: Go\n- status: active\n`],
  ["questions", `\n**Date:** ${DAY}\n**Decision:** Go\n`],
  ["single", `\n## D2 — Go\n- date: ${DAY}\n`],
  ["earliest", `- ${DAY} - Go\n`],
])("a decision is appended as the %s dialect writes them", (name, added) => {
  const file = fileOf(name, "DECISIONS.md");
  expect(withDecision(file, "Go", DAY).text).toBe(file.text + added);
});
