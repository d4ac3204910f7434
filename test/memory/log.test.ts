import fc from "fast-check";
import { expect, test } from "vitest";
import { projectAt } from "../../cli/project/project";
import { appendLine, formatEntry, newEntry, parseEntry, recentEntries, retractLine } from "../../cli/tasks/log";
import { backlog, LOG } from "../support/backlog";

const awkward = fc.constantFrom("\\", '"', "\n", "\r", " ", "u0041", "feature=", "=", "\u2028", "\ud800", "\ufeff");
const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 2 })) });

test("any text survives as one entry on one line", () => {
  fc.assert(
    fc.property(fc.record({ feature: text, reason: text, summary: text }), (fields) => {
      const entry = { timestamp: "2026-01-01T00:00:00Z", type: "CHANGE", ...fields };
      const line = Buffer.from(formatEntry(entry)).toString();
      expect(line).toMatch(/^.*$/);
      expect(parseEntry(line)).toEqual(entry);
    }),
    { numRuns: 2000 },
  );
});

test("reads a long log whole, whatever its lines' lengths", () => {
  const summaries = [10, 70_000, 0, 200_000, ...Array(300).fill(333)].map((length, at) => `${at}${"€".repeat(length)}`);
  const box = backlog([]).write({ [LOG]: summaries.map((summary) => `${newEntry("STEP", { summary })}\n`).join("") });
  const entries = recentEntries(projectAt(box.dir), { limit: 1000, thorough: true });
  expect(entries.map(({ summary }) => summary)).toEqual(summaries);
});

test("a line is taken back without those after it, and CRLF is kept", () => {
  const box = backlog([]).write({ [LOG]: "first\r\n" });
  const project = projectAt(box.dir);
  for (const line of ["mine", "theirs"]) appendLine(project, line);
  retractLine(project, "mine");
  expect(box.read(LOG)).toBe("first\r\ntheirs\r\n");
});

test.each(["\n", "\r\n", "\r"])("entries ended by %j are read apart", (eol) => {
  const box = backlog([]).write({
    [LOG]: ["one", "two"].map((summary) => newEntry("STEP", { summary }) + eol).join(""),
  });
  expect(recentEntries(projectAt(box.dir), { limit: 5 }).map(({ summary }) => summary)).toEqual(["one", "two"]);
});
