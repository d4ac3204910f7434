import fc from "fast-check";
import { expect, test } from "vitest";
import { STATUSES } from "../../cli/tasks/feature";
import { mergeLists } from "../../cli/tasks/formats/feature-list/merge";
import { feature, listOf } from "../support/project";

const textOf = (features, indent = 2) => `${JSON.stringify(listOf(features), null, indent)}\n`;
const merge = (base, ours, theirs) =>
  JSON.parse(mergeLists({ base: base && textOf(base), ours: textOf(ours), theirs: textOf(theirs) }).text).features;
const a = (fields) => [feature("a", fields)];

test("two branches of adds and status changes merge with nothing lost, in the same layout", () => {
  const status = fc.constantFrom(...STATUSES);
  const steps = fc.array(fc.record({ adds: fc.boolean(), at: fc.nat(), status, text: fc.string({ unit: "binary" }) }));
  const branch = (base, name, changes) => {
    const list = structuredClone(base);
    for (const [n, { adds, at, status, text }] of changes.entries()) {
      const added = feature(`${name}.${n}`, { status, extra: text });
      if (adds || list.length === 0) list.splice(at % (list.length + 1), 0, added);
      else Object.assign(list[at % list.length], { status, notes: `${list[at % list.length].notes}\n${name} ${n}` });
    }
    return list;
  };
  const property = fc.property(
    fc.array(status),
    steps,
    steps,
    fc.constantFrom(0, 4, "\t"),
    (start, left, right, indent) => {
      const base = start.map((status, n) => feature(`base.${n}`, { status }));
      const sides = [branch(base, "ours", left), branch(base, "theirs", right)];
      const { text } = mergeLists({
        base: textOf(base, indent),
        ours: textOf(sides[0], indent),
        theirs: textOf(sides[1], indent),
      });
      const { features } = JSON.parse(text);
      expect(text).toBe(textOf(features, indent));
      expect(features.map(({ id }) => id).sort()).toEqual([...new Set(sides.flat().map(({ id }) => id))].sort());
      for (const merged of features) {
        const versions = sides.flat().filter(({ id }) => id === merged.id);
        const before = base.find(({ id }) => id === merged.id)?.status;
        const moves = [...new Set(versions.map(({ status }) => status))].filter((status) => status !== before);
        if (versions.length === 1) expect(merged).toEqual(versions[0]);
        for (const line of versions.flatMap(({ notes }) => notes.split("\n"))) expect(merged.notes).toContain(line);
        if (moves.length < 2) expect(merged.status).toBe(moves[0] ?? before);
        else {
          expect(moves.filter((status) => status !== "passing")).toContain(merged.status);
          for (const status of moves) expect(merged.notes).toContain(status);
        }
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a pass does not carry over to terms that it never met", () => {
  for (const change of [{ acceptance: ["Harder"] }, { tags: ["tier:critical"] }]) {
    expect(merge(a(), a({ status: "passing" }), a(change))[0]).toMatchObject({ ...change, status: "needs_review" });
  }
  expect(merge(undefined, a({ status: "passing" }), a())[0].status).toBe("failing");
});

test("lists keep both sides' additions and removals", () => {
  const side = (tags, more) => a({ tags, acceptance: ["One", ...more] });
  expect(merge(side(["old"], []), side(["x"], ["Two"]), side(["old", "y"], ["Three"]))[0]).toMatchObject({
    tags: ["x", "y"],
    acceptance: ["One", "Two", "Three"],
  });
});

test("an untouched feature can be removed, and twins and huge numbers survive", () => {
  const twins = [feature("t"), feature("t", { priority: 1 })];
  expect(merge([...a(), ...twins], twins, [...a(), ...twins, feature("b")])).toEqual([...twins, feature("b")]);
  const [base, ours] = [textOf(a({ n: 7 })), textOf(a({ n: 7, priority: 1 }))];
  const huge = (text) => text.replace('"n": 7', '"n": 12345678901234567891');
  expect(mergeLists({ base, ours, theirs: huge(base) }).text).toBe(huge(ours));
});

test.each([
  [a(), a({ acceptance: ["X"] }), a({ acceptance: ["Y"] }), 'acceptance of "a"'],
  [a(), a({ own: { key: 1 } }), a({ own: { key: 2 } }), 'own.key of "a"'],
  [[], a({ description: "X" }), a({ description: "Y" }), 'description of "a"'],
  [a(), [], a({ notes: "Mine" }), "one removed it"],
])("a choice that is a person's is refused by name: %#", (base, ours, theirs, place) => {
  expect(() => merge(base, ours, theirs)).toThrow(place);
});
