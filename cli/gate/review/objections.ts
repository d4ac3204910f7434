import { brief } from "../../system/text";
import type { Defect, Review, ReviewerTest, Trial } from "../../tasks/receipt";
import type { Answer } from "./answer";

const MAX_CONCERNS = 3;

/** A test, at the path where it was tried, and the result. */
export interface TriedTest {
  test: ReviewerTest;
  testRun: Trial;
}

/** What decides whether a defect refuses the work. */
export interface ObjectionRules {
  /** `review.defects` is `note`. */
  onlyNoteDefects: boolean;
  /** Absent where a reviewer's tests are not run. */
  runTest?: (test: ReviewerTest) => Promise<TriedTest>;
  /** Whether the last rejection did not name this defect, though its lines were the same then. */
  isLate?: (defect: Defect) => boolean;
}

type Provable = Pick<Defect, "test" | "testRun">;

/**
 * Runs the reviewer's tests, and turns the defects that do not refuse the work into concerns. An unmet criterion stays
 * unmet, whatever its test shows.
 */
export async function weighObjections(answer: Answer, rules: ObjectionRules): Promise<Answer> {
  const tried = async <T extends Provable>(objection: T): Promise<T> => {
    if (!objection.test) return objection;
    const { test, testRun } = (await rules.runTest?.(objection.test)) ?? {};
    return { ...objection, test: testRun?.result === "red" ? test : null, testRun };
  };
  const criteria: Answer["criteria"] = [];
  for (const criterion of answer.criteria) criteria.push(await tried(criterion));

  const defects: Defect[] = [];
  const noted: string[] = [];
  for (const reported of answer.defects) {
    const defect = rules.onlyNoteDefects ? reported : await tried(reported);
    const why = whyOnlyNoted(defect, rules);
    if (why) noted.push(`${describeDefect(defect)} (${why})`);
    else defects.push(defect);
  }
  // A defect is never dropped to make room.
  const own = answer.concerns.slice(0, Math.max(0, MAX_CONCERNS - noted.length));
  return { ...answer, criteria, defects, concerns: [...noted, ...own] };
}

function whyOnlyNoted(defect: Defect, { onlyNoteDefects, isLate }: ObjectionRules): string | undefined {
  if (onlyNoteDefects) return "review.defects is note";
  if (defect.testRun?.result === "green") return "disproved: the reviewer's own test passes";
  if (defect.testRun?.result !== "red" && isLate?.(defect))
    return "raised after a rejection, in lines that had not changed, with no failing test";
  return undefined;
}

/** Why a review rejects the work, one line for each objection. `texts` are the criteria. */
export function describeObjections(
  { reviewer, criteria, vetoes, defects }: Review,
  texts: readonly string[],
): string[] {
  const unmet = criteria
    .filter(({ met }) => !met)
    .map((criterion) => {
      const { index, reason } = criterion;
      const text = brief(texts[index - 1] ?? "unnamed", 200);
      return `${reviewer}: criterion ${index} (${text}) is not met: ${reason || "no reason given"}${describeProof(criterion)}`;
    });
  return [
    ...unmet,
    ...defects.map((defect) => `${reviewer} found a defect: ${describeDefect(defect)}${describeProof(defect)}`),
    ...vetoes.map(({ path, reason }) => `${reviewer} vetoes${path && ` ${path}`}: ${reason || "no reason given"}`),
  ];
}

function describeDefect({ path, line, kind, input, expected, got }: Defect): string {
  const place = [kind, path && `in ${path}${line ? `:${line}` : ""}`].filter(Boolean).join(" ");
  const facts = Object.entries({ input, expected, got }).flatMap(([name, text]) =>
    text ? `${name}: ${brief(text, 300)}` : [],
  );
  return [place, ...facts].filter(Boolean).join("; ");
}

function describeProof({ test, testRun }: Provable): string {
  if (test) return ` (proved by ${test.path})`;
  return testRun ? ` (the reviewer's test does not prove it: ${testRun.detail})` : "";
}

/** The tests that failed on an assertion. Two objections may share one. */
export function redTestsOf(reviews: readonly Review[]): ReviewerTest[] {
  const tests = reviews.flatMap(({ criteria, defects }) => [...criteria, ...defects]).flatMap(({ test }) => test ?? []);
  return [...new Map(tests.map((test) => [test.path, test])).values()];
}
