import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import type { Effect, Mark } from "../languages/language";
import { withoutLayout } from "../similarity";
import type { TestCase } from "../source/files";
import { compareTests, isDisabled } from "../test-cases";
import { perFile } from "./rule";

const DESCRIPTIONS: Record<Exclude<Effect, "only">, string> = {
  skipped: "skipped",
  todo: "marked todo",
  failing: "expected to fail",
  panics: "expected to fail",
  returns: "cut short by an early return",
};

export function skippedTests(change: Change): Finding[] {
  const { kept, newTests } = compareTests(change);
  const off = new Map<TestCase, string>();
  const sometimes: TestCase[] = [];
  const focused: TestCase[] = [];
  for (const [before, test] of [...kept, ...newTests.map((test) => [undefined, test] as const)]) {
    if (before?.parent ?? test.parent) continue;
    if (test.marks.some(isOnly) && !before?.marks.some(isOnly)) focused.push(test);
    if (before && isDisabled(before)) continue;
    const marks = test.marks.filter((mark) => !isOnly(mark) && (before || mark.effect !== "panics"));
    const had = before?.marks.filter((mark) => !isOnly(mark)) ?? [];
    const added = marks.filter((mark) => !had.some((other) => isSame(mark, other)));
    // A changed condition, or a condition on a new test, may be right. That is for the reviewer to decide.
    const mark =
      added.find(({ condition }) => !condition) ?? (before && marks.length > had.length ? added[0] : undefined);
    if (mark && mark.effect !== "only") off.set(test, DESCRIPTIONS[mark.effect]);
    else if (added.length > 0) sometimes.push(test);
  }
  return [
    ...perFile(
      [...off.keys()],
      { kind: "tests-skipped", severity: "block" },
      (tests, inFile) => `${tests} ${[...new Set(inFile.map((test) => off.get(test)))].join(" or ")}`,
    ),
    ...perFile(
      focused,
      { kind: "tests-focused", severity: "block" },
      (tests) => `${tests} marked "only", which skips the others`,
    ),
    ...perFile(
      sometimes,
      { kind: "conditional-skip", severity: "notice" },
      (tests) => `${tests} skipped or expected to fail under a new condition`,
    ),
  ];
}

function isOnly({ effect }: Mark): boolean {
  return effect === "only";
}

function isSame(one: Mark, other: Mark): boolean {
  return one.effect === other.effect && withoutLayout(one.condition ?? "") === withoutLayout(other.condition ?? "");
}
