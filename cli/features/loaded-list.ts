import fs from "node:fs";
import { type Config, readConfig } from "../project/config";
import { findListProject, type Project, requireProject } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { Claims } from "../tasks/claims";
import { type Feature, isOpen, requireFeature } from "../tasks/feature";
import type { ListFile } from "../tasks/format";
import { Order } from "../tasks/order";
import { readList } from "../tasks/read-list";
import { Receipts } from "../tasks/receipts";
import { awaitingMerge } from "../tasks/unmerged";
import { journalFile } from "./commit/journal-file";

/** A project with its settings, list and claims, as read at one moment. To change it, load it under the lock. */
export interface LoadedList {
  session: Session;
  project: Project;
  config: Config;
  list: ListFile;
  claims: Claims;
}

/** Finds the project, first finishing or undoing a `done` that was killed half-way. */
export async function openProject(session: Session): Promise<Project> {
  const project = session.requireProject();
  if (fs.existsSync(journalFile(project))) (await import("./commit/journal")).recover(session, project);
  return project;
}

/** A session at the nearest feature list, even if a board is nearer. For actions that only a feature list has. */
export function atFeatureList(session: Session): Session {
  return session.with({ cwd: requireProject(session.cwd, findListProject).root });
}

export async function openList(session: Session): Promise<LoadedList> {
  return loadList(await openProject(session), session);
}

export function loadList(project: Project, session: Session, config?: Config): LoadedList {
  const list = readList(project);
  return {
    session,
    project,
    list,
    config: config ?? readConfig(project),
    claims: new Claims(project, session, list.features),
  };
}

export function orderOf(
  { project, list, claims }: LoadedList,
  alsoTaken: ReadonlyMap<string, string> = new Map(),
): Order {
  return new Order(list.features, new Map([...claims.taken(), ...alsoTaken]), awaitingMerge(project, list.features));
}

/** The feature that the caller has in progress, if it is still open. */
export function heldFeature({ list, claims }: LoadedList): Feature | undefined {
  const id = claims.mine()?.feature;
  return list.features.find((feature) => feature.id === id && isOpen(feature));
}

/** The features that are marked passing, but have no valid receipt. */
export function unverifiedIds(project: Project, features: readonly Feature[]): string[] {
  const receipts = new Receipts(project);
  return features.flatMap((each) => (each.status === "passing" && !receipts.isVerified(each) ? each.id : []));
}

/** The feature named, or else the one that the caller holds. */
export function chosenFeature({ list, claims }: LoadedList, id: string | undefined): Feature {
  const chosen = id ?? claims.mine()?.feature;
  if (chosen !== undefined) return requireFeature(list.features, chosen);
  throw new Failure("invalid", "No feature is named, and you hold no claim.", "Name one, or run `foreman next`.");
}
