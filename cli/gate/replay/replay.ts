import { clip, someOf } from "../../system/text";
import type { CheckResult, Finding, Trial } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { ScratchRunner, Suite } from "./scratch-runner";
import { newFailures, type Outcome } from "./scratch-runner";
import type { Sides } from "./sides";

export interface Tried {
  trial: Trial;
  findings: Finding[];
  /** The red run behind a finding. */
  shown?: Outcome;
}

/** Runs the base's versions of the tests that changed against the new code. Green: the edits hid nothing. */
export async function replay(trials: Trials, changedTests: readonly string[]): Promise<Tried> {
  const [path = ""] = changedTests;
  const replayed = await trials.replay();
  if (replayed.state === "green")
    return {
      trial: {
        result: "green",
        detail: `the base's tests still pass, despite the changes to ${someOf(changedTests, 3)}`,
      },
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
    const message = `${detail}. Changed: ${someOf(changedTests)}.\n${clip(replayed.excerpt, 3000)}`;
    const culprit = changedTests.find((file) => replayed.excerpt.includes(file.split("/").at(-1) ?? file)) ?? path;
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

/** Compares the number of tests that run. This catches a lost test in any language, however it was removed. */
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

/** Runs the feature's new tests against the base's code. Tests that pass there prove nothing about the feature. */
export async function redProof(trials: Trials, baseHadTests: boolean): Promise<Trial> {
  const unknown = (detail: string): Trial => ({ result: "unknown", detail });
  const tried = await trials.redProof();
  if (tried.state === "broken") return unknown(tried.reason);
  if (tried.state === "green") {
    const doubt = await trials.whyCopyIsBypassed();
    return doubt ? unknown(doubt) : { result: "green", detail: "the new tests pass without the change" };
  }
  const doubt = await trials.whyCopyFails();
  if (doubt) return unknown(doubt);
  const failures = baseHadTests ? newFailures(tried, await trials.base()) : tried.failures;
  if (baseHadTests && failures.length === 0)
    return unknown("the suite was red at the base already, and no further test fails there");
  return {
    result: "red",
    detail: `the new tests fail without the change${tried.failures.length > 0 ? `: ${someOf(failures, 3)}` : ""}`,
  };
}

/** Runs one suite on each mix of old and new code and tests. */
export class Trials {
  constructor(
    readonly suite: Suite,
    private readonly scratchRunner: ScratchRunner,
    private readonly change: Change,
    private readonly sides: Sides,
    /** How the suite did when the base was itself judged, if it was. */
    readonly knownBase: Outcome | undefined,
  ) {}

  /** The same trials with a command that runs only some of the tests. */
  narrowedTo(command: string): Trials {
    return new Trials(
      { ...this.suite, command, narrowed: true },
      this.scratchRunner,
      this.change,
      this.sides,
      undefined,
    );
  }

  async base(): Promise<Outcome> {
    return (
      this.knownBase ??
      this.scratchRunner.run(this.suite, { label: "the base", entries: this.change.entries("base"), newCode: false })
    );
  }

  replay(): Promise<Outcome> {
    return this.scratchRunner.run(this.suite, {
      label: "the base's tests on the new code",
      entries: this.sides.newCodeOldTests(),
      newCode: true,
      oughtToPass: true,
    });
  }

  redProof(): Promise<Outcome> {
    return this.scratchRunner.run(this.suite, {
      label: "the new tests on the base's code",
      entries: this.sides.oldCodeNewTests(),
      newCode: false,
    });
  }

  /** A failure in the copy counts only if the unchanged work passes there. If it does not, this says why. */
  async whyCopyFails(): Promise<string | undefined> {
    const control = await this.scratchRunner.run(this.suite, {
      label: "the work in a scratch copy",
      entries: this.change.entries("tree"),
      newCode: true,
      oughtToPass: true,
    });
    return control.state === "green"
      ? undefined
      : `the work passes here but not in a scratch copy, where ${control.reason}${control.log ? ` (${control.log})` : ""}`;
  }

  /** Says so if the suite loads the user's tree in place of the copy's code. */
  async whyCopyIsBypassed(): Promise<string | undefined> {
    const entries = this.sides.broken();
    const broken =
      entries &&
      (await this.scratchRunner.run(this.suite, {
        label: "whether the copy's code is what loads",
        entries,
        newCode: true,
      }));
    return broken?.state === "green" ? "the suite does not load the changed code from the scratch copy" : undefined;
  }
}
