import fs from "node:fs";
import path from "node:path";
import type { Config } from "../../project/config";
import { type FixableFinding, unreadable } from "../../project/findings";
import { type Project, treeName, withProjectLock } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { listFolder, readText, writeFile } from "../../system/files";
import { tryGit } from "../../system/git";
import { count, shellWord, someOf } from "../../system/text";
import { Claims, describeHolder } from "../../tasks/claims";
import { weakCriteria } from "../../tasks/criteria";
import { type Feature, isFinished } from "../../tasks/feature";
import { resolveConflict } from "../../tasks/formats/feature-list/conflict";
import { keepLastGood } from "../../tasks/formats/feature-list/last-good";
import { type GraphProblem, graphProblems } from "../../tasks/graph";
import { isConflict, readList } from "../../tasks/read-list";
import { Receipts } from "../../tasks/receipts";
import { journalFile } from "../commit/journal-file";
import { openProject, unverifiedIds } from "../loaded-list";
import { release } from "../move";
import { staleListWarning } from "../stale-list";

const REMEDIES: Record<GraphProblem["kind"], string> = {
  "duplicate-id": "Give one of them another id in the list.",
  "unknown-dependency": "Add that feature, or correct dependsOn in the list.",
  cycle: "Remove one of these dependencies from the list.",
};

const HOUR_MS = 60 * 60 * 1000;
const IDLE_HOURS = 4;

/** What the checks of a feature list are given. A file that cannot be read is absent, and its own check reports it. */
export interface ListState {
  session: Session;
  project: Project;
  features?: Feature[];
  config?: Config;
}

export function checkList({ project, features }: ListState): FixableFinding[] {
  try {
    if (!features) readList(project);
    return [];
  } catch (error) {
    if (!isConflict(error)) throw error;
    const fix = (): string => withProjectLock(project, () => writeMergedList(project));
    return [{ ...unreadable(error, project.list.name), kind: "conflict", fix }];
  }
}

export function checkStaleList({ project }: ListState): FixableFinding[] {
  const message = staleListWarning(project);
  const remedy = "Import the newer file, or remove it if it is no longer used.";
  return message ? [{ kind: "stale-list", severity: "warning", path: project.list.name, message, remedy }] : [];
}

export function checkUnfinishedDone({ session, project }: ListState): FixableFinding[] {
  const pending = (): boolean => fs.existsSync(journalFile(project));
  if (!pending()) return [];
  const fix = async (): Promise<string> => {
    await openProject(session);
    if (pending()) throw new Failure("unavailable", "That `foreman done` is still running.", "Wait for it to end.");
    return "Finished or undid its record.";
  };
  const message = "A `foreman done` has not finished recording its result.";
  return [
    { kind: "interrupted", severity: "warning", path: null, message, remedy: "Run `foreman doctor --fix`.", fix },
  ];
}

export function checkDependencies({ project, features = [] }: ListState): FixableFinding[] {
  const path = project.list.name;
  return graphProblems(features).map(({ kind, message }) => ({
    kind,
    severity: "error",
    path,
    message: `In the list: ${message}.`,
    remedy: REMEDIES[kind],
  }));
}

export function checkUnverified({ project, features = [], config }: ListState): FixableFinding[] {
  // Which receipt counts depends on the default tier.
  if (!config) return [];
  const ids = unverifiedIds(project, features);
  if (ids.length === 0) return [];
  const message = `${count(ids.length, "feature is", "features are")} marked passing without a receipt: ${someOf(ids)}.`;
  const remedy = "Run `foreman done --claimed`.";
  return [{ kind: "claimed", severity: "warning", path: project.list.name, message, remedy }];
}

/** A receipt is evidence, so `--fix` never removes one. */
export async function checkReceipts({ project, features }: ListState): Promise<FixableFinding[]> {
  const folder = new Receipts(project);
  const passing = features?.filter(({ status }) => status === "passing");
  const owned = passing && new Set(passing.flatMap(({ id }) => folder.namesFor(id)));
  const findings: FixableFinding[] = [];
  for (const name of listFolder(project.receipts.file).filter((entry) => entry.endsWith(".json"))) {
    const path = `${project.receipts.name}/${name}`;
    if (owned && !owned.has(name)) {
      const message = `${path} belongs to no passing feature.`;
      const remedy = "Remove it. If the feature's id was changed by mistake, change it back.";
      findings.push({ kind: "orphan-receipt", severity: "warning", path, message, remedy });
    } else await folder.read(name).catch((error) => findings.push({ ...unreadable(error, path), kind: "bad-receipt" }));
  }
  return findings;
}

/** Verified features are skipped, because new criteria would make their receipts invalid. */
export function checkCriteria({ project, features = [], config }: ListState): FixableFinding[] {
  // In a tick.md it is normal for the title to be the only criterion.
  if (project.format !== "json") return [];
  const receipts = new Receipts(project);
  return features.flatMap((feature): FixableFinding[] => {
    if (feature.status === "deprecated" || (config && receipts.isVerified(feature))) return [];
    const reasons = weakCriteria(feature);
    if (reasons.length === 0) return [];
    const message = `${feature.id}: ${someOf(reasons, 2)}.`;
    const remedy = 'Say what can be checked: `foreman edit <id> --accept "…"`.';
    return [{ kind: "weak-criteria", severity: "warning", path: project.list.name, message, remedy }];
  });
}

export function checkClaims({ session, project, features }: ListState): FixableFinding[] {
  return new Claims(project, session).all().flatMap((claim): FixableFinding[] => {
    const stuck = (why: string, fix?: FixableFinding["fix"]): FixableFinding[] => {
      const message = `${claim.feature} is held by ${describeHolder(claim)}, but ${why}.`;
      const remedy = `If nobody is working on it, run \`foreman release ${shellWord(claim.feature)}\`.`;
      return [{ kind: "stuck-claim", severity: "warning", path: null, message, remedy, fix }];
    };
    // Another working tree has a list of its own.
    if (features && claim.tree === treeName(project.repository)) {
      const feature = features.find(({ id }) => id === claim.feature);
      // The feature may be on another branch, so `--fix` does not release this claim.
      if (!feature) return stuck("it is not in the list");
      if (isFinished(feature)) {
        return stuck(`it is ${feature.status}`, () => release(session, feature.id).then(() => "Released the claim."));
      }
    }
    const hours = Math.floor((Date.now() - Date.parse(claim.touched)) / HOUR_MS);
    return hours >= IDLE_HOURS ? stuck(`has been idle for ${hours} hours`) : [];
  });
}

function writeMergedList(project: Project): string {
  const { file, name } = project.list;
  const source = readText(file, name) ?? { text: "", bom: false };
  const merged = resolveConflict(project, source);
  const backup = path.join(project.local, `feature_list.conflict.${Date.now()}.json`);
  writeFile(backup, source);
  writeFile(file, merged);
  keepLastGood(project);
  const isStaged = tryGit(project.root, ["add", "--", name]) !== undefined;
  return [
    `Merged the list by feature${isStaged ? " and staged it" : `, but could not stage it: run \`git add ${name}\``}.`,
    ...(merged.disputed.length > 0 ? [`The sides disagreed on ${someOf(merged.disputed)}: see the notes.`] : []),
    `The file as it was is ${backup}.`,
  ].join(" ");
}
