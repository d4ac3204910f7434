import fs from "node:fs";
import { settingsOf, termsOf } from "../gate/terms";
import { type Project, requireRepository, worksOutsideGit } from "../project/project";
import type { Session } from "../project/session";
import { inCodexSandbox, LEAVE_THE_SANDBOX } from "../system/environment";
import { Failure } from "../system/errors";
import { shellWord, someOf } from "../system/text";
import { describeHolder } from "../tasks/claims";
import type { Feature } from "../tasks/feature";
import { Order } from "../tasks/order";
import { Receipts } from "../tasks/receipts";
import { readTaskHistory } from "../tasks/task-history";
import type { Terms } from "../tasks/terms";
import { chosenFeature, type LoadedList, loadList } from "./loaded-list";
import { heldByAnother } from "./move";

/** Returns the feature to run the gate on. Throws if the caller may not run the gate on it now. */
export function admit(loaded: LoadedList, id: string | undefined): Feature {
  const { project, list, claims } = loaded;
  if (!worksOutsideGit(project)) requireRepository(project);
  const feature = chosenFeature(loaded, id);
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
  requireOutsideSandbox(loaded.session, project, termsOf(feature, settingsOf(loaded)));
  const unmet = new Order(list.features).unmetDependencies(feature);
  // What is marked as finished is judged on the code as it stands, whatever became of the features before it.
  if (unmet.length > 0 && feature.status !== "passing" && !readTaskHistory(project, feature.id).awaitsAudit) {
    throw new Failure(
      "refused",
      `${feature.id} depends on features that do not pass yet: ${someOf(unmet)}.`,
      "Finish those features first: foreman next",
    );
  }
  return feature;
}

/** The gate runs for minutes without the lock. So before a pass is recorded, this checks that nothing has changed. */
export function readmit(
  session: Session,
  project: Project,
  id: string,
  terms: Terms,
): LoadedList & { feature: Feature } {
  const loaded = loadList(project, session);
  const feature = admit(loaded, id);
  requireTreeToItself(loaded, feature);
  if (new Receipts(project).isVerified(feature)) {
    throw new Failure("refused", `Another \`done\` has recorded ${id} in the meantime.`, "Run `foreman next`.");
  }
  if (JSON.stringify(termsOf(feature, settingsOf(loaded))) !== JSON.stringify(terms)) {
    throw new Failure("refused", `The terms of ${id} changed while the gate ran.`, "Run `foreman done` again.");
  }
  return { ...loaded, feature };
}

/** If two features are in progress in one working tree, a commit would mix their changes. */
export function requireTreeToItself({ project, claims }: LoadedList, feature: Feature): void {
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

/** Fails before the checks if Codex's sandbox would make a later step fail. Give `terms` where the gate is to run. */
export function requireOutsideSandbox(session: Session, project: Project, terms?: Terms): void {
  // The loop's implementer asks no reviewer and commits nothing.
  if (!inCodexSandbox() || session.isImplementer) return;
  const needsModel = terms && terms.tier !== "light" && terms.reviewers.every(({ config }) => !config.command);
  const obstacles = [
    ...(needsModel && process.env.CODEX_SANDBOX_NETWORK_DISABLED === "1" ? ["no reviewer can reach a model"] : []),
    ...(isWritable(requireRepository(project).commonDir)
      ? []
      : ["git cannot commit, nor foreman keep a claim, as .git is read-only"]),
  ];
  if (obstacles.length > 0)
    throw new Failure("unavailable", `Inside Codex's sandbox ${obstacles.join(", and ")}.`, LEAVE_THE_SANDBOX);
}

function isWritable(folder: string): boolean {
  try {
    fs.rmdirSync(fs.mkdtempSync(`${folder}/foreman-probe-`));
    return true;
  } catch {
    return false;
  }
}
