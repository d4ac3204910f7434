import { plain } from "../../system/text";
import { withoutPrefix } from "./streams";

/** How each runner reports a failed assertion, as opposed to any other error. */
const FAILED_ASSERTION = [
  // node:assert, chai, vitest, unittest and JUnit
  /^[#\s]*([\w.]+\.)?Assertion(Failed)?Error\b|^\s+code: 'ERR_ASSERTION'$/,
  // jest and Playwright
  /^\s+(Error: )?expect\(.*\)\.\w+/,
  // pytest
  /^(E\s+|FAILED .* - )(assert\b|AssertionError\b|Failed: )/,
  // go test
  /^\s+\w+_test\.go:\d+: /,
  // cargo test
  /^assertion (`.*` )?failed\b/,
];

export function failedOnAssertion(output: string): boolean {
  const lines = plain(output).split("\n");
  return lines.some((line) => FAILED_ASSERTION.some((pattern) => pattern.test(withoutPrefix(line.slice(0, 500)))));
}
