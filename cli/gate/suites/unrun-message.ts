import { someOf } from "../../system/text";
import type { UnrunTests } from "../../tasks/receipt";

export function describeUnrun(unrun: readonly UnrunTests[]): string {
  const kinds = unrun.map(({ language, path: file }) => (language === "other" ? file : `${language} (${file})`));
  return `No check runs these tests: ${someOf(kinds, 5)}.`;
}

export const UNRUN_REMEDY =
  "Make testCommand in ai/capabilities.json run them, joining commands with &&; `foreman scan` sets it for the languages that it knows. A user who wants them left out says so once, before a claim: `foreman config allowUnrunTests true`.";
