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
    // `artisan test` prints the same. Before Laravel 10, a line with the time follows, and no assertions are counted.
    summary:
      /^Tests: +\d+ [a-z]+(?:, \d+ [a-z]+)*(?: \(\d+ assertions?\)$|(?<!total)\nTime: )|^INFO +No tests found\.$/gm,
    tally: (text) => ({
      passed: before(text, "passed|deprecated|warning|notice|risky"),
      failed: before(text, "failed"),
      skipped: before(text, "skipped|incomplete|todo|pending"),
    }),
  },
  {
    name: "dotnet test",
    summary: anyOf(
      /^(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: .*/, // VSTest
      /^(?:(?:Passed|Failed|Skipped): \d+\n){1,3}Total time: /, // VSTest, with more verbosity
      /^Test summary: total: \d+, .*/, // the terminal logger
      /^total: \d+\nfailed: \d+\nsucceeded: \d+\nskipped: \d+$/, // Microsoft.Testing.Platform
      /^No test (?:is available in|matches the given testcase filter) /,
    ),
    tally: (text) => ({
      passed: after(text, "Passed|succeeded"),
      failed: after(text, "[Ff]ailed"),
      skipped: after(text, "[Ss]kipped"),
    }),
  },
  {
    name: "exunit",
    // Before Elixir 1.20, --slowest hides the summary.
    summary: anyOf(
      // Elixir 1.19 puts the excluded tests in brackets, and leaves them out of the total.
      /^(?<=^Finished in .*\n)(?:\d+ (?:doctests?|propert(?:y|ies)|tests?|features?), )*\d+ failures?(?:, \d+ \w+)*(?: \(\d+ excluded\))?$/,
      // From Elixir 1.20 on, the total has only the tests that ran.
      /^Result: (?:0 tests|(?:\d+\/)?\d+ passed)(?: \(.*\))?(?:, \d+ (?:invalid|skipped|excluded))*$/,
      /^There are no tests to run$/,
    ),
    tally(text) {
      const [failed, skipped] = [before(text, "failure|invalid"), before(text, "skipped|excluded")];
      const [, passed, ran = passed] = /^Result: (\d{1,9})(?:\/(\d{1,9}))?/.exec(text) ?? [];
      if (passed) return { passed: Number(passed), failed: failed + Number(ran) - Number(passed), skipped };
      const all = before(text, "doctest|propert|test|feature") + before(text, "excluded\\)");
      return fromTotal(all, failed, skipped);
    },
  },
  {
    name: "dart test",
    summary: anyOf(
      /\+\d+(?: ~\d+)?(?: -\d+)?: (?:All (?:other )?tests (?:passed!|skipped\.)|Some tests failed\.)$/,
      /^(?:🎉 |::error::)\d+ tests? passed(?:, \d+ (?:failed|skipped))*\.$/, // the default in GitHub Actions
      /^No tests (?:ran|were found)\.$/,
    ),
    tally: (text) => ({
      passed: total(text, /\+(\d{1,9})/g) + before(text, "tests? passed"),
      failed: total(text, /-(\d{1,9})/g) + before(text, "failed"),
      skipped: total(text, /~(\d{1,9})/g) + before(text, "skipped"),
    }),
  },
  {
    name: "xctest",
    summary: anyOf(
      /^Test Suite '(?:All|Selected) tests' \w+ at .*\nExecuted \d+ tests?, .*/, // Each class has such lines too.
      /^Testing \w+\.\w+\/test\w*$/, // With --parallel, only this for each test. Its "[1/9]" is taken for a prefix.
    ),
    tally(text) {
      const all = text.startsWith("Testing ") ? 1 : total(text, /Executed (\d{1,9})/g);
      // It counts failed assertions, not failed tests.
      return fromTotal(all, Math.min(all, before(text, "failure")), before(text, "tests? skipped"));
    },
  },
  {
    name: "swift testing",
    // The total has the skipped tests in it, and only the lines before it say which those are.
    summary: /(?:\bTest run started\.\n(?:(?!.*Test run started).*\n)*?\S* *)?\bTest run with \d+ tests? .*after .*/gm,
    tally(text) {
      const last = text.slice(text.lastIndexOf("Test run with "));
      const all = before(last, "test");
      const failed = last.includes(" failed after ") ? Math.max(1, before(last, "issue")) : 0;
      const skipped = text.match(/^\S+ +Test .* skipped(?:\.|: ".*)$/gm)?.length ?? 0;
      return fromTotal(all, Math.min(all, failed), skipped);
    },
  },
  {
    name: "ctest",
    // Each `add_test` is one test, however many cases its program has.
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
    // Only top-level tests count. Steps, such as each `it` in a `describe`, do not.
    summary: /^(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.*|^error: No test modules found$/gm,
    tally: fromWords,
  },
];

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gm");
}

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
