import { fromTotal, fromWords, type Tally } from "./tally";

/** The summaries of the runners in `SUITES`. Each match of `summary` gives one tally. */
export const STACK_SUMMARIES: readonly { name: string; summary: RegExp; tally(text: string): Tally }[] = [
  {
    name: "minitest",
    summary: /^\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/gm,
    tally: (text) => fromTotal(before(text, "runs"), before(text, "failures|errors"), before(text, "skips")),
  },
  {
    name: "test-unit",
    summary: /^\d+ tests, \d+ assertions, \d+ failures, \d+ errors, \d+ pendings, \d+ omissions/gm,
    tally: (text) =>
      fromTotal(before(text, "tests"), before(text, "failures|errors"), before(text, "pendings|omissions")),
  },
  {
    name: "rspec",
    summary: /^Finished in .*\(files took .*\n\d+ examples?, \d+ failures?.*/gm,
    tally: (text) => ({
      ...fromTotal(before(text, "example"), before(text, "failure"), before(text, "pending")),
      failed: before(text, "failure|error"),
    }),
  },
  {
    name: "phpunit",
    summary: /^OK \(\d+ tests?, \d+ assertions?\)$|^Tests: \d+, Assertions: \d+.*|^No tests executed!$/gm,
    tally: (text) =>
      fromTotal(
        before(text, "test") + after(text, "Tests"),
        after(text, "Errors|Failures"),
        after(text, "Skipped|Incomplete"),
      ),
  },
  {
    name: "pest",
    summary: /^Tests: +\d+ [a-z].* \(\d+ assertions?\)$/gm,
    tally: (text) => ({
      passed: before(text, "passed|deprecated|warning|notice|risky"),
      failed: before(text, "failed"),
      skipped: before(text, "skipped|incomplete|todo"),
    }),
  },
  {
    name: "dotnet test",
    summary: /^(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: .*|^Test summary: total: \d+, .*/gm,
    tally: (text) => fromTotal(after(text, "[Tt]otal"), after(text, "[Ff]ailed"), after(text, "[Ss]kipped")),
  },
  {
    name: "exunit",
    summary:
      /(?<=^Finished in .*\n)(?:\d+ (?:doctests?|propert(?:y|ies)|tests?|features?), )+\d+ failures?(?:, \d+ \w+)*/gm,
    tally: (text) =>
      fromTotal(
        before(text, "doctest|propert|test|feature"),
        before(text, "failure|invalid"),
        before(text, "skipped|excluded"),
      ),
  },
  {
    name: "dart test",
    summary: /\+\d+(?: ~\d+)?(?: -\d+)?: (?:All (?:other )?tests (?:passed!|skipped\.)|Some tests failed\.)$/gm,
    tally: (text) => ({
      passed: total(text, /\+(\d{1,9})/g),
      failed: total(text, /-(\d{1,9})/g),
      skipped: total(text, /~(\d{1,9})/g),
    }),
  },
  {
    name: "swift test",
    // XCTest prints such a line for each class too. Both frameworks count failed assertions, not failed tests.
    summary:
      /^Test Suite '(?:All|Selected) tests' \w+ at .*\nExecuted \d+ tests?, .*|\bTest run with \d+ tests? .*after .*/gm,
    tally(text) {
      const [all, skipped] = [total(text, /(?:Executed|run with) (\d{1,9})/g), before(text, "tests? skipped")];
      const failures = /\bfailed (at|after)\b/.test(text) ? Math.max(1, before(text, "failure|issue")) : 0;
      return fromTotal(all, Math.min(all, failures), skipped);
    },
  },
  {
    name: "ctest",
    // The total has the skipped tests in it, and not the disabled ones.
    summary:
      /^\d+% tests passed(?:, \d+ tests? failed)? out of \d+$(?:(?:\n(?!\d+% tests).*){0,40}?\nThe following tests did not run:(?:\n\d+ - .*)+)?|^No tests were found!!!$/gm,
    tally(text) {
      const listed = (state: string): number => text.split(`(${state})`).length - 1;
      const tally = fromTotal(total(text, /out of (\d{1,9})/g), before(text, "tests? failed"), listed("Skipped"));
      return { ...tally, skipped: tally.skipped + listed("Disabled") };
    },
  },
  {
    name: "deno test",
    summary: /^(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.*/gm,
    tally: fromWords,
  },
];

/** Adds up figures such as "2 failures". */
function before(text: string, words: string): number {
  return total(text, new RegExp(`\\b(\\d{1,9}) (?:${words})`, "g"));
}

/** Adds up figures such as "Failures: 2". */
function after(text: string, words: string): number {
  return total(text, new RegExp(`\\b(?:${words}): +(\\d{1,9})`, "g"));
}

function total(text: string, figure: RegExp): number {
  return [...text.matchAll(figure)].reduce((sum, [, amount]) => sum + Number(amount), 0);
}
