import type { Change } from "../change/change";
import type { Outcome, ScratchRunner, Suite } from "./scratch-runner";
import type { Sides } from "./sides";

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

  /** Equal for trials that run the same tests in the same way. */
  get id(): string {
    return JSON.stringify([this.suite.command, this.suite.unbuilt]);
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

  /** The replay and the red proof's control in one run. Only a green result says anything. */
  replayWith(added: readonly string[]): Promise<Outcome> {
    return this.scratchRunner.run(this.suite, {
      label: "the base's tests and the new ones on the new code",
      entries: this.sides.newCodeOldTestsAnd(added),
      newCode: true,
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
