import path from "node:path";
import { isIgnored } from "../../system/git";
import { someOf } from "../../system/text";
import type { CheckResult, Finding, ReviewerTest, Trial } from "../../tasks/receipt";
import { type Change, linesNotIn } from "../change/change";
import { readBlobs, type TreeEntry, writeBlob } from "../change/trees";
import { INSTALL_FOLDER, looksEndToEnd } from "../code-files";
import type { Outcome, ScratchRunner, Suite } from "../replay/scratch-runner";
import { BROKEN_FILE } from "../replay/sides";
import type { Submission } from "../submission";
import { fileWords } from "../suites/file-words";
import { narrowedCommand } from "../suites/narrow";
import { fileOf, leafOf } from "../suites/own-tests";
import { isInTestFolder, isTestFile } from "../test-files";
import type { TriedTest } from "./objections";

const MAX_CHARACTERS = 20_000;
const HAS_ASSERTION = /assert|expect|should|raises|\bt\.\w+\(/i;
/** Such as `.test.js`, `_test.go` or `.py`. It may be empty. */
const NAME_ENDING = /([._-](test|spec))?(\.\w+)?$/i;
const IMPORT_LINE = /^\s*(import|from|use)\s|\brequire\(/;

/** The kind of finding for a reviewer's red test that is not yet green and in the suite. */
export const REVIEWER_TEST = "reviewer-test";

/**
 * Runs the tests that a reviewer wrote. They are a model's code, so each runs alone in the scratch copy, with no secrets.
 * A test may therefore fail only because it lacks a secret or an ignored file. `--explain` contests such a test.
 */
export class ReviewerTests {
  private readonly tried: ReviewerTest[] = [];

  constructor(
    private readonly submission: Submission,
    private readonly change: Change,
    private readonly scratchRunner: ScratchRunner,
  ) {}

  /** Whether the reviewer should be asked for tests at all. */
  get canRun(): boolean {
    return this.submission.runReviewerTests && this.submission.terms.checks.test !== undefined;
  }

  /** `red`: it fails on an assertion. `green`: it ran and passes. Anything else proves nothing. */
  async run(given: ReviewerTest, checks: readonly CheckResult[]): Promise<TriedTest> {
    const test = this.withFreePath(given);
    const obstacle = this.whyNotRun(test);
    if (obstacle) return { test, testRun: { result: "skipped", detail: `it was not run, because ${obstacle}` } };
    this.tried.push(test);
    return { test, testRun: await this.tryOut(test, checks, { isolated: true }) };
  }

  /** The red tests of earlier rejections that the work does not hold. It runs nothing. */
  missing(): Finding[] {
    return this.owed().flatMap((test) => {
      const why = this.whyMissing(test, this.textInTree(test));
      return why ? finding(test, why) : [];
    });
  }

  /** Of the others, those that still fail as the reviewer wrote them, or that the suite does not run. */
  async unmet(checks: readonly CheckResult[]): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const test of this.canRun ? this.owed() : []) {
      const text = this.textInTree(test);
      if (this.whyMissing(test, text)) continue;
      // The very same file has just run among the project's own tests.
      const isolated = linesNotIn(test.content, text).length > 0;
      const { result, detail } = await this.tryOut(test, checks, { isolated });
      if (result !== "green") findings.push(finding(test, `is not green: ${detail}`));
      else if (!(await this.isInSuite(test, checks))) findings.push(finding(test, "is not run by the test command"));
    }
    return findings;
  }

  private owed(): ReviewerTest[] {
    return this.submission.lastRejection?.tests ?? [];
  }

  private whyMissing({ content }: ReviewerTest, text: string | undefined): string | undefined {
    if (text === undefined) return "has not been added";
    // Without a run, nothing shows that a changed test still tests the same.
    if (!this.canRun && text.replaceAll("\r\n", "\n").trim() !== content.trim())
      return "was changed, and foreman may not run the original";
    return keepsEveryWord(content, text) ? undefined : "was changed by more than its formatting";
  }

  private idInTree(test: ReviewerTest): string | undefined {
    return this.change.entries("tree").find((entry) => entry.path === test.path)?.id;
  }

  private textInTree(test: ReviewerTest): string | undefined {
    const id = this.idInTree(test);
    return id && readBlobs(this.change.repository, [id]).get(id)?.toString();
  }

  /** Reviewers often choose the same name again. A number keeps the test apart from the file or test that has it. */
  private withFreePath({ path: wanted, content }: ReviewerTest): ReviewerTest {
    const otherTests = [...this.owed(), ...this.tried].filter((test) => test.content !== content);
    // Some file systems ignore case.
    const taken = new Set([...this.change.entries("tree"), ...otherTests].map((each) => each.path.toLowerCase()));
    let file = wanted;
    for (let number = 2; taken.has(file.toLowerCase()); number++) file = wanted.replace(NAME_ENDING, `_${number}$&`);
    return { path: file, content };
  }

  private whyNotRun({ path: file, content }: ReviewerTest): string | undefined {
    const { project, terms } = this.submission;
    const entries = this.change.entries("tree");
    const folder = path.posix.dirname(file);
    const isInside = file.startsWith(project.prefix) && !/^\/|(^|\/)\.|:/.test(file) && !INSTALL_FOLDER.test(file);
    if (!isInside || fileWords([file]) === undefined) return "its path is not a plain path inside the project";
    const hasTestsBeside = entries.some((entry) => path.posix.dirname(entry.path) === folder && isTestFile(entry.path));
    if (!isTestFile(file) || !(isInTestFolder(file) || hasTestsBeside)) return "it is not a test file in a test folder";
    if (terms.checks.e2e && looksEndToEnd(file)) return "it is an end-to-end test";
    if (entries.some((entry) => file.toLowerCase().startsWith(`${entry.path.toLowerCase()}/`)))
      return "its folder is a link, a submodule or a file";
    if (isIgnored(this.change.repository.top, file, { evenIfTracked: true })) return "git ignores its path";
    if (content.length > MAX_CHARACTERS) return `it is longer than ${MAX_CHARACTERS} characters`;
    return HAS_ASSERTION.test(content) ? undefined : "it has no assertion";
  }

  private async tryOut(test: ReviewerTest, checks: readonly CheckResult[], how: { isolated: boolean }): Promise<Trial> {
    const { suite, counts } = this.suiteFrom(checks);
    const command = narrowedCommand(suite.command, [test.path], this.change, this.submission.project.prefix);
    const outcome = await this.scratchRunner.run(command ? { ...suite, command, narrowed: true } : suite, {
      label: `the reviewer's test ${test.path}`,
      entries: this.treeWith(test),
      newCode: true,
      ...how,
    });
    const own = outcome.failures.filter((name) => isFailureOf(test, name));
    if (outcome.state === "red" && outcome.failedOnAssertion && own.length > 0)
      return { result: "red", detail: `it fails: ${someOf(own, 3)}` };
    // Where the whole suite ran, a new test shows only in the count.
    const before = command || this.idInTree(test) ? { passed: 0, skipped: command ? 0 : counts?.skipped } : counts;
    const { tests } = outcome;
    if (
      outcome.state === "green" &&
      tests &&
      before &&
      tests.passed > before.passed &&
      tests.skipped === before.skipped
    )
      return { result: "green", detail: "it passes" };
    return { result: "unknown", detail: whyNoProof(outcome) };
  }

  /** If the suite runs a file, breaking that file turns the suite red. */
  private async isInSuite(test: ReviewerTest, checks: readonly CheckResult[]): Promise<boolean> {
    const { state } = await this.scratchRunner.run(this.suiteFrom(checks).suite, {
      label: `whether the suite runs ${test.path}`,
      entries: this.treeWith({ ...test, content: BROKEN_FILE }),
      newCode: true,
    });
    return state === "red";
  }

  /** The test command, and how many tests it ran on the work, if that is known. */
  private suiteFrom(checks: readonly CheckResult[]): { suite: Suite; counts: CheckResult["tests"] } {
    const { terms, timeouts } = this.submission;
    const full = checks.find(({ name, affected }) => name === "test" && !affected);
    const durationMs = full?.durationMs ?? timeouts.check * 1000;
    return { suite: { name: "test", command: terms.checks.test ?? "", durationMs }, counts: full?.tests ?? null };
  }

  private treeWith({ path: file, content }: ReviewerTest): TreeEntry[] {
    const id = writeBlob(this.change.repository, content);
    return [...this.change.entries("tree").filter((entry) => entry.path !== file), { path: file, mode: "100644", id }];
  }
}

function isFailureOf(test: ReviewerTest, reported: string): boolean {
  const file = fileOf(reported);
  return file ? `/${test.path}`.endsWith(`/${file}`) : test.content.includes(leafOf(reported));
}

function whyNoProof({ state, reason, log }: Outcome): string {
  if (state === "green") return "the runner skipped it, or did not count it";
  const why = state === "red" ? "it does not load, or does not fail on an assertion" : reason || "no test ran";
  return log ? `${why}; see ${log}` : why;
}

/** A formatter may change spaces, quotes and imports, and tests may be added. No other word may go. */
function keepsEveryWord(original: string, text: string): boolean {
  const oneWordALine = (code: string): string => code.match(/[\p{L}\p{N}_]+/gu)?.join("\n") ?? "";
  const body = original.split("\n").filter((line) => !IMPORT_LINE.test(line));
  return linesNotIn(oneWordALine(body.join("\n")), oneWordALine(text)).length === 0;
}

function finding({ path: file, content }: ReviewerTest, what: string): Finding {
  const message = `a reviewer proved an objection with this test, and it ${what}`;
  return { kind: REVIEWER_TEST, severity: "block", path: file, message, details: content.split("\n") };
}
