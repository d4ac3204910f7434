import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { digest } from "../../system/digest";
import { withoutUsersVariables } from "../../system/environment";
import { checkResultSchema } from "../../tasks/receipt";
import { dataLeftByTests } from "../by-products/clean-slate";
import type { Change } from "../change/change";
import { Copy } from "../change/copy";
import type { Snapshot } from "../change/snapshot";
import type { TreeEntry } from "../change/trees";
import { type Check, type CheckSetting, ranNoTest, runCheck } from "../checks";
import { KeptResults } from "../results";
import { runLeniently } from "../run-checks";
import { failedOnAssertion } from "../runners/assertions";
import { failedTests } from "../runners/failures";
import type { Submission } from "../submission";
import { copyEnvironment, type Extras, findExtras, provision } from "./provision";

const outcomeSchema = z.object({
  /** `broken`: it timed out, or a tool was missing. */
  state: z.enum(["green", "red", "broken"]),
  tests: checkResultSchema.shape.tests,
  failures: z.array(z.string()),
  failedOnAssertion: z.optional(z.boolean()),
  /** Why it was not green, and the output that shows it. */
  reason: z.string(),
  excerpt: z.string(),
  log: z.optional(z.string()),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export interface Suite extends Check {
  /** How long it took in the user's tree. */
  durationMs: number;
  /** The command names test files, and must be seen to run some. */
  narrowed?: boolean;
  /** Nothing is built for it. Tests may skip themselves for that, so no more may be skipped than in the user's tree. */
  unbuilt?: { skipped: number };
}

export interface Experiment {
  /** Says what is being tried, such as "the base's tests on the new code". */
  label: string;
  entries: readonly TreeEntry[];
  /** Whether the code is the working tree's, so that what was built there fits it. */
  newCode: boolean;
  /** A failure would count against the work, so a flaky test gets a second try. */
  oughtToPass?: boolean;
  /** It runs a model's code, so it gets none of the user's ignored files or variables, and less time. */
  isolated?: boolean;
}

export type Place = Pick<CheckSetting, "cwd" | "copyOf" | "env">;

/** Runs a suite in the scratch copy, on any set of files. The user's tree is only read. */
export class ScratchRunner {
  private extras: Extras | undefined;
  private readonly kept: KeptResults<Outcome>;

  constructor(
    private readonly submission: Submission,
    private readonly change: Change,
    private readonly snapshot: Snapshot,
    private readonly copy: Copy,
  ) {
    this.kept = new KeptResults(submission, "trials-2", outcomeSchema);
  }

  async run(suite: Suite, experiment: Experiment): Promise<Outcome> {
    const { project, terms } = this.submission;
    const files = experiment.entries.map(({ mode, id, path }) => `${path} ${mode} ${id}`).sort();
    const key = [digest(files), project.prefix, suite.command, terms.checks.build, terms.knownFailures];
    if (suite.unbuilt) key.push("unbuilt");
    if (experiment.isolated) key.push("isolated");
    // A red run may be caused by what was installed at the time, so it is kept for this judged tree only.
    const known = this.kept.get(key) ?? this.kept.get([...key, this.change.tree]);
    if (known) return known;
    const outcome = await this.runAfresh(suite, experiment);
    if (outcome.state !== "broken")
      this.kept.put(outcome.state === "green" ? key : [...key, this.change.tree], outcome);
    return outcome;
  }

  /**
   * Says where each of one round of the gate's checks runs. If the working tree has changes that the commit will lack,
   * that is a copy of the judged tree. A build whose result the round has reused is run there again, for its output.
   */
  placeForChecks(): (check: Check) => Promise<Place | undefined> {
    const { terms, timeouts, logFolder, progress } = this.submission;
    // This needs a copy of its own: after a red check the shared one is turned into the base, and the check may run again.
    const copy = new Copy(this.change.repository, path.join(this.copy.scratch, "checks"));
    let place: Place | undefined;
    let command = terms.checks.build;
    return async ({ name }) => {
      if (this.snapshot.aside.length === 0) return undefined;
      place ??= this.prepare(copy, { entries: this.change.entries("tree"), newCode: true });
      if (["typecheck", "lint"].includes(name)) return place;
      if (command && name !== "build")
        await runCheck({ name: "build", command }, { ...place, timeoutSeconds: timeouts.check, logFolder, progress });
      command = undefined;
      return place;
    };
  }

  private prepare(copy: Copy, { entries, newCode, isolated }: Omit<Experiment, "label">): Place {
    const { project, terms } = this.submission;
    const { cache, excluded } = this.snapshot.untracked;
    this.extras ??= findExtras(this.change.repository, [...cache, ...excluded], dataLeftByTests(project));
    const extras = isolated ? { installed: this.extras.installed, local: [], outputs: [] } : this.extras;
    provision(copy, entries, extras, newCode && !terms.checks.build);
    // With a slash at its end, the folder would not be removed from the names of failed tests.
    const cwd = path.resolve(copy.top, project.prefix);
    fs.mkdirSync(cwd, { recursive: true });
    const hidden = isolated && withoutUsersVariables(fs.mkdtempSync(path.join(copy.scratch, "home-")));
    return { cwd, copyOf: project, env: { ...hidden, ...copyEnvironment(project, copy, entries) } };
  }

  private async runAfresh(suite: Suite, experiment: Experiment): Promise<Outcome> {
    const { terms, timeouts, logFolder, progress } = this.submission;
    const { label, oughtToPass, isolated } = experiment;
    progress(`Trying ${label}`);
    const place = this.prepare(this.copy, { ...experiment, newCode: experiment.newCode && !suite.unbuilt });
    // Tests can wait for ever on code that they were not written for. A cold build can take minutes.
    const seconds = isolated ? 120 + Math.ceil(suite.durationMs / 500) : 600 + Math.ceil(suite.durationMs / 100);
    const { cwd } = place;
    const setting = {
      ...place,
      logFolder: path.join(logFolder, label.replace(/\W+/g, "-").slice(-100)),
      timeoutSeconds: Math.min(timeouts.check, seconds),
      progress: () => {},
    };
    const attempt = async (check: Check): Promise<Outcome> => {
      const leniency = { known: terms.knownFailures, retry: oughtToPass === true };
      const { result, stop, output } = await runLeniently({ ...check, needsTests: undefined }, setting, leniency);
      const ranNothing = suite.narrowed && check === suite && (!result.tests || ranNoTest(result));
      const skippedMore = suite.unbuilt && (result.tests?.skipped ?? 0) > suite.unbuilt.skipped;
      const state = stop?.outcome === "refused" ? "red" : stop || ranNothing || skippedMore ? "broken" : "green";
      const failures = stop || result.knownFailures ? failedTests(output, cwd) : [];
      return {
        state,
        tests: result.tests,
        failures,
        failedOnAssertion: state === "red" && failedOnAssertion(output),
        reason: stop?.reasons[0] ?? "",
        excerpt: stop?.tail ?? "",
        log: stop?.log,
      };
    };
    // A build that fails may only mean that the old tests' types do not fit the new code. The suite's own result says more.
    if (terms.checks.build && suite.name !== "build" && !suite.unbuilt)
      await attempt({ name: "build", command: terms.checks.build });
    return attempt(suite);
  }
}

/** What fails now and did not before. Where a runner names no tests, more failures than before count. */
export function newFailures(now: Outcome, before: Outcome): string[] {
  if (now.state === "green") return [];
  const named = now.failures.filter((name) => !before.failures.includes(name));
  const worse =
    before.state === "green" || (now.failures.length === 0 && (now.tests?.failed ?? 0) > (before.tests?.failed ?? 0));
  return named.length > 0 ? named : worse ? [now.reason] : [];
}
