import fs from "node:fs";
import { treeEntries } from "../../gate/change/trees";
import { type Check, checksOf, holdsUnitTests } from "../../gate/checks";
import { runLeniently } from "../../gate/run-checks";
import { UNRUN_REMEDY, unrunTests } from "../../gate/suites/unrun";
import { describeUnrun } from "../../gate/verdict";
import { readChecks } from "../../project/capabilities";
import { readConfig } from "../../project/config";
import { type Project, projectAt } from "../../project/project";
import { newlyFoundChecks } from "../../project/scan/scan";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { findRepository, tryGit } from "../../system/git";
import { type Feature, requireFeature } from "../../tasks/feature";
import { graphProblems } from "../../tasks/graph";
import { readList } from "../../tasks/read-list";
import { Receipts } from "../../tasks/receipts";
import { journalFile } from "../commit/journal-file";
import { openProject } from "../loaded-list";
import { markForReview } from "../move";
import { summaryOf } from "../summary/summary";
import { requireCommit } from "./commits";
import type { Fault } from "./fault";
import { guardRange, passesBelowRootTier, type Settings } from "./range";
import { examine } from "./receipts";
import { reviewAgain } from "./review";
import type { Verifiable, VerifyOptions } from "./verify";

const BROKEN: readonly Fault["kind"][] = ["criteria-changed", "bad-receipt", "red", "rejected"];

/** The passing features of a list, the project's checks, and with `--base` the commits since then. */
export async function verifiableList(session: Session, options: VerifyOptions): Promise<Verifiable> {
  const { progress } = session;
  if (options.base === undefined && (options.review || options.strict)) {
    const flag = options.review ? "--review" : "--strict";
    throw new Failure("invalid", `${flag} needs a range.`, `Name its start: foreman verify ${flag} --base origin/main`);
  }
  const listless = repositoryWithNoList(session, options);
  const project = listless ?? (options.mark ? await openProject(session) : session.requireProject());
  const list = listless ? undefined : readList(project);
  const all = list?.features ?? [];
  const chosen =
    options.ids.length > 0
      ? [...new Set(options.ids)].map((id) => requireFeature(all, id))
      : all.filter(({ status }) => status === "passing");
  const passing = chosen.filter(({ status }) => status === "passing");
  if (fs.existsSync(journalFile(project)))
    progress("A `done` is under way or was interrupted; `foreman status` settles it");

  const present = { config: readConfig(project), checks: readChecks(project) };
  const range =
    options.base === undefined ? undefined : guardRange(project, options.base, present, options.strict === true);
  const settings = range?.settings ?? present;
  const goal = list?.metadata.projectGoal;
  const branch = range && summaryOf(project, range);
  const receipts = new Receipts(project, range);
  const { checks, faults } = checksToRun(session, project, settings, passing, options.checks !== false);
  return {
    ids: chosen.map(({ id }) => id),
    receipts: await Promise.all(chosen.map((feature) => examine(feature, receipts))),
    faults: [
      ...graphProblems(all).map(
        ({ ids, message }): Fault => ({ kind: "list", features: ids, message, remedy: "Correct the list." }),
      ),
      ...(range ? [...range.faults, ...passesBelowRootTier(project, range, passing, receipts)] : []),
      ...faults,
    ],
    checks,
    range: range?.report,
    branch,
    review:
      range && branch && options.review
        ? (held, results) => reviewAgain({ project, range, branch, passing, held, checks: results, goal, session })
        : undefined,
    mark: (found) => {
      const broken = found
        .filter(({ kind }) => options.mark && BROKEN.includes(kind))
        .flatMap(({ features, message }) => features.map((id) => ({ id, reason: message })));
      return markForReview(session, project, "verify", broken);
    },
  };
}

/** A range of ad hoc commits needs no list. A list that the range deleted, or that is in another folder, is still missed. */
function repositoryWithNoList(session: Session, { base }: VerifyOptions): Project | undefined {
  const repository = base === undefined || session.findProject() ? undefined : findRepository(session.cwd);
  if (!repository || base === undefined) return undefined;
  const project = projectAt(repository.top);
  const hasList = (ref: string): boolean =>
    treeEntries(repository, requireCommit(repository, ref)).some(({ path }) =>
      `/${path}`.endsWith(`/${project.list.name}`),
    );
  return [base, "HEAD"].some(hasList) ? undefined : project;
}

/** Each distinct command runs once, whichever features share it. */
function checksToRun(
  { progress }: Session,
  project: Project,
  { config, ...settings }: Settings,
  features: readonly Feature[],
  withProjectChecks: boolean,
): Pick<Verifiable, "checks" | "faults"> {
  const tracked = tryGit(project.root, ["ls-files", "-z"])?.split("\0") ?? [];
  const commands = { ...newlyFoundChecks(project), ...settings.checks };
  const needsTests = holdsUnitTests(tracked, commands) ? "the project has tests" : undefined;
  const byCommand = new Map<string, Check & { ids: string[] }>();
  const enter = (check: Check, ids: string[]): void => {
    const entry = byCommand.get(check.command) ?? { ...check, ids: [] };
    entry.needsTests ??= check.needsTests;
    entry.ids.push(...ids);
    byCommand.set(check.command, entry);
  };
  const ofProject = checksOf({ checks: commands, criteria: [] }, needsTests);
  for (const check of ofProject) enter(check, []);
  for (const { id, acceptance } of features) {
    for (const check of checksOf({ checks: {}, criteria: acceptance }))
      enter({ ...check, name: `${id} ${check.name}` }, [id]);
  }
  if (!withProjectChecks) for (const { command } of ofProject) byCommand.delete(command);

  const setting = { cwd: project.root, timeoutSeconds: config.timeouts.check, progress };
  const checks = [...byCommand.values()].map((check) => ({
    ...check,
    run: (logFolder: string) => runLeniently(check, { ...setting, logFolder }, { known: config.knownFailures }),
  }));
  const unrun = withProjectChecks ? unrunTests(project.root, tracked, Object.entries(commands)) : [];
  if (unrun.length > 0 && config.allowUnrunTests) progress(`${describeUnrun(unrun)} allowUnrunTests allows it`);
  if (unrun.length === 0 || config.allowUnrunTests) return { checks, faults: [] };
  return {
    checks,
    faults: [{ kind: "unrun-tests", features: [], message: describeUnrun(unrun), remedy: UNRUN_REMEDY }],
  };
}
