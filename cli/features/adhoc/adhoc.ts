import * as z from "zod/mini";
import { HookDryRun } from "../../gate/commit/dry-run";
import { requireAbleToCommit } from "../../gate/commit/stage";
import { keepsChanging, runGate } from "../../gate/gate";
import { ADHOC_ID, POLICIES, type Submission } from "../../gate/submission";
import { extendTerms, termsOf } from "../../gate/terms";
import { blankEvidence, type Stop, type Verdict } from "../../gate/verdict";
import { gitWork } from "../../gate/work/git";
import { logFolder, type Project } from "../../project/project";
import type { Session } from "../../project/session";
import { strictest, type Tier } from "../../project/tiers";
import { implementerVendors } from "../../providers/agent";
import { Failure } from "../../system/errors";
import { git } from "../../system/git";
import { oneLine, plain, shellWord, someOf } from "../../system/text";
import { Claims } from "../../tasks/claims";
import { type Feature, featureSchema, runCriterion, withTier } from "../../tasks/feature";
import { type Kind, kindOfSubject, withKind } from "../../tasks/kinds";
import { deleteTaskHistory, readTaskHistory, updateTaskHistory } from "../../tasks/task-history";
import type { Terms } from "../../tasks/terms";
import type { WorkInProgress } from "../../tasks/worktree-state";
import { requireOutsideSandbox } from "../admit";
import { circumstances, rememberRefusal } from "../check";
import { type Choices, recordChoices } from "../choices";
import { explainingCommitsIn } from "../verify/explanations";
import { surveyTree, turnTo } from "../work-in-progress";
import { commitAdhoc } from "./commit";
import { historyOf } from "./history";
import { requireNoOtherProject } from "./other-projects";
import { withAdhocRemedy } from "./remedies";
import { type AdhocProject, openAdhocProject, settingsAt } from "./settings";
import { adhocMessage } from "./trailers";
import { adhocWork, changedFiles } from "./work";

// An ad hoc change goes through the gate as a feature that is in no list, and that leaves no receipt.

const NO_SUBJECT = "The change does what it is evidently meant to do, and is complete";

export interface AdhocOptions extends Choices {
  /** The commit's message. `check` needs none. */
  message: string | undefined;
  accept?: string[];
  run?: string[];
  tier?: Tier;
  /** By default, the subject's prefix gives it. */
  kind?: Kind;
  explain?: string;
  /** Judges the commits since this one too. */
  base?: string;
}

export interface AdhocResult {
  verdict: Verdict;
  tier: Tier;
  commit: string | null;
}

/** `check --adhoc` */
export async function checkAdhoc(session: Session, options: AdhocOptions): Promise<AdhocResult> {
  const { verdict, terms } = await judge(session, await openAdhocProject(session), options, false);
  return { verdict, tier: terms.tier, commit: null };
}

/** `done --adhoc`. If a git hook rewrites the files as it commits, they are judged once more. */
export async function doneAdhoc(session: Session, options: AdhocOptions & { message: string }): Promise<AdhocResult> {
  const opened = await openAdhocProject(session);
  const { project, settings } = opened;
  requireAbleToCommit(project);
  for (let isRepeat = false; ; isRepeat = true) {
    const { verdict, terms, work, historyId } = await judge(session, opened, options, true);
    const stopped = (stop: Stop): AdhocResult => ({ verdict: { ...verdict, stop }, tier: terms.tier, commit: null });
    if (verdict.stop) return stopped(verdict.stop);

    requireNoClaim(session, project);
    session.progress("Committing");
    const result = await commitAdhoc(project, work, verdict.tree, {
      message: adhocMessage(plain(options.message).trim(), terms, verdict),
      timeoutSeconds: settings.config.timeouts.check,
      logFolder: logFolder(project, ADHOC_ID),
    });
    if ("stop" in result) return stopped(withAdhocRemedy(result.stop, { hasList: opened.hasList, kind: terms.kind }));
    if ("commit" in result) {
      deleteTaskHistory(project, historyId);
      return { verdict, tier: terms.tier, commit: result.commit };
    }
    if (isRepeat) return stopped(keepsChanging("the git hooks", result.rewritten));
    session.progress(`A git hook rewrote ${someOf(result.rewritten)}: going once more`);
  }
}

async function judge(
  session: Session,
  opened: AdhocProject,
  options: AdhocOptions,
  willCommit: boolean,
): Promise<{ verdict: Verdict; terms: Terms; work: WorkInProgress; historyId: string }> {
  const { project, settings } = opened;
  const { config } = settings;
  requireNoClaim(session, project);
  requireOutsideSandbox(session, project);
  const work = adhocWork(project, surveyTree(project), options.base);
  const asked = featureFor(project, work, options);
  turnTo(project, asked, session.agent);
  recordChoices(project, session.cwd, options);
  const files = changedFiles(project, work);
  requireNoOtherProject(opened, files);
  const historyId = historyOf(project, work, files, Boolean(options.base));
  const history = readTaskHistory(project, historyId);

  // Once a reviewer has rejected the change, a lower tier is no way round that.
  const tier = history.terms && strictest([history.terms.tier, options.tier ?? config.tier]);
  const feature = tier ? { ...asked, tags: withTier(asked.tags, tier) } : asked;
  const terms = termsOf(feature, settings);
  requireOutsideSandbox(session, project, terms);

  const submission: Submission = {
    ...(await circumstances(session, project, config, ADHOC_ID, history)),
    feature,
    fixed: extendTerms(termsOf(feature, settingsAt(project, work.origin, settings)), terms),
    terms,
    explanation: [options.explain?.trim() || [], explanationsOnBranch(project, work)].flat().join("\n") || undefined,
    implementers: implementerVendors(config.agents, session.implementer),
    goal: opened.goal,
  };
  const { message, base } = options;
  const compose = (subject: string): string => adhocMessage(subject, terms, blankEvidence(""));
  const plan = { feature, work, message, compose, willCommit };
  const hookDryRun = message && !base ? new HookDryRun(session, submission, plan) : undefined;
  const tree = gitWork({ ...submission, work, backlog: opened, hookDryRun });
  const verdict = await runGate(submission, tree, POLICIES.repository);

  if (verdict.stop?.code === "review-rejected") {
    rememberRefusal(project, historyId, verdict.stop, verdict);
    updateTaskHistory(project, historyId, () => ({ terms }));
  }
  // A branch's work is finished once it passes with everything committed.
  if (base && !verdict.stop && files.included.length === 0) deleteTaskHistory(project, historyId);
  const stillRejected = files.included.filter((file) => Object.hasOwn(history.lastRejection?.files ?? {}, file));
  const rejected = !base && stillRejected.length < files.included.length ? stillRejected : [];
  const canSkipReview = options.tier !== "light" && !verdict.explanation && !history.terms;
  const stop =
    verdict.stop &&
    withAdhocRemedy(verdict.stop, { hasList: opened.hasList, kind: terms.kind, canSkipReview, rejected });
  return { verdict: { ...verdict, stop }, terms, work, historyId };
}

/** In a tree with a claim, the changes are that feature's work, and only its own terms may judge them. */
function requireNoClaim(session: Session, project: Project): void {
  const [claim] = new Claims(project, session).inThisTree();
  if (!claim && !session.isImplementer) return;
  const id = claim ? shellWord(claim.feature) : "<id>";
  throw new Failure(
    "refused",
    `${claim?.feature ?? "A feature"} is in progress in this working tree, and --adhoc is no way round its terms.`,
    `Finish it: foreman done ${id}. To commit something else first: \`git stash -u\` its work, \`foreman release ${id}\`, and make the other change. Or make that change in another \`git worktree\`.`,
  );
}

function featureFor(project: Project, work: WorkInProgress, options: AdhocOptions): Feature {
  const { message, accept = [], run = [], tier } = options;
  if ([message ?? NO_SUBJECT, ...accept, ...run].some((text) => oneLine(text) === ""))
    throw new Failure("invalid", "The subject or a criterion is empty.", 'Say what the change does: --adhoc "fix: …"');
  const description = plain(message ?? subjectsOnBranch(project, work) ?? NO_SUBJECT).trim();
  const subject = description.split("\n")[0] ?? "";
  const criteria = [...accept.map(oneLine), ...run.map(runCriterion)];
  const tags = withKind([], options.kind ?? kindOfSubject(subject));
  return z.parse(featureSchema, {
    id: ADHOC_ID,
    description,
    status: "failing",
    acceptance: criteria.length > 0 ? criteria : [subject],
    tags: tier ? withTier(tags, tier) : tags,
  });
}

function subjectsOnBranch(project: Project, { origin, carried }: WorkInProgress): string | undefined {
  if (carried.length === 0) return undefined;
  const log = ["log", "--no-show-signature", "--no-merges", "--reverse", "-50", "--format=- %s", `${origin}..HEAD`];
  return `The branch does what its commits say\n\n${git(project.root, log)}`;
}

/** What the branch's commits and receipts have already explained goes to the reviewer again. */
function explanationsOnBranch(project: Project, { origin, carried }: WorkInProgress): string[] {
  if (!origin || carried.length === 0) return [];
  return explainingCommitsIn(project, origin, "HEAD")
    .flatMap(({ trailer, receipts }) => [trailer ?? [], receipts].flat())
    .map(({ explanation }) => explanation.text);
}
