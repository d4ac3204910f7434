import { count, someOf } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import type { TestCase } from "../source/files";

export type Rule = (change: Change, prefix: string) => Finding[];

/** One finding for each file that the tests are in. `says` gets "2 tests", and the names follow it. */
export function perFile(
  tests: readonly TestCase[],
  { kind, severity }: Pick<Finding, "kind" | "severity">,
  says: (amount: string) => string,
): Finding[] {
  const byPath = new Map<string, TestCase[]>();
  for (const test of tests) byPath.get(test.source.path)?.push(test) ?? byPath.set(test.source.path, [test]);
  return [...byPath].map(([path, [first, ...others]]) => {
    const names = [first, ...others].map((test) => `"${test?.name}"`);
    const line =
      first?.source === first?.file.after?.source ? first?.source.line(first.source.next(first.start)) : undefined;
    return {
      kind,
      severity,
      path,
      ...(line && { line }),
      message: `${says(count(names.length, "test"))}: ${someOf(names)}`,
    };
  });
}
