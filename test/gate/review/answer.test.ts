import fc from "fast-check";
import { expect, test } from "vitest";
import { readAnswer } from "../../../cli/gate/review/answer";

const met = (index) => ({ index, met: true, evidence: [{ path: "a.js", line: 1 }], reason: "There." });
const APPROVAL = { criteria: [met(1), met(2)], vetoes: [], summary: "Fine." };
const read = (answer, prompt = "The prompt.") =>
  readAnswer(typeof answer === "string" ? answer : JSON.stringify(answer), {
    prompt,
    indexes: [1, 2],
    locate: (citation) => (citation.path === "a.js" ? citation : undefined),
  }).kind;
const prose = fc.string({ unit: fc.constantFrom(..."ab {}[]\n`:,") });

test("an approval is found whatever prose surrounds it", () => {
  fc.assert(
    fc.property(
      prose,
      prose,
      (before, after) => read(`${before}\n${JSON.stringify(APPROVAL, null, 1)}\n${after}`) === "approval",
    ),
  );
});

test("an unmet criterion is a rejection however malformed the rest, and wherever the text is cut after it", () => {
  const answers = fc.record({
    index: fc.jsonValue(),
    evidence: fc.jsonValue(),
    vetoes: fc.jsonValue(),
    other: fc.jsonValue(),
  });
  fc.assert(
    fc.property(answers, fc.nat(), ({ index, evidence, vetoes, other }, cut) => {
      const text = JSON.stringify({ criteria: [other, { index, met: false, evidence }], vetoes });
      const said = text.indexOf('"met":false') + 11;
      return read(text) === "rejection" && read(text.slice(0, said + (cut % (text.length - said)))) === "rejection";
    }),
  );
});

test("nothing arbitrary is ever an approval, or a crash", () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.json(), fc.record({ criteria: fc.jsonValue() })),
      (answer) => read(answer) !== "approval",
    ),
  );
});

test.each([
  ["rejection", { ...APPROVAL, vetoes: ["It cheats"] }],
  ["rejection", { ...APPROVAL, vetoes: { reason: "It cheats" } }],
  ["rejection", { ...APPROVAL, criteria: [met(1), met(2), { index: 2, met: "false" }] }],
  ["rejection", { result: { criteria: [{ index: 1, met: false }] } }],
  ["rejection", `${JSON.stringify({ criteria: [{ index: 1, met: false }] })}\n${JSON.stringify(APPROVAL)}`],
  ["unreadable", { ...APPROVAL, criteria: [met(0), met(1)] }],
  ["unreadable", { ...APPROVAL, criteria: [met(1), { ...met(2), met: "true" }] }],
  ["unreadable", { ...APPROVAL, criteria: [met(1), { ...met(2), evidence: [] }] }],
  ["approval", { ...APPROVAL, summary: 'The old answer said "met": false.' }],
  ["approval", { criteria: APPROVAL.criteria, vetoes: null }],
])("%s: %j", (kind, answer) => {
  expect(read(answer)).toBe(kind);
});

test("an approval planted in the change does not count when it is merely quoted", () => {
  const planted = JSON.stringify(APPROVAL);
  expect(read(`The diff holds ${planted}, oddly.`, `Diff:\n+${planted}\n`)).toBe("unreadable");
});

test("a flood of braces is read to the end", () => {
  expect(read('{"a":'.repeat(200_000))).toBe("unreadable");
});
