import { isDeepStrictEqual } from "node:util";
import { type Project, projectAt, requireRepository } from "../../project/project";
import { type Feature, isOpen, type Status } from "../../tasks/feature";
import { Order } from "../../tasks/order";
import { featuresAt, featuresIfReadable, readList } from "../../tasks/read-list";
import { listUserEdits, type UserEdit } from "../../tasks/user-edits";
import type { Target } from "../../tasks/worktree-state";
import { checkedOutAtHome, tipOf } from "./target";

// The target's list as the user wants it. Their tree may be on another branch, whose list says nothing about the
// target. Only what their commands have changed since the run began counts then.

const EDITABLE = ["description", "acceptance", "tags", "dependsOn"] as const;

/** Whether a feature was stopped, without a pass. */
export function isClosed(status: Status | undefined): boolean {
  return status === "blocked" || status === "failed" || status === "deprecated";
}

/** The features as the user has them now, committed or not. Nothing is written, and no remote is asked. */
export async function usersFeatures(project: Project, target: Target): Promise<Feature[]> {
  if (target.remote) return withUsersEdits(target, readList(project).features);
  const home = checkedOutAtHome(target);
  const features =
    (home && featuresIfReadable(home)) ?? featuresAt(requireRepository(project), await tipOf(project, target), project);
  return withUsersEdits(target, features);
}

/** The target's features, with what the user has closed or edited during the run. */
export function withUsersEdits(target: Target, features: readonly Feature[]): Feature[] {
  const home = projectAt(target.home);
  const edits = target.runStart ? listUserEdits(home) : [];
  // On the target, the user's list already has each edit that they still want.
  const fields = !target.remote && checkedOutAtHome(target) ? [] : EDITABLE;
  return features.map((feature) => {
    const own = edits.filter(({ id }) => id === feature.id);
    if (own.length === 0 || !isOpen(feature)) return feature;
    const latest = (field: keyof Feature): UserEdit | undefined => own.findLast((edit) => field in edit.fields);
    const edited = fields.flatMap((field) => {
      const edit = latest(field);
      return edit && !isOutdated(home, edit, feature, field) ? [[field, edit.fields[field]]] : [];
    });
    const { status, notes = feature.notes } = latest("status")?.fields ?? {};
    return { ...feature, ...Object.fromEntries(edited), ...(isClosed(status) && { status, notes }) };
  });
}

/** Whether the field has changed on the target since the edit. The target's value is then the newer one. */
function isOutdated(home: Project, { tip }: UserEdit, now: Feature, field: keyof Feature): boolean {
  const then = tip && featuresAt(requireRepository(home), tip, home).find(({ id }) => id === now.id);
  return then ? !isDeepStrictEqual(then[field], now[field]) : false;
}

/** The features of a worker's list that the user has closed during the run, or made to wait for another. */
export function heldBackByUser(project: Project, target: Target): [id: string, holder: string][] {
  const { features } = readList(project);
  const wanted = new Order(withUsersEdits(target, features));
  return wanted.features
    .filter((feature, at) => feature !== features[at])
    .filter((feature) => !isOpen(feature) || wanted.unmetDependencies(feature).length > 0)
    .map(({ id }) => [id, "the user"]);
}
