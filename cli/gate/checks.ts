import path from "node:path";
import { CHECK_NAMES } from "../project/capabilities";
import { environmentFor } from "../project/environment";
import { whyOtherCodeLoads } from "../project/environment/other-code";
import { findProject, type Project } from "../project/project";
import { digest } from "../system/digest";
import { whyShellCannotRun } from "../system/launch";
import { withFreePort } from "../system/port";
import { runJob } from "../system/process";
import { maskSecrets } from "../system/secrets";
import { brief, plain } from "../system/text";
import { commandOf } from "../tasks/feature";
import type { CheckResult } from "../tasks/receipt";
import type { Terms } from "../tasks/terms";
import { type DataFiles, dataRemedy, NO_DATA, onCleanSlate } from "./by-products/clean-slate";
import { looksEndToEnd } from "./code-files";
import { collectEvidence, gatherScreenshots, prepareEvidence } from "./evidence-files";
import { countJUnitReports, countTests, missingTool } from "./runners/counts";
import { failureExcerpt } from "./runners/failures";
import { isEndToEnd, obstacleIn, oneAtATime, reusedServerObstacle } from "./servers";
import { isTestFile } from "./test-files";
import type { Progress, Stop } from "./verdict";

export interface Check {
  name: string;
  command: string;
  /** If set, running no test is a failure, and this says why. */
  needsTests?: string;
  env?: Record<string, string>;
}

export interface CheckRun {
  result: CheckResult;
  /** Absent when the check is green. */
  stop?: Stop;
  output: string;
}

export interface CheckSetting {
  cwd: string;
  /** Set where `cwd` is in a scratch copy of this project. */
  copyOf?: Project;
  timeoutSeconds: number;
  logFolder: string;
  /** Where to keep what checks leave in `$FOREMAN_EVIDENCE`, and the folder that its paths start from. */
  evidence?: { folder: string; base: string };
  env?: Record<string, string | undefined>;
  progress: Progress;
}

/** The project's checks, cheap ones first, then the executable criteria. */
export function checksOf(terms: Pick<Terms, "checks" | "criteria"> & Partial<Terms>, needsTests?: string): Check[] {
  const project = CHECK_NAMES.flatMap((name): Check | [] => {
    const command = terms.checks[name];
    if (!command) return [];
    const tags = terms.e2eTags ?? [];
    if (name !== "e2e" || (tags.length === 0 && terms.requiredTests?.e2e === undefined))
      return { name, command, needsTests: name === "test" ? needsTests : undefined };
    return {
      name,
      command,
      needsTests: "the feature must be seen working end to end",
      env: { E2E_TAGS: tags.join("|") },
    };
  });
  const criteria = terms.criteria.flatMap((criterion, at) => {
    const command = commandOf(criterion);
    return command ? { name: `criterion ${at + 1}`, command, needsTests: "it is a criterion" } : [];
  });
  return [...project, ...criteria];
}

/** Runs one check, with a free port and without the files that earlier runs left. End-to-end checks take turns. */
export function runCheck(check: Check, setting: CheckSetting): Promise<CheckRun> {
  const { cwd, copyOf, progress } = setting;
  const project = copyOf ?? findProject(cwd);
  const onPort = (data: DataFiles): Promise<CheckRun> => withFreePort((port) => execute(check, setting, port, data));
  const run = (): Promise<CheckRun> =>
    !project || copyOf || ["typecheck", "lint"].includes(check.name)
      ? onPort(NO_DATA)
      : onCleanSlate(project, { isBuild: check.name === "build", progress }, onPort);
  return project && isEndToEnd(check) ? oneAtATime(project, progress, run) : run();
}

async function execute(check: Check, setting: CheckSetting, port: number, data: DataFiles): Promise<CheckRun> {
  const { name, command } = check;
  const stem = `${name.replace(/\W+/g, "-").slice(0, 80)}-${digest(command).slice(0, 6)}`;
  const log = path.join(setting.logFolder, `${stem}.log`);
  const { folder, base } = setting.evidence ?? { folder: setting.logFolder, base: setting.logFolder };
  const evidenceFolder = path.join(folder, stem);
  prepareEvidence(evidenceFolder);
  const label = `${name} (\`${brief(maskSecrets(command), 200)}\`)`;
  const other =
    whyShellCannotRun(command) ??
    whyOtherCodeLoads(setting.cwd, command) ??
    (isEndToEnd(check) && (await reusedServerObstacle(setting.cwd, setting.progress)));
  if (other) {
    const reasons = [`${label} was not run: ${other.reason}`];
    return {
      result: { name, command, durationMs: 0, tests: null, evidence: [] },
      stop: { code: "check-could-not-run", outcome: "unverified", step: "checks", reasons, remedy: other.remedy },
      output: "",
    };
  }
  setting.progress(`Running ${label}`);
  const started = Date.now();
  const job = await runJob({
    command,
    cwd: setting.cwd,
    env: {
      CI: "1",
      PYTHONDONTWRITEBYTECODE: "1",
      FOREMAN_EVIDENCE: evidenceFolder,
      FOREMAN_PORT: String(port),
      ...environmentFor(setting.cwd),
      ...check.env,
      ...setting.env,
    },
    timeoutSeconds: setting.timeoutSeconds,
    logFile: log,
  });
  const mayRunTests = !["typecheck", "lint", "build"].includes(name);
  const tests = mayRunTests ? countsOf(job.output, setting.cwd, started) : null;
  if (mayRunTests) gatherScreenshots(setting.cwd, started, evidenceFolder);
  const run = {
    result: { name, command, durationMs: job.durationMs, tests, evidence: collectEvidence(evidenceFolder, base) },
    output: job.output,
  };
  const stop = (code: Stop["code"], reason: string, remedy: string): CheckRun => ({
    ...run,
    stop: {
      code,
      outcome: code === "check-failed" || code === "tests-not-run" ? "refused" : "unverified",
      step: "checks",
      reasons: [`${label} ${reason}`],
      tail: failureExcerpt(maskSecrets(plain(job.output))),
      log,
      remedy,
    },
  });

  if (job.ended === "timeout") {
    const remedy =
      "If the command waits in watch mode, make it run once. If it is just slow: `foreman config timeouts.check <seconds>`.";
    return stop("check-timed-out", `timed out after ${setting.timeoutSeconds} s, and was stopped`, remedy);
  }
  const tool = job.exitCode === 0 ? undefined : missingTool(job);
  if (tool || job.ended === "missing") {
    const remedy = "Install the missing program (`ai/init.sh bootstrap` may do that), or correct the command.";
    return stop("check-could-not-run", `could not run: ${tool ?? "the shell"} is missing`, remedy);
  }
  const obstacle = job.exitCode === 0 ? undefined : await obstacleIn(job.output);
  if (obstacle) return stop("check-could-not-run", `could not run: ${obstacle.reason}`, obstacle.remedy);
  const fix = `Fix the code until it passes.${dataRemedy(data)}`;
  if (job.exitCode !== 0)
    return stop("check-failed", job.exitCode ? `failed with exit ${job.exitCode}` : "was killed", fix);
  if (check.needsTests && ranNoTest(run.result)) {
    return stop("tests-not-run", `ran no test, though ${check.needsTests}`, "Make the command run the tests.");
  }
  return run;
}

/** Runners such as Gradle print no count, but leave a report. */
function countsOf(output: string, cwd: string, started: number): CheckResult["tests"] {
  const printed = countTests(output, cwd);
  return printed && printed.passed + printed.failed > 0
    ? printed
    : (countJUnitReports(cwd, started) ?? printed ?? null);
}

/** Is any of these files one that the test command ought to run, rather than the e2e command? */
export function holdsUnitTests(files: readonly string[], checks: Terms["checks"]): boolean {
  return files.some((file) => isTestFile(file) && !(checks.e2e && looksEndToEnd(file)));
}

export function ranNoTest({ tests }: CheckResult): boolean {
  return tests !== null && tests.passed + tests.failed === 0;
}
