import type { CheckResult } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { Check } from "../checks";
import { knownGreen } from "../results";
import type { Submission } from "../submission";
import { narrowedCommand, withoutLint } from "../suites/narrow";
import type { Outcome, ScratchRunner, Suite } from "./scratch-runner";
import type { Sides } from "./sides";
import { Trials } from "./trials";

/** A suite slower than this is run again as a whole only where that is necessary. */
const SLOW_SUITE_MS = 60_000;

export interface TrialSetting {
  submission: Submission;
  change: Change;
  sides: Sides;
  scratchRunner: ScratchRunner;
}

/** The ways to run a check's tests in the scratch copy. Each list has the cheapest first. */
export class Ways {
  readonly isSlow: boolean;
  /** How the whole suite did at the base, if that is known. */
  base: Outcome | undefined;
  private readonly suite: Suite;
  /** The base is usually the tree that the last `done` judged, so its count is known without running anything. */
  private readonly judgedBase: Outcome | undefined;

  constructor(
    private readonly setting: TrialSetting,
    check: Check,
    readonly result: CheckResult,
  ) {
    this.suite = { ...check, durationMs: result.affected ? Number.POSITIVE_INFINITY : result.durationMs };
    this.isSlow = this.suite.durationMs > SLOW_SUITE_MS;
    const known = knownGreen(setting.submission, setting.change.hash("base"), check.command);
    this.judgedBase = known && { state: "green", tests: known.tests, failures: [], reason: "", excerpt: "" };
    this.base = this.judgedBase;
  }

  /** These test files alone: without a build, then with it. Empty where the command cannot be narrowed. */
  only(files: readonly string[]): Trials[] {
    const { change, submission } = this.setting;
    const [unbuilt, built] = [true, false].map((withoutBuild) =>
      narrowedCommand(this.suite.command, [...new Set(files)], change, submission.project.prefix, {
        inSuiteOnly: true,
        withoutBuild,
      }),
    );
    const hasBuild = unbuilt !== built || submission.terms.checks.build !== undefined;
    const skipped = this.result.tests?.skipped ?? 0;
    return [
      ...(unbuilt && hasBuild ? [this.trials({ command: unbuilt, narrowed: true, unbuilt: { skipped } })] : []),
      ...(built ? [this.trials({ command: built, narrowed: true })] : []),
    ];
  }

  /** The whole suite: without its lint, then just as the check ran it. */
  whole(): Trials[] {
    const command = withoutLint(this.suite.command, this.setting.change, this.setting.submission.project.prefix);
    return [...(command ? [{ command, narrowed: true }] : []), {}].map((how) => this.trials(how, this.judgedBase));
  }

  /** Runs the whole suite at the base, unless its result is known. */
  async measureBase(): Promise<Outcome | undefined> {
    for (const trials of this.base ? [] : this.whole()) {
      const outcome = await trials.base();
      if (outcome.tests || !this.base) this.base = outcome;
      if (outcome.state === "green") break;
    }
    return this.base;
  }

  private trials(how: Partial<Suite>, knownBase?: Outcome): Trials {
    const { scratchRunner, change, sides } = this.setting;
    return new Trials({ ...this.suite, ...how }, scratchRunner, change, sides, knownBase);
  }
}
