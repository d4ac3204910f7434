import type { Change } from "../change/change";
import type { Outcome, ScratchRunner, Suite } from "./scratch-runner";
import type { Sides } from "./sides";

/** The trees that one suite can be tried on. */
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

  /** Why the copy cannot be believed when it is red: the work passes in the user's tree, and ought to there. */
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

  /** Why the copy cannot be believed to run the code that it holds. */
  async whyCopyIsBypassed(): Promise<string | undefined> {
    const entries = this.sides.ruined();
    const ruined =
      entries &&
      (await this.scratchRunner.run(this.suite, {
        label: "whether the copy's code is what loads",
        entries,
        newCode: true,
      }));
    return ruined?.state === "green" ? "the suite does not load the changed code from the scratch copy" : undefined;
  }
}
