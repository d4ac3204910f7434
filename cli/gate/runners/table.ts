import { countGo } from "./go";
import { countNode } from "./node";
import { fromTotal, fromWords, type Tally } from "./tally";

type Reader = (text: string, cwd?: string) => Tally[];

/** Each reads text that `outputStreams` has cleaned, and gives a tally for each summary in it. */
export const RUNNERS: readonly { name: string; read: Reader }[] = [
  { name: "node:test", read: countNode },
  { name: "vitest", read: summaries(/^Tests {2,}(?:no tests|\d+ [a-z].* \(\d+\))$|^No test files found, exiting/gm) },
  { name: "jest", read: summaries(/^Tests: +(?:\d+ [a-z]+, )*\d+ total$|^No tests found, exiting/gm) },
  {
    name: "mocha",
    read: summaries(/^\d+ passing \(\d+\w+\)(?:\n\d+ (?:pending|failing)$){0,2}|^Error: No test files found\b/gm),
  },
  {
    name: "playwright",
    read: onlyWith(
      /^Running \d+ tests? using \d+ workers?|^Error: No tests found\.?$/m,
      summaries(
        /^\d+ (?:passed \([\d.]+\w+\)|failed|flaky|skipped|interrupted|did not run)$|^Error: No tests found\.?$/gm,
      ),
    ),
  },
  {
    name: "bun",
    read: summaries(
      /^\d+ pass$(?:\n\d+ (?:skip|todo|filtered out)$){0,3}\n\d+ fail$|^No tests found!$|^error: 0 test files matching/gm,
    ),
  },
  {
    name: "pytest",
    read: summaries(
      /^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/gm,
    ),
  },
  {
    name: "unittest",
    // The verdict goes to stderr unbuffered, but a test's last print can still land between the two lines.
    read: summaries(
      /^Ran (\d{1,9}) tests? in [\d.]+s\n(?:.*\n){0,3}?(?:OK|FAILED|NO TESTS RAN)( \(.*\))?$/gm,
      unittest,
    ),
  },
  { name: "go test", read: countGo },
  { name: "cargo test", read: summaries(/^test result: (?:ok|FAILED)\. \d+ passed; .*/gm) },
  {
    name: "surefire",
    // The line for each class goes on to give its time, and is left out.
    read: summaries(
      /^(?:\[[A-Z]+\] )?(?:Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})(?:, Flakes: \d+)?|No tests to run\.|Tests are skipped\.)$/gm,
      ([, total = 0, failures = 0, errors = 0, skipped = 0]) =>
        fromTotal(Number(total), Number(failures) + Number(errors), Number(skipped)),
    ),
  },
];

function summaries(pattern: RegExp, tally = (match: RegExpExecArray): Tally => fromWords(match[0])): Reader {
  return (text) => [...text.matchAll(pattern)].map(tally);
}

/** For a summary too plain to be recognised by itself. */
function onlyWith(sign: RegExp, read: Reader): Reader {
  return (text) => (sign.test(text) ? read(text) : []);
}

function unittest([, total, details = ""]: RegExpExecArray): Tally {
  const figure = (name: string): number => Number(new RegExp(`(?:\\(|, )${name}=(\\d{1,9})`).exec(details)?.[1] ?? 0);
  return fromTotal(
    Number(total),
    figure("failures") + figure("errors") + figure("unexpected successes"),
    figure("skipped") + figure("expected failures"),
  );
}
