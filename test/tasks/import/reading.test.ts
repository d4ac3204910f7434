import fc from "fast-check";
import { expect, test } from "vitest";
import { findContainer } from "../../../cli/setup/import/container";
import { readItem } from "../../../cli/setup/import/item";
import { parseLeniently } from "../../../cli/setup/import/json-list";
import { mergeSource } from "../../../cli/setup/import/merge";
import { decodeLeniently } from "../../../cli/setup/import/source";
import { Failure } from "../../../cli/system/errors";
import { graphProblems } from "../../../cli/tasks/graph";
import { DESCRIPTIONS, SHAPES } from "./shapes";

const SEEDED = { seed: 5, numRuns: 300 };

function merge(value, features = [], warn = () => {}) {
  const bytes = Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
  const { entries, scope } = findContainer(parseLeniently(decodeLeniently(bytes, "a.json", warn), "a.json"), "a.json");
  const source = { name: "a.json", scope, native: false, items: entries.map(readItem), warnings: [] };
  return mergeSource(source, features, () => false);
}

test.each(Object.keys(SHAPES))("reads %s", (shape) => {
  const { added } = merge(SHAPES[shape]);
  expect(added.map(({ description }) => description)).toEqual(DESCRIPTIONS);
  expect(added.map(({ status }) => status)).toEqual(["passing", "failing"]);
});

test.each([
  [{ backend: [{ title: "a" }], frontend: [{ title: "b" }] }, /several lists: backend, frontend/],
  [{ features: ["age", "income"] }, /no feature list/],
  [{ features: [{ name: "age", type: "int" }] }, /no feature list/],
  [Buffer.from("```json\n[]\n```"), /Markdown fence/],
  [[{ title: "a" }, null], /Item 2/],
  [Buffer.from('[\n{"title": "a" "b"}]'), /line 2/],
  [Buffer.from("[".repeat(50_000)), /too deeply/],
  [
    Buffer.from('[{"title": "\xb9\xe9\xbb\xb9\xcd\xbc\xca\xe9\xb5\xc4\xc1\xf7\xb3\xcc"}]', "latin1"),
    /another encoding/,
  ],
  [Buffer.from('[{"title": "a"}]', "utf16le"), /looks like UTF-16/],
])("refuses bad list %#", (value, cause) => expect(() => merge(value)).toThrow(cause));

test("a file reads the same however it was saved", () => {
  const clean = JSON.stringify(SHAPES["a tag with tasks"], null, 2);
  const saved = [
    `\ufeff${clean}`,
    `\ufeff\ufeff${clean}`,
    clean.replaceAll("\n", "\r\n"),
    `// tasks\n${clean.replace(/\n}$/, ", /* end */}")}`,
    clean.replace("done", "DONE.").replace("in-progress", "In-Progress"),
    Buffer.from(`\ufeff${clean}`, "utf16le"),
    Buffer.from(`\ufeff${clean}`, "utf16le").swap16(),
  ];
  for (const each of saved) expect(merge(Buffer.from(each))).toEqual(merge(Buffer.from(clean)));
});

test("a few bytes of another encoding are replaced, with a warning that names the line", () => {
  const said = [];
  const bytes = Buffer.concat([Buffer.from('[{"title": "书 '), Buffer.from('\x93caf\xe9\x94"}]', "latin1")]);
  expect(merge(bytes, [], (message) => said.push(message)).added[0].description).toBe("书 \ufffdcaf\ufffd");
  expect(said).toEqual([expect.stringContaining("not UTF-8: line 1 has bytes of another encoding")]);
});

test("statuses and mixed priorities keep their meaning", () => {
  const rows = [["locked", "low"], ["deferred", "P0"], ["superseded", 1.5], ["cancelled", "high"], ["ready_for_qa"]];
  const { added } = merge(rows.map(([status, priority]) => ({ title: status, status, priority })));
  expect(added.map(({ status }) => status)).toEqual(["blocked", "blocked", "deprecated", "deprecated", "failing"]);
  expect(added.map(({ priority }) => priority)).toEqual([4, 1, 2, 3, 9]);
});

test("an item that comes before its twin is the one that is added", () => {
  const old = { id: 1, title: "Lend", steps: ["by card"] };
  const { added } = merge([{ ...old, steps: ["by phone"] }, old], merge([old]).added);
  expect(added).toMatchObject([{ id: "1-2", acceptance: ["by phone"] }]);
});

test("any JSON gives a sound list that imports only once, or a named failure", () => {
  const key = fc.constantFrom(
    ..."id title status passes steps dependencies priority module features __proto__".split(" "),
  );
  const id = fc.integer({ min: 0, max: 4 });
  const item = fc.dictionary(key, fc.oneof(fc.jsonValue({ maxDepth: 2 }), id, fc.array(id)));
  let read = 0;
  const property = fc.property(fc.oneof(fc.jsonValue(), item, fc.array(item)), (value) => {
    let added = [];
    try {
      added = merge(value).added;
    } catch (error) {
      if (error instanceof Failure) return;
      throw error;
    }
    read++;
    expect(graphProblems(added)).toEqual([]);
    for (const { id, description, module, priority, acceptance } of added) {
      expect([id, description, module, acceptance[0]].every(Boolean)).toBe(true);
      expect(Number.isInteger(priority) && priority >= 1).toBe(true);
    }
    expect(merge(value, added).added).toEqual([]);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
  expect(read).toBeGreaterThan(100);
});

test("no item and no text is lost", () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 }).filter((each) => each.trim() !== "");
  const item = fc.record({
    id: fc.nat(3),
    title: text,
    description: text,
    steps: fc.array(text),
    owner: text,
    sub: text,
  });
  const property = fc.property(fc.array(item, { minLength: 1 }), (items) => {
    const { added } = merge(items.map(({ sub, ...rest }) => ({ ...rest, subtasks: [{ title: sub }] })));
    expect(new Set(added.map(({ id }) => id)).size).toBe(items.length);
    for (const [at, { title, description, steps, owner, sub }] of items.entries()) {
      expect(added[at].description).toBe(title.trim());
      expect(added[at].acceptance).toEqual((steps.length > 0 ? steps : [description]).map((step) => step.trim()));
      for (const kept of [description, owner, sub]) expect(added[at].notes).toContain(kept.trim());
    }
  });
  fc.assert(property, SEEDED);
});
