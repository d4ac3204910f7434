import { groupBy } from "../../../system/objects";
import { brief, count, someOf } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import type { TestCase } from "../source/files";

const MAX_NAMES = 5;

/** Receipts store a finding's message, and `verify --base` compares it with a new one. So do not reword a `block`. */
export type Rule = (change: Change, prefix: string) => Finding[];

export type Summary = Pick<Finding, "message" | "details">;

/** A message that names the first few items. Where it only counts the others, `details` has them all. */
export function summarize(lead: string, items: readonly string[], limit: number): Summary {
  return {
    message: `${lead} ${someOf(items, limit)}`,
    ...(items.length > limit && { details: items.map((item) => detail({ message: `${lead} ${item}` })) }),
  };
}

/** Puts a subject before a message, and before each of its cases. */
export function about(subject: string | undefined, { message, details }: Summary): Summary {
  return { message: `${subject} ${message}`, ...(details && { details: details.map((each) => `${subject} ${each}`) }) };
}

/** One case, as an entry of a finding's `details`. */
export function detail({ line, message }: Pick<Finding, "line" | "message">): string {
  return `${line ? `line ${line}: ` : ""}${brief(message, 500)}`;
}

/** Every case of some findings, once. */
export function casesOf(findings: readonly Pick<Finding, "line" | "message" | "details">[]): string[] {
  return [...new Set(findings.flatMap((finding) => finding.details ?? detail(finding)))];
}

/** One finding for each file that the tests are in. `describe` gets "2 tests" and those tests. Their names are added. */
export function perFile(
  tests: readonly TestCase[],
  { kind, severity }: Pick<Finding, "kind" | "severity">,
  describe: (amount: string, inFile: readonly TestCase[]) => string,
): Finding[] {
  return [...groupBy(tests, ({ source }) => source.path)].map(([path, inFile]) => {
    const { source, file, start } = inFile[0];
    const names = inFile.map(({ name }) => `"${name}"`);
    const message = `${describe(count(names.length, "test"), inFile)}: ${someOf(names, MAX_NAMES)}`;
    // A removed test has no line in the new file.
    return {
      kind,
      severity,
      path,
      ...(source === file.after?.source && { line: source.line(source.next(start)) }),
      message,
      ...(names.length > MAX_NAMES && { details: inFile.map(testDetail) }),
    };
  });
}

function testDetail({ source, file, start, title }: TestCase): string {
  const side = source === file.after?.source ? "" : " (before the change)";
  return detail({ line: source.line(source.next(start)), message: `"${title}"${side}` });
}
