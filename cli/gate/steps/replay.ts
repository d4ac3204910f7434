import type { CheckResult, Finding, Trial } from "../../tasks/receipt";
import type { Change } from "../change/change";
import { checksOf } from "../checks";
import { looksEndToEnd } from "../code-files";
import { filesIn } from "../kinds/file-roles";
import { addsOnlyInlineTests, dependsOnRedProof, needsRedTest, provingTests } from "../kinds/proof";
import { testsAtRisk, testsConcerned } from "../replay/concerned";
import { fewerTests, firstFinal, greenReplay, redProof, replay, type Tried } from "../replay/replay";
import type { Outcome, ScratchRunner } from "../replay/scratch-runner";
import { Sides } from "../replay/sides";
import { type TrialSetting, Ways } from "../replay/ways";
import { ADHOC_ID, type Submission } from "../submission";
import { treeFiles } from "../suites/tree-files";
import { isTestFile } from "../test-files";
import type { Replayed } from "../work/work";

const ISOLATES_FILES = /^(node:test|vitest|jest|playwright|cargo test)$/;

/** The test or the e2e check, with its share of the files. */
interface SuiteFiles {
  name: string;
  /** Absent if the check did not run. */
  ways: Ways | undefined;
  baseTests: string[];
  /** The base's tests and set-up that changed. */
  edited: string[];
  /** The files that hold new tests. */
  added: string[];
}

/** A replay. If the new tests passed along with it, `withControl` is the id of the trials that need no control run. */
type ReplayResult = Tried & { withControl?: string };

/** Runs the old tests on the new code (the replay) and the new tests on the old code (the red proof), and counts them. */
export async function replayStep(
  submission: Submission,
  change: Change,
  checks: readonly CheckResult[],
  scratchRunner: ScratchRunner,
): Promise<Replayed> {
  const { project, terms } = submission;
  const sides = new Sides(change, project.prefix, [terms.checks.test ?? [], terms.checks.e2e ?? []].flat());
  const added = provingTests(submission, change);
  const suites = suitesOf({ submission, change, sides, scratchRunner }, checks, added);

  const replays: ReplayResult[] = [];
  const findings: Finding[] = [];
  for (const suite of suites) {
    const tried = suite.baseTests.length > 0 ? await replaySuite(suite, change) : undefined;
    if (tried) replays.push(tried);
    findings.push(...(tried?.findings ?? []), ...(await countSuite(suite, change)));
  }

  const withNewTests =
    suites.find(({ added }) => added.some(isTestFile)) ?? suites.find(({ added }) => added.length > 0);
  const wantsTest = needsRedTest(submission, change);
  const proof = withNewTests || wantsTest ? await proveRed(submission, withNewTests, replays) : null;
  // Work such as docs or a refactor is not expected to bring a test, so there is no proof to report as skipped.
  const isOnlyDocs = !change.isEmpty && filesIn("docs", change, project.prefix).length === change.files.length;
  const isAdhocWithNoKind = submission.feature?.id === ADHOC_ID && !terms.kind;
  const isNeedless = proof?.result === "skipped" && (!wantsTest || (isAdhocWithNoKind && isOnlyDocs));
  const worst = replays.find(({ trial }) => trial.result !== "green") ?? replays[0];
  return {
    findings: [...findings, ...(terms.tdd === "strict" && wantsTest ? strictFindings(proof, added, change) : [])],
    replay: worst?.trial ?? null,
    redProof: isNeedless ? null : proof,
    output: { tail: worst?.shown?.excerpt, log: worst?.shown?.log },
  };
}

function suitesOf(setting: TrialSetting, results: readonly CheckResult[], added: readonly string[]): SuiteFiles[] {
  const { terms } = setting.submission;
  const edited = setting.sides.changedTests();
  return ["test", "e2e"].map((name) => {
    const isOwn = (file: string): boolean =>
      (terms.checks.e2e && (!terms.checks.test || looksEndToEnd(file)) ? "e2e" : "test") === name;
    const check = checksOf(terms).find((each) => each.name === name);
    const result = results.find((each) => each.name === name);
    return {
      name,
      ways: check && result && new Ways(setting, check, result),
      baseTests: treeFiles(setting.change, "base").tests.filter(isOwn),
      edited: edited.filter(isOwn),
      added: [...new Set(added)].filter(isOwn),
    };
  });
}

async function replaySuite(suite: SuiteFiles, change: Change): Promise<ReplayResult | undefined> {
  const { ways, baseTests, edited, added } = suite;
  if (!ways) return edited.length > 0 ? withoutCommand(edited) : undefined;
  const isolates = ISOLATES_FILES.test(ways.result.tests?.runner ?? "");
  const neighbours = change.files.filter(
    ({ path, after }) => !isolates && suite.name === "test" && after && isTestFile(path) && !looksEndToEnd(path),
  );
  const changed = [...edited, ...neighbours.flatMap(({ before, path }) => (before ? [] : path))];
  if (changed.length === 0) return undefined;

  const atRisk = testsAtRisk(change, neighbours);
  if (atRisk === "all") return firstFinal(ways.whole(), (trials) => replay(trials, changed));
  const files = [...testsConcerned(change, edited), ...atRisk.filter((file) => baseTests.includes(file))];
  const narrowed = files.every((file) => baseTests.includes(file)) ? ways.only(files) : [];
  if (edited.length === 0 && narrowed.length === 0) {
    // Only new files. A runner that foreman cannot narrow may have ways of patching that it does not know either.
    if (ways.isSlow || (files.length === 0 && ways.only(changed).length > 0)) return undefined;
  }

  // Where files cannot affect each other, the new ones can run along, which saves the red proof its control run.
  if (isolates && narrowed.length > 0 && added.length > 0 && !added.some((file) => baseTests.includes(file))) {
    const [together] = ways.only([...files, ...added]);
    if ((await together?.replayWith(added))?.state === "green")
      return { ...greenReplay(changed), withControl: ways.only(added)[0]?.id };
  }
  return firstFinal([...narrowed, ...ways.whole()], (trials) => replay(trials, changed));
}

async function countSuite({ name, ways, baseTests, edited }: SuiteFiles, change: Change): Promise<Finding[]> {
  const hadTests = baseTests.length > 0 || change.files.some(({ path }) => path.endsWith(".rs"));
  if (!ways?.result.tests || ways.result.affected || change.isEmpty || !hadTests) return [];
  const isWorthARun = edited.length > 0 || (name === "test" && !ways.isSlow);
  const base = isWorthARun ? await ways.measureBase() : ways.base;
  return base ? fewerTests(ways.result, base, edited[0] ?? change.files[0]?.path ?? "") : [];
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
  submission: Submission,
  suite: SuiteFiles | undefined,
  replays: readonly ReplayResult[],
): Promise<Trial | null> {
  const { tdd } = submission.terms;
  const isRequired = tdd === "strict" || dependsOnRedProof(submission);
  if (tdd === "disabled" && !isRequired) return null;
  if (!suite) return { result: "skipped", detail: "the change adds no test" };
  const { ways, baseTests } = suite;
  const files = suite.added.filter(isTestFile);
  if (files.length === 0) return { result: "skipped", detail: "the new tests are inside source files" };
  if (!ways) return { result: "unknown", detail: "foreman knows no command that runs the new tests" };

  const oldFiles = files.filter((file) => baseTests.includes(file));
  const whole = ways.isSlow && !isRequired ? [] : ways.whole();
  const narrowed = ways.only(files);
  const tried = await firstFinal([...narrowed, ...whole], (trials) => {
    const at = narrowed.indexOf(trials);
    const atBase = async (): Promise<Outcome | undefined> => {
      if ((at < 0 ? baseTests : oldFiles).length === 0) return undefined;
      return ways.base?.state === "green" ? ways.base : (ways.only(oldFiles)[at] ?? trials).base();
    };
    return redProof(trials, { atBase, passedInCopy: replays.some(({ withControl }) => withControl === trials.id) });
  });
  return tried?.trial ?? { result: "skipped", detail: "the whole suite is too slow to run again" };
}

/** With no change at all, the code is being judged as it stands, and there is no base for a test to fail on. */
function strictFindings(proof: Trial | null, added: readonly string[], change: Change): Finding[] {
  if (proof?.result === "red" || addsOnlyInlineTests(change) || change.isEmpty) return [];
  const message = `strict TDD asks for new tests that fail without the change, but ${proof?.detail}`;
  return [{ kind: "tdd", severity: "block", path: added[0] ?? change.files[0]?.path ?? "", message }];
}
