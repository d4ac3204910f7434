import type { CheckResult, Finding, Trial } from "../../tasks/receipt";
import type { Change } from "../change/change";
import { checksOf } from "../checks";
import { looksEndToEnd } from "../code-files";
import { needsRedTest, provingTests } from "../kinds/proof";
import { fewerTests, redProof, replay, Trials, type Tried } from "../replay/replay";
import type { Outcome, ScratchRunner } from "../replay/scratch-runner";
import { Sides } from "../replay/sides";
import { knownGreen } from "../results";
import type { Submission } from "../submission";
import { narrowedCommand } from "../suites/narrow";
import { isTestFile } from "../test-files";
import type { Replayed } from "../work/work";

/** A suite slower than this is run again only where that is necessary. */
const SLOW_SUITE_MS = 60_000;
const ISOLATES_FILES = /^(node:test|vitest|jest|playwright|cargo test)$/;

/** Runs the old tests on the new code (the replay) and the new tests on the old code (the red proof), and counts them. */
export async function replayStep(
  submission: Submission,
  change: Change,
  checks: readonly CheckResult[],
  scratchRunner: ScratchRunner,
): Promise<Replayed> {
  const { project, terms } = submission;
  const sides = new Sides(change, project.prefix, [terms.checks.test ?? [], terms.checks.e2e ?? []].flat());
  const suiteOf = (file: string): string =>
    terms.checks.e2e && (!terms.checks.test || looksEndToEnd(file)) ? "e2e" : "test";
  const baseTests = change.entries("base").flatMap(({ path }) => (isTestFile(path) ? path : []));
  const hadTests = (suite: string): boolean => baseTests.some((file) => suiteOf(file) === suite);

  const trialsOf = (name: string): Trials | undefined => {
    const [check, result] = [
      checksOf(terms).find((each) => each.name === name),
      checks.find((each) => each.name === name),
    ];
    return (
      check &&
      result &&
      new Trials(
        { ...check, durationMs: result.affected ? Number.POSITIVE_INFINITY : result.durationMs },
        scratchRunner,
        change,
        sides,
        judgedBase(submission, change, check.command),
      )
    );
  };

  const narrow = (trials: Trials, files: readonly string[]): Trials | undefined => {
    const command = narrowedCommand(trials.suite.command, [...new Set(files)], change, project.prefix);
    return command === undefined ? undefined : trials.narrowedTo(command);
  };

  const changedTests = [...sides.changedTests(), ...newNeighbours(change, checks)];
  const replays: Tried[] = [];
  for (const suite of ["test", "e2e"].filter(hadTests)) {
    const files = changedTests.filter((file) => suiteOf(file) === suite);
    const trials = files.length > 0 ? trialsOf(suite) : undefined;
    const selective = trials && files.every((file) => baseTests.includes(file)) ? narrow(trials, files) : undefined;
    if (trials) replays.push((await conclusive(selective, files)) ?? (await replay(trials, files)));
    else if (files.length > 0) replays.push(withoutCommand(files));
  }
  const findings = replays.flatMap((tried) => tried.findings);

  for (const { name, tests, durationMs } of checks.filter(
    (check) => /^(test|e2e)$/.test(check.name) && !check.affected,
  )) {
    const trials =
      tests && !change.isEmpty && (hadTests(name) || change.files.some(({ path }) => path.endsWith(".rs")))
        ? trialsOf(name)
        : undefined;
    const worthARun =
      changedTests.some((file) => suiteOf(file) === name) || (name === "test" && durationMs <= SLOW_SUITE_MS);
    if (trials && tests && (trials.knownBase || worthARun))
      findings.push(...(await fewerTests(trials, tests, changedTests[0] ?? change.files[0]?.path ?? "")));
  }

  const added = provingTests(submission, change);
  const suite = added.some((file) => suiteOf(file) === "test") ? "test" : "e2e";
  const inNewFiles = added.every((file) => !baseTests.includes(file));
  const proof = await proveRed(submission, added, hadTests(suite), () => {
    const trials = trialsOf(suite);
    return (trials && inNewFiles && trials.suite.durationMs > SLOW_SUITE_MS && narrow(trials, added)) || trials;
  });
  const worst = replays.find(({ trial }) => trial.result !== "green") ?? replays[0];
  return {
    findings: [
      ...findings,
      ...(terms.tdd === "strict" && needsRedTest(submission, change) ? strictFindings(proof, added, change) : []),
    ],
    replay: worst?.trial ?? null,
    redProof: proof,
    output: { tail: worst?.shown?.excerpt, log: worst?.shown?.log },
  };
}

/** A replay of only some files is enough if it is green, or shows a new failure. */
async function conclusive(trials: Trials | undefined, files: readonly string[]): Promise<Tried | undefined> {
  const tried = trials && (await replay(trials, files));
  return tried?.trial.result === "green" || tried?.shown ? tried : undefined;
}

/** Where test files share one process, a new one can patch what the old ones test. */
function newNeighbours(change: Change, checks: readonly CheckResult[]): string[] {
  const suite = checks.find(({ name }) => name === "test");
  if (!suite || suite.affected || suite.durationMs > SLOW_SUITE_MS || ISOLATES_FILES.test(suite.tests?.runner ?? ""))
    return [];
  return change.files.flatMap(({ before, path }) => (!before && isTestFile(path) && !looksEndToEnd(path) ? path : []));
}

/** The base is usually the tree that the last `done` judged, so its count is known without running anything. */
function judgedBase(submission: Submission, change: Change, command: string): Outcome | undefined {
  const known = knownGreen(submission, change.hash("base"), command);
  return known && { state: "green", tests: known.tests, failures: [], reason: "", excerpt: "" };
}

function withoutCommand(files: readonly string[]): Tried {
  const detail =
    "foreman knows no command that runs them; set one with `foreman config checks.test.command '<command>'`";
  const message = `existing tests changed, and the replay could not be set up: ${detail}`;
  return {
    trial: { result: "unknown", detail },
    findings: [{ kind: "replay-impossible", severity: "block", path: files[0] ?? "", message }],
  };
}

async function proveRed(
  { terms }: Submission,
  added: readonly string[],
  baseHadTests: boolean,
  trialsOf: () => Trials | undefined,
): Promise<Trial | null> {
  if (terms.tdd === "disabled" && !(terms.kind === "fix" && terms.tier === "light")) return null;
  if (added.length === 0) return { result: "skipped", detail: "the change adds no test" };
  if (!added.some(isTestFile)) return { result: "skipped", detail: "the new tests are inside source files" };
  const trials = trialsOf();
  if (!trials) return { result: "unknown", detail: "foreman knows no command that runs the new tests" };
  if (terms.tdd === "recommended" && !trials.suite.narrowed && trials.suite.durationMs > SLOW_SUITE_MS)
    return { result: "skipped", detail: "the whole suite is too slow to run again" };
  return redProof(trials, baseHadTests && !trials.suite.narrowed);
}

/** With no change at all, the code is being judged as it stands, and there is no base for a test to fail on. */
function strictFindings(proof: Trial | null, added: readonly string[], change: Change): Finding[] {
  const onlyInline = added.length > 0 && proof?.result === "skipped";
  if (proof?.result === "red" || onlyInline || change.isEmpty) return [];
  const message = `strict TDD asks for new tests that fail without the change, but ${proof?.detail}`;
  return [{ kind: "tdd", severity: "block", path: added[0] ?? change.files[0]?.path ?? "", message }];
}
