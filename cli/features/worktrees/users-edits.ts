import type { Stop } from "../../gate/verdict";
import { readConfig } from "../../project/config";
import { type Project, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { changeList } from "../../tasks/change-list";
import { type Feature, isOpen, requireFeature, type Status, tierOf } from "../../tasks/feature";
import { kindOf } from "../../tasks/kinds";
import { readList } from "../../tasks/read-list";
import { updateTaskHistory } from "../../tasks/task-history";
import { noteParked, park } from "./park";
import { abandon } from "./take";
import { checkedOutAtHome } from "./target";
import { isClosed, usersFeatures } from "./users-list";
import { routeOf } from "./worktree";

type Edits = Pick<Feature, "description" | "acceptance" | "tags">;

export type UsersChange = { kind: "edited"; stop: Stop } | { kind: "closed"; status: Status; parked: string | null };

/** Applies what the user has done in their own tree to a feature that a worker is building: edit it or close it. */
export async function applyUsersChanges(
  session: Session,
  project: Project,
  id: string,
): Promise<UsersChange | undefined> {
  const { target } = routeOf(project);
  const theirs = (await usersFeatures(project, target)).find((feature) => feature.id === id);
  if (!theirs) return undefined;
  if (!isOpen(theirs)) {
    const parked = park(project, id);
    abandon(session, project, id);
    const home = checkedOutAtHome(target);
    if (home && parked) noteParked(home, id, parked);
    return { kind: "closed", status: theirs.status, parked };
  }
  const edits = editsOf(requireFeature(readList(project).features, id), theirs);
  if (!edits) return undefined;
  acceptNewTerms(projectAt(target.home), theirs);
  changeList(project, (editor) => editor.set(id, edits));
  return { kind: "edited", stop: editedStop() };
}

/** The user has changed a feature that the loop is building, so the gate must not blame the implementer. */
export function acceptNewTerms(project: Project, feature: Feature): void {
  const edited = {
    criteria: feature.acceptance,
    tier: tierOf(feature, readConfig(project).tier),
    kind: kindOf(feature),
  };
  updateTaskHistory(project, feature.id, ({ terms }) => ({ terms: terms && { ...terms, ...edited } }));
}

/** The user's version of the fields that the gate reads, if it differs from the worker's. */
export function editsOf(ours: Feature, theirs: Feature): Edits | undefined {
  const pick = ({ description, acceptance, tags }: Feature): Edits => ({ description, acceptance, tags });
  return JSON.stringify(pick(ours)) === JSON.stringify(pick(theirs)) ? undefined : pick(theirs);
}

/** The work is not at fault, so this does not count as an attempt. */
export function editedStop(): Stop {
  return {
    code: "terms-edited",
    outcome: "unverified",
    step: "land",
    reasons: ["The feature was edited while it was being built."],
    remedy: "Read its description and criteria again, and make the work meet them.",
  };
}

export function describeLoss(id: string, status: Status | undefined): string {
  return isClosed(status) ? `${id} was marked ${status} in the meantime` : `Another worker has taken ${id} over`;
}
