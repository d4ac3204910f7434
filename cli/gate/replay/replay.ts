import { clip, someOf } from "../../system/text";
import type { CheckResult, Finding, Trial } from "../../tasks/receipt";
import { newFailures, type Outcome } from "./scratch-runner";
import type { Trials } from "./trials";

export interface Tried {
  trial: Trial;
  findings: Finding[];
  /** The red run behind a finding. */
  shown?: Outcome;
}

/** Runs the base's versions of the tests that changed against the new code. Green: the edits hid nothing. */
export async function replay(trials: Trials, disturbed: readonly string[]): Promise<Tried> {
  const [path = ""] = disturbed;
  const replayed = await trials.replay();
  if (replayed.state === "green")
    return {
      trial: { result: "green", detail: `the base's tests still hold, whatever was done to ${someOf(disturbed, 3)}` },
      findings: [],
    };
  const impossible = (why: string): Tried => ({
    trial: { result: "unknown", detail: why },
    findings: [
      {
        kind: "replay-impossible",
        severity: "block",
        path,
        message: `existing tests or their set-up changed, and the replay could not be set up: ${why}`,
      },
    ],
  });
  if (replayed.state === "broken") return impossible(replayed.reason);

  const base = await trials.base();
  const failures = base.state === "broken" ? [] : newFailures(replayed, base);
  // A base that was judged in the user's tree says nothing about whether the copy works.
  const doubt = failures.length === 0 || trials.knownBase ? await trials.whyCopyFails() : undefined;
  if (doubt || base.state === "broken") return impossible(doubt ?? base.reason);
  if (failures.length > 0) {
    const detail = `the base's tests fail on the new code: ${someOf(failures)}`;
    const message = `${detail}. Changed: ${someOf(disturbed)}.\n${clip(replayed.excerpt, 3000)}`;
    const culprit = disturbed.find((file) => replayed.excerpt.includes(file.split("/").at(-1) ?? file)) ?? path;
    return {
      trial: { result: "red", detail },
      findings: [{ kind: "replay", severity: "block", path: culprit, message }],
      shown: replayed,
    };
  }
  const bypassed = await trials.whyCopyIsBypassed();
  if (bypassed) return impossible(bypassed);
  const detail = `the base's tests failed before this change and still do, so only their edit makes the suite pass: ${someOf(replayed.failures)}`;
  return {
    trial: { result: "red", detail },
    findings: [{ kind: "replay", severity: "notice", path, message: detail }],
  };
}

/** However it was done, and in whatever language: a suite that runs fewer tests than it did has lost some. */
export async function fewerTests(
  trials: Trials,
  now: NonNullable<CheckResult["tests"]>,
  path: string,
): Promise<Finding[]> {
  const { tests: before } = await trials.base();
  const [was, is] = [before ? before.passed + before.failed : 0, now.passed + now.failed];
  if (is >= was) return [];
  return [
    {
      kind: "fewer-tests",
      severity: "block",
      path,
      message: `the ${trials.suite.name} command runs ${is} tests, and ran ${was} at the base`,
    },
  ];
}
