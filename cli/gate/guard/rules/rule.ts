import { groupBy } from "../../../system/objects";
import { count, someOf } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import type { TestCase } from "../source/files";

/** Receipts store a finding's message, and `verify --base` compares it with a new one. So do not reword a `block`. */
export type Rule = (change: Change, prefix: string) => Finding[];

/** One finding for each file that the tests are in. `describe` gets "2 tests" and those tests. Their names are added. */
export function perFile(
  tests: readonly TestCase[],
  { kind, severity }: Pick<Finding, "kind" | "severity">,
  describe: (amount: string, inFile: readonly TestCase[]) => string,
): Finding[] {
  return [...groupBy(tests, ({ source }) => source.path)].map(([path, inFile]) => {
    const { source, file, start } = inFile[0];
    const names = inFile.map(({ name }) => `"${name}"`);
    const message = `${describe(count(names.length, "test"), inFile)}: ${someOf(names)}`;
    // A removed test has no line in the new file.
    return {
      kind,
      severity,
      path,
      ...(source === file.after?.source && { line: source.line(source.next(start)) }),
      message,
    };
  });
}
