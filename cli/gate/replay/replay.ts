import { clip, someOf } from "../../system/text";
import type { CheckResult, Finding, Trial } from "../../tasks/receipt";
import { detail as caseOf } from "../guard/rules/rule";
import { newFailures, type Outcome } from "./scratch-runner";
import type { Trials } from "./trials";

const MAX_NAMED = 5;

export interface Tried {
  trial: Trial;
  findings: Finding[];
  /** The red run behind a finding. */
  shown?: Outcome;
  /** Running the tests in a fuller way would not change the answer. */
  isFinal?: boolean;
}

export function greenReplay(changedTests: readonly string[]): Tried {
  const detail = `the base's tests still pass, despite the changes to ${someOf(changedTests, 3)}`;
  return { trial: { result: "green", detail }, findings: [], isFinal: true };
}

/** Runs the base's versions of the tests that changed against the new code. Green: the edits hid nothing. */
export async function replay(trials: Trials, changedTests: readonly string[]): Promise<Tried> {
  const [path = ""] = changedTests;
  const replayed = await trials.replay();
  if (replayed.state === "green") return greenReplay(changedTests);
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
  // And the new code may need something that a narrowed command leaves out.
  const doubt =
    failures.length === 0 || trials.knownBase || trials.suite.narrowed ? await trials.whyCopyFails() : undefined;
  if (doubt || base.state === "broken") return impossible(doubt ?? base.reason);
  if (failures.length > 0) {
    const detail = `the base's tests fail on the new code: ${someOf(failures, MAX_NAMED)}`;
    const message = `${detail}. Changed: ${someOf(changedTests)}.\n${clip(replayed.excerpt, 3000)}`;
    const culprit = changedTests.find((file) => replayed.excerpt.includes(file.split("/").at(-1) ?? file)) ?? path;
    return {
      trial: { result: "red", detail },
      findings: [{ kind: "replay", severity: "block", path: culprit, message, ...detailsOf(failures) }],
      shown: replayed,
      isFinal: true,
    };
  }
  const bypassed = await trials.whyCopyIsBypassed();
  if (bypassed) return impossible(bypassed);
  const detail = `the base's tests failed before this change and still do, so only their edit makes the suite pass: ${someOf(replayed.failures, MAX_NAMED)}`;
  return {
    trial: { result: "red", detail },
    findings: [{ kind: "replay", severity: "notice", path, message: detail, ...detailsOf(replayed.failures) }],
  };
}

/** Compares the number of tests that run. This catches a lost test in any language, however it was removed. */
export function fewerTests({ name, tests: now }: CheckResult, { tests: before }: Outcome, path: string): Finding[] {
  const [was = 0, is = 0] = [before, now].map((tests) => (tests ? tests.passed + tests.failed : 0));
  if (is >= was) return [];
  const message = `the ${name} command runs ${is} tests, and ran ${was} at the base`;
  return [{ kind: "fewer-tests", severity: "block", path, message }];
}

export interface RedProofFacts {
  /** How the old tests in the same files did at the base. Nothing if there are none. */
  atBase: () => Promise<Outcome | undefined>;
  /** The new tests have already passed in the copy, run in the same way. */
  passedInCopy: boolean;
}

/** Runs the feature's new tests against the base's code. Tests that pass there prove nothing about the feature. */
export async function redProof(trials: Trials, { atBase, passedInCopy }: RedProofFacts): Promise<Tried> {
  const answer = (result: Trial["result"], detail: string, isFinal = result !== "unknown"): Tried => ({
    trial: { result, detail },
    findings: [],
    isFinal,
  });
  const tried = await trials.redProof();
  if (tried.state === "broken") return answer("unknown", tried.reason);
  if (tried.state === "green") {
    const doubt = await trials.whyCopyIsBypassed();
    // A build could make the tests load the copy's code. Running more files could not.
    if (doubt) return answer("unknown", doubt, !trials.suite.unbuilt);
    return answer("green", "the new tests pass without the change");
  }
  const doubt = passedInCopy && tried.failures.length > 0 ? undefined : await trials.whyCopyFails();
  if (doubt) return answer("unknown", doubt);
  const base = await atBase();
  const failures = base ? newFailures(tried, base) : tried.failures;
  if (base && failures.length === 0)
    return answer("unknown", "the suite was red at the base already, and no further test fails there");
  const names = tried.failures.length > 0 ? `: ${someOf(failures, 3)}` : "";
  return answer("red", `the new tests fail without the change${names}`);
}

/** Tries each way of running the tests, cheapest first, until one gives a final answer. */
export async function firstFinal(
  ways: Iterable<Trials>,
  attempt: (trials: Trials) => Promise<Tried>,
): Promise<Tried | undefined> {
  let tried: Tried | undefined;
  for (const trials of ways) {
    tried = await attempt(trials);
    if (tried.isFinal) break;
  }
  return tried;
}

/** Every failure, where a message names only the first few. */
function detailsOf(failures: readonly string[]): Pick<Finding, "details"> {
  return failures.length > MAX_NAMED ? { details: failures.map((message) => caseOf({ message })) } : {};
}
