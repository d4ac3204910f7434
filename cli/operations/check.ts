import fs from "node:fs";
import path from "node:path";
import { describeHolder } from "../backlog/claims";
import { blankDossier, type Dossier, updateDossier } from "../backlog/dossier";
import type { Feature } from "../backlog/feature";
import { updateLedger, type Work } from "../backlog/ledger";
import { Order } from "../backlog/order";
import { Receipts } from "../backlog/receipts";
import type { Terms } from "../backlog/terms";
import { covers } from "../gate/change/untracked";
import { runGate } from "../gate/gate";
import { extendTerms } from "../gate/guard/terms";
import type { Stop, Verdict } from "../gate/verdict";
import { type Project, requireRepository, worksOutsideGit } from "../project/project";
import { adoptNewChecks } from "../project/scan/scan";
import { implementerVendors } from "../providers/agent";
import { isImplementer } from "../providers/role";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { clip, shellWord, someOf } from "../system/text";
import { requireOutsideSandbox } from "./codex-sandbox";
import { heldByAnother } from "./move";
import { Rehearsal } from "./record/rehearsal";
import { listFindingsOf, regressionChecks } from "./surroundings";
import { settingsOf, termsOf } from "./terms";
import { workToJudge } from "./work";
import { type Caller, chosenFeature, loadWorkspace, openWorkspace, orderOf, type Workspace } from "./workspace";

const MAX_REJECTIONS_KEPT = 20;

export interface GateOptions {
  id?: string;
  explain?: string;
  include?: string[];
  exclude?: string[];
}

export interface Judged {
  terms: Terms;
  work: Work | undefined;
  dossier: Dossier;
  verdict: Verdict;
  /** The commit's subject, as the git hooks take it. Absent where no commit is in view. */
  subject: string | undefined;
}

/** Runs the gate, and leaves the status alone. With no claim and no id, it runs the guard and the checks. */
export async function check(
  caller: Caller,
  options: GateOptions & { full?: boolean },
): Promise<{ feature: Feature | null; verdict: Verdict }> {
  const workspace = await openWorkspace(caller);
  const id =
    options.id ?? workspace.claims.mine()?.feature ?? (options.full ? orderOf(workspace).best()?.id : undefined);
  const feature = id === undefined ? undefined : admit(workspace, id);
  const explanation = options.explain?.trim();
  if (feature && explanation && isImplementer()) updateDossier(workspace.project, feature.id, () => ({ explanation }));
  const { verdict } = await judge(workspace, caller, feature, options);
  if (feature && verdict.stop) rememberRefusal(workspace.project, feature.id, verdict.stop);
  return { feature: feature ?? null, verdict };
}

/** The feature that the caller may put to the gate. */
export function admit(workspace: Workspace, id: string | undefined): Feature {
  const { project, list, claims } = workspace;
  if (!worksOutsideGit(project)) requireRepository(project);
  const feature = chosenFeature(workspace, id);
  const holder = claims.taken().get(feature.id);
  if (holder) throw heldByAnother(feature.id, holder);
  if (feature.status === "deprecated") {
    throw new Failure(
      "refused",
      `${feature.id} is deprecated.`,
      `To work on it: foreman reopen ${shellWord(feature.id)}`,
    );
  }
  if (feature.acceptance.length === 0) {
    throw new Failure(
      "refused",
      `${feature.id} has no criteria.`,
      `Give it one: foreman edit ${shellWord(feature.id)} --accept "…"`,
    );
  }
  const { tier, reviewers } = termsOf(feature, settingsOf(workspace));
  requireOutsideSandbox(project, { needsModel: tier !== "light" && reviewers.every(({ config }) => !config.command) });
  const unmet = new Order(list.features).unmetDependencies(feature);
  if (unmet.length > 0 && feature.status !== "passing") {
    throw new Failure(
      "refused",
      `${feature.id} depends on what does not pass yet: ${someOf(unmet)}.`,
      "Finish that first: foreman next",
    );
  }
  return feature;
}

/** The gate may have run for minutes with no lock, so what it was told is confirmed before a pass is recorded. */
export function readmit(caller: Caller, project: Project, id: string, terms: Terms): Workspace & { feature: Feature } {
  const workspace = loadWorkspace(project, caller);
  const feature = admit(workspace, id);
  requireTreeToItself(workspace, feature);
  if (new Receipts(project).isVerified(feature, workspace.config.tier)) {
    throw new Failure("refused", `Another \`done\` has recorded ${id} in the meantime.`, "Run `foreman next`.");
  }
  if (JSON.stringify(termsOf(feature, settingsOf(workspace))) !== JSON.stringify(terms)) {
    throw new Failure("refused", `The terms of ${id} changed while the gate ran.`, "Run `foreman done` again.");
  }
  return { ...workspace, feature };
}

/** A git tree holds one body of work, so a commit cannot be one feature's while another is under way in it. */
export function requireTreeToItself({ project, claims }: Workspace, feature: Feature): void {
  if (worksOutsideGit(project)) return;
  const others = claims
    .inThisTree()
    .filter((claim) => claim.project !== project.prefix || claim.feature !== feature.id);
  const [first] = others;
  if (!first) return;
  const named = others.map((claim) => `${claim.feature} (${claims.isMine(claim) ? "you" : describeHolder(claim)})`);
  const where = first.project === project.prefix ? "" : ` -C ${shellWord(first.folder)}`;
  throw new Failure(
    "refused",
    `This working tree also holds a live claim on ${someOf(named)}, and one commit would mix the two.`,
    `Release the other (foreman release ${shellWord(first.feature)}${where}), or give each agent a tree of its own (git worktree add).`,
  );
}

export async function judge(
  workspace: Workspace,
  caller: Caller,
  feature: Feature | undefined,
  options: GateOptions & { approver?: string; commit?: boolean; message?: string },
): Promise<Judged> {
  const { project, config, claims } = workspace;
  if (worksOutsideGit(project)) {
    const { judgeFolder } = await import("./outside-git");
    return judgeFolder(workspace, caller, feature ?? admit(workspace, undefined), options);
  }
  const choices = choicesFrom(project, caller.cwd, options);
  updateLedger(project, (known) => ({
    choices: [...known.choices.filter((old) => !choices.some((choice) => covers(choice.path, old.path))), ...choices],
  }));
  for (const [name, command] of Object.entries(adoptNewChecks(project))) {
    caller.progress(`Found a command for ${name}, which now applies: ${command}`);
  }
  if (claims.mine()) claims.touch();

  const terms = termsOf(feature ?? { acceptance: [], tags: [] }, settingsOf(workspace));
  const dossier = feature
    ? updateDossier(project, feature.id, (known) => ({
        terms: known.terms && extendTerms(known.terms, terms),
        implementers: known.implementers.length > 0 ? known.implementers : implementerVendors(config.agents),
      }))
    : blankDossier();
  const work = feature && workToJudge(project, feature.id);
  const logs = logFolder(project, feature?.id ?? "");
  const rehearsal =
    feature && options.commit !== false
      ? new Rehearsal(project, {
          feature,
          work,
          message: options.message,
          willCommit: options.commit === true,
          timeoutSeconds: config.timeouts.check,
          logFolder: logs,
          progress: caller.progress,
        })
      : undefined;
  const verdict = await runGate({
    project,
    feature,
    work,
    fixed: dossier.terms ?? terms,
    terms,
    explanation: (feature && options.explain?.trim()) || undefined,
    approval: dossier.approval,
    approver: options.approver,
    withoutReview: options.approver !== undefined || isImplementer(),
    // With no claim, a tick that is not committed yet is one that was imported or inherited.
    listFindings: (change) =>
      listFindingsOf(workspace, work, change).filter(({ kind }) => work || kind !== "status-forged"),
    regressions: async (change) => (feature ? regressionChecks(workspace, feature.id, change) : []),
    rehearse: rehearsal && ((tree) => rehearsal.run(tree)),
    implementers: dossier.implementers,
    earlierRejections: dossier.rejections,
    timeouts: config.timeouts,
    logFolder: logs,
    progress: caller.progress,
  });
  return { terms, work, dossier, verdict, subject: rehearsal?.subject };
}

export function logFolder(project: Project, id: string): string {
  return path.join(project.local, "logs", digest(id).slice(0, 8));
}

/** Keeps a refusal for the next conversation, and a rejection for the next reviewer. */
export function rememberRefusal(project: Project, id: string, stop: Stop): void {
  if (stop.outcome !== "refused") return;
  const reasons = [
    ...stop.reasons.slice(0, 10).map((reason) => clip(reason, 600)),
    ...(stop.log ? [`Full log: ${stop.log}`] : []),
  ];
  updateDossier(project, id, ({ refusals, rejections }) => ({
    lastRefusal: { at: new Date().toISOString(), step: stop.step, reasons },
    refusals: refusals + 1,
    rejections:
      stop.step === "review" ? [...new Set([...rejections, ...stop.reasons])].slice(-MAX_REJECTIONS_KEPT) : rejections,
  }));
}

/** `--include` and `--exclude`, from the repository's top. The narrower path is put last, where it wins. */
function choicesFrom(
  project: Project,
  cwd: string,
  { include = [], exclude = [] }: GateOptions,
): { path: string; include: boolean }[] {
  const { top } = requireRepository(project);
  const fromTop = (given: string): string => {
    const file = [cwd, top]
      .map((folder) => path.resolve(folder, given))
      .find((each) => fs.lstatSync(each, { throwIfNoEntry: false }));
    const relative = file && pathFrom(top, file);
    if (relative !== undefined && !/^\.\.(\/|$)/.test(relative)) return relative;
    throw new Failure("invalid", `There is no ${given} in this repository.`, "Give a path that the refusal named.");
  };
  const choices = [
    ...include.map((given) => ({ path: fromTop(given), include: true })),
    ...exclude.map((given) => ({ path: fromTop(given), include: false })),
  ];
  return choices.sort((a, b) => a.path.length - b.path.length);
}
