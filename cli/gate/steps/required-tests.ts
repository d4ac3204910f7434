import picomatch from "picomatch";
import type { Change } from "../change/change";
import { looksEndToEnd } from "../code-files";
import { addedTests } from "../guard/test-cases";
import type { Submission } from "../submission";
import { isTestFile } from "../test-files";
import type { Stop } from "../verdict";

/** Holds a feature to its `testRequirements` and `e2eTags`, before anything is run. */
export function missingTests({ project: { prefix }, terms }: Submission, change: Change): Stop | undefined {
  const { unit, e2e } = terms.requiredTests;
  if ((e2e !== undefined || terms.e2eTags.length > 0) && !terms.checks.e2e) {
    return {
      code: "check-could-not-run",
      outcome: "unverified",
      step: "checks",
      reasons: ["The feature has to be seen working end to end, and foreman knows no e2e command."],
      remedy: "Add an e2e script and run `foreman scan`, or set e2eInfo.command in ai/capabilities.json.",
    };
  }
  if (unit === undefined && e2e === undefined) return undefined;

  const files = change
    .entries("tree")
    .flatMap(({ path }) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  // Code that is judged as it stands has no new tests; those that it has will do.
  const brought = change.isEmpty ? files.filter(isTestFile) : addedTests(change).map(({ path }) => path);
  const reasons = Object.entries({ unit, e2e }).flatMap(([kind, pattern]) => {
    if (pattern === undefined) return [];
    if (pattern !== "")
      return files.some((file) => picomatch.isMatch(file, pattern, { dot: true }))
        ? []
        : `It requires ${kind} tests, and no file matches ${pattern}`;
    return brought.some((file) => kind === "unit" || looksEndToEnd(file))
      ? []
      : `It requires ${kind} tests, and the change adds none`;
  });
  return reasons.length > 0
    ? { code: "tests-missing", outcome: "refused", step: "checks", reasons, remedy: "Write those tests." }
    : undefined;
}
