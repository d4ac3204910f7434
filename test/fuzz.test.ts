import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod/mini";
import { Failure } from "../cli/system/errors";
import { parseJson, recordOf, validate } from "../cli/system/json";
import { PARSERS } from "./support/parsers";

/** A parser answers, or refuses with a `Failure`. */
function survives({ read }, text) {
  try {
    read(text);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

describe.each(Object.entries(PARSERS))("the %s parser", (_, parser) => {
  test("survives any mix of its grammar's pieces", () => {
    const middle = fc.array(fc.constantFrom(...parser.pieces), { maxLength: 12 });
    const isSurvived = (frame, pieces) =>
      survives(
        parser,
        frame.replaceAll("§", () => pieces.join("")),
      );
    fc.assert(fc.property(fc.constantFrom(...parser.frames), middle, isSurvived), {
      numRuns: Number(process.env.FUZZ_RUNS ?? 400),
    });
  });
});

// Each is long enough that quadratic work on it would outlast the test's timeout.
test.each([
  ["terminal", "\u001b]§", ";", 1_000_000],
  ["log", '2026-01-01 STEP summary="§', "\\", 500_000],
  ["markdown", "Next: §x", " ", 1_000_000],
  ["markdown", "§", "`", 1_000_000],
  ["tick", "### T-1 §x", " ", 1_000_000],
  ["tick", "### T-1 a\n```yaml\nstatus: todo\ntags: §x\n```\n", "*a ", 60_000],
  ["test output", "Tests: §x", "1 passed, ", 200_000],
  ["reviewer answer", "§", '{"a":', 200_000],
  ["imported list", '[{§"title":"a"}]', '"a":1,', 60_000],
  ["task file", "---§", "\n", 1_000_000],
  ["shell", "cat <<§", "a", 1_000_000],
  ["shell", "§", "<<a ", 500_000],
])("the %s parser gets through %j filled with %j", (name, frame, piece, repeats) => {
  expect(() =>
    survives(
      PARSERS[name],
      frame.replace("§", () => piece.repeat(repeats)),
    ),
  ).not.toThrow();
});

test("a record of file names keeps those that objects inherit", () => {
  const text = '{"constructor":"a","prototype":"b","__proto__":"c"}';
  expect(JSON.stringify(validate(parseJson(text, "files"), recordOf(z.string()), "files"))).toBe(text);
});
