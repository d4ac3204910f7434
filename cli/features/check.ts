import { HookDryRun } from "../gate/commit/dry-run";
import { runGate } from "../gate/gate";
import { nextRejection } from "../gate/review/last-rejection";
import { admitStandIns } from "../gate/stand-ins";
import { POLICIES, type Submission } from "../gate/submission";
import { extendTerms, settingsOf, termsOf } from "../gate/terms";
import type { Stop, Verdict } from "../gate/verdict";
import { folderWork } from "../gate/work/folder";
import { gitWork } from "../gate/work/git";
import type { Config } from "../project/config";
import { logFolder, type Project, worksOutsideGit } from "../project/project";
import { adoptNewChecks } from "../project/scan/scan";
import type { Session } from "../project/session";
import { hostMarkers, implementerVendors } from "../providers/agent";
import { Failure } from "../system/errors";
import { tryGit } from "../system/git";
import { clip, oneLine, shellWord } from "../system/text";
import type { Feature } from "../tasks/feature";
import { record } from "../tasks/log";
import { emptyTaskHistory, rememberReviews, type TaskHistory, updateTaskHistory } from "../tasks/task-history";
import type { Terms } from "../tasks/terms";
import type { WorkInProgress } from "../tasks/worktree-state";
import { admit } from "./admit";
import { type Choices, recordChoices } from "./choices";
import { type LoadedList, openList, orderOf } from "./loaded-list";
import { workFolderOf } from "./outside-git";
import { turnTo, workToJudge } from "./work-in-progress";

const MAX_REJECTIONS_KEPT = 20;

export interface GateOptions extends Choices {
  id?: string;
  explain?: string;
}

export interface Judged {
  terms: Terms;
  work: WorkInProgress | undefined;
  history: TaskHistory;
  verdict: Verdict;
  /** The commit's subject, as the git hooks take it. Absent where no commit is in view. */
  subject: string | undefined;
}

/** Runs the gate, and leaves the status alone. With no claim and no id, it runs the guard and the checks. */
export async function check(
  session: Session,
  options: GateOptions & { full?: boolean },
): Promise<{ feature: Feature | null; verdict: Verdict }> {
  const loaded = await openList(session);
  const id = options.id ?? loaded.claims.mine()?.feature ?? (options.full ? orderOf(loaded).best()?.id : undefined);
  const feature = id === undefined ? undefined : admit(loaded, id);
  const explanation = options.explain?.trim();
  if (feature && explanation && session.isImplementer)
    updateTaskHistory(loaded.project, feature.id, () => ({ explanation }));
  const { verdict } = await judge(loaded, session, feature, options);
  if (feature && verdict.stop) rememberRefusal(loaded.project, feature.id, verdict.stop, verdict);
  return { feature: feature ?? null, verdict };
}

/** Puts a feature's work through the gate. With no feature, only the guard and the checks run. */
export async function judge(
  loaded: LoadedList,
  session: Session,
  given: Feature | undefined,
  options: GateOptions & { approver?: string; commit?: boolean; message?: string },
): Promise<Judged> {
  const { project, config, claims } = loaded;
  const isFolder = worksOutsideGit(project);
  const feature = given ?? (isFolder ? admit(loaded, undefined) : undefined);
  if (!isFolder) prepareTree(session, project, feature, options);
  if (claims.mine()) claims.touch();

  const terms = termsOf(feature ?? { acceptance: [], tags: [] }, settingsOf(loaded));
  const history = feature
    ? updateTaskHistory(project, feature.id, (known) => ({
        terms: known.terms && extendTerms(known.terms, terms),
        implementers:
          known.implementers.length > 0 ? known.implementers : implementerVendors(config.agents, session.implementer),
      }))
    : emptyTaskHistory();
  const work = feature && !isFolder ? workToJudge(project, feature.id) : undefined;
  const replacedReviewers = feature && admitStandIns(project, feature.id, history, terms, work);
  const submission: Submission = {
    ...(await circumstances(session, project, config, feature?.id ?? "", history)),
    feature,
    fixed: { ...(history.terms ?? terms), ...(replacedReviewers && { reviewers: terms.reviewers }) },
    replacedReviewers,
    terms,
    explanation: (feature && options.explain?.trim()) || undefined,
    approval: history.approval,
    approver: options.approver,
    withoutReview: options.approver !== undefined || session.isImplementer,
    implementers: history.implementers,
    goal: loaded.list.metadata.projectGoal,
  };
  if (isFolder && feature) {
    const deliverables = { folder: await workFolderOf(session, project, feature), termsFile: project.list.name };
    const verdict = await runGate(submission, folderWork(submission, deliverables), POLICIES.folder);
    rememberReviews(project, feature.id, verdict);
    return { terms, work: undefined, history, verdict, subject: undefined };
  }

  const plan = feature && { feature, work, message: options.message, willCommit: options.commit === true };
  const hookDryRun = plan && options.commit !== false ? new HookDryRun(session, submission, plan) : undefined;
  const tree = gitWork({ ...submission, work, backlog: loaded, hookDryRun });
  const verdict = await runGate(submission, tree, POLICIES.repository);
  if (feature) rememberReviews(project, feature.id, verdict);
  return { terms, work, history, verdict, subject: hookDryRun?.subject };
}

/** The part of a submission that is the same for a feature and for an ad hoc change. */
export async function circumstances(
  session: Session,
  project: Project,
  config: Config,
  id: string,
  history: TaskHistory,
): Promise<Omit<Submission, "feature" | "fixed" | "terms" | "implementers">> {
  return {
    project,
    corrections: await session.corrections(project.root),
    earlierRejections: history.rejections,
    lastRejection: history.lastRejection,
    runReviewerTests: config.review.runTests,
    timeouts: config.timeouts,
    logFolder: logFolder(project, id),
    resultsSalt: session.resultsSalt,
    progress: session.progress,
  };
}

/** Records whose work the tree holds and the answers about its files, and takes up checks that are new. */
function prepareTree(session: Session, project: Project, feature: Feature | undefined, options: GateOptions): void {
  if (feature) turnTo(project, feature, session.agent);
  recordChoices(project, session.cwd, options);
  for (const [name, command] of Object.entries(adoptNewChecks(project)))
    session.progress(`Found a command for ${name}, which now applies: ${command}`);
}

/** Keeps a refusal for the next conversation, and a rejection for the next reviewer. */
export function rememberRefusal(project: Project, id: string, stop: Stop, verdict?: Verdict): void {
  if (stop.outcome !== "refused") return;
  const reasons = [
    ...stop.reasons.slice(0, 10).map((reason) => clip(reason, 600)),
    ...(stop.tests ? ["`foreman check` prints the reviewer's tests again."] : []),
    ...(stop.log ? [`Full log: ${stop.log}`] : []),
  ];
  updateTaskHistory(project, id, ({ refusals, rejections, lastRejection }) => ({
    lastRefusal: { at: new Date().toISOString(), step: stop.step, reasons },
    refusals: refusals + 1,
    rejections:
      stop.step === "review" ? [...new Set([...rejections, ...stop.reasons])].slice(-MAX_REJECTIONS_KEPT) : rejections,
    lastRejection: verdict ? nextRejection(lastRejection, verdict) : lastRejection,
  }));
}

export interface ApproveOptions extends GateOptions {
  id: string;
  atTerminal: boolean;
}

/** A person accepts the work's findings, and stands as a critical feature's second reviewer, for this tree only. */
export async function approve(
  session: Session,
  options: ApproveOptions,
): Promise<{ feature: Feature; verdict: Verdict }> {
  const opened = await openList(session);
  const approver = requirePerson(opened.project.root, options);
  // The person is seldom the claim's holder, so they look at the work as the holder would.
  const holder = opened.claims.inThisTree().find(({ feature }) => feature === options.id);
  const asHolder = session.with({ agent: holder ? (holder.agent ?? undefined) : session.agent });
  const loaded = await openList(asHolder);
  const feature = admit(loaded, options.id);
  const { project } = loaded;

  const { verdict } = await judge(loaded, asHolder, feature, { ...options, approver });
  const { approval } = verdict;
  if (approval && !verdict.stop) {
    updateTaskHistory(project, feature.id, () => ({ approval, awaitsApproval: undefined }));
    record(project, "VERIFY", {
      feature: feature.id,
      action: "approve",
      summary: `${approver} approved ${feature.id}`,
    });
  }
  return { feature, verdict };
}

/** The name of the person at the terminal. */
export function requirePerson(root: string, { id, atTerminal }: ApproveOptions): string {
  const marker = [...hostMarkers(), "FOREMAN_ROLE", "FOREMAN_SESSION_KEY"].find((name) => process.env[name]);
  if (atTerminal && !marker) return oneLine(tryGit(root, ["config", "user.name"]) ?? "") || "a person";
  throw new Failure(
    "refused",
    `Only a person at a terminal can approve, and this is ${marker ? `an agent's shell (${marker} is set)` : "not one"}.`,
    `Ask them to read the change, and to type in their own terminal: foreman approve ${shellWord(id)}`,
  );
}
