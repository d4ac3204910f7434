import type { Backlog } from "../../gate/steps/backlog";
import { type Settings, tddModeOf } from "../../gate/terms";
import { readChecks } from "../../project/capabilities";
import { readConfig, readRootLayer } from "../../project/config";
import { withoutLeniency } from "../../project/config-root";
import { type Project, requireRepository } from "../../project/project";
import { newlyFoundChecks } from "../../project/scan/scan";
import type { Session } from "../../project/session";
import { tryGit } from "../../system/git";
import { readList } from "../../tasks/read-list";
import { openProject } from "../loaded-list";
import { checksAt, configAt, rootLayerAt } from "../verify/commits";

/** The project that an ad hoc change is judged in. With no feature list, that is the whole repository. */
export interface AdhocProject extends Backlog {
  hasList: boolean;
  goal: string | undefined;
  /** As the working files have them, with the checks that foreman finds by itself. */
  settings: Settings;
}

export async function openAdhocProject(session: Session): Promise<AdhocProject> {
  const project = session.projectOrRepository();
  const list = session.findProject() && readList(await openProject(session));
  // No claim has fixed the terms, and the root's file may have no earlier version that would show an edit.
  const config = readConfig(project, withoutLeniency(readRootLayer(project)));
  const checks = { ...newlyFoundChecks(project), ...readChecks(project) };
  return {
    project,
    list: list ?? { features: [] },
    hasList: list !== undefined,
    goal: list?.metadata.projectGoal,
    settings: { config, checks, tdd: list ? tddModeOf(list) : "recommended" },
  };
}

/** The settings before the change, so that a change cannot make its own terms easier. */
export function settingsAt(project: Project, commit: string | null, present: Settings): Settings {
  const isCommitted = (name: string): boolean =>
    tryGit(requireRepository(project).top, ["cat-file", "-e", `${commit}:${project.prefix}${name}`]) !== undefined;
  // An ai/ that is ignored, or not committed yet, has no earlier version.
  if (!commit || ![project.list, project.config, project.capabilities].some(({ name }) => isCommitted(name)))
    return present;
  const config = configAt(project, commit, withoutLeniency(rootLayerAt(project, commit)));
  return { ...present, config, checks: checksAt(project, commit) };
}
