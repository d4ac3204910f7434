import { boardFor } from "../board/choose";
import { taskPlaces } from "../board/files/find";
import { settingKeys } from "../project/config-keys";
import { findOcwsRoot, robotsIn } from "../project/layouts/ocws";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { findProject } from "../project/project";
import type { Session } from "../project/session";
import { HOST_NAMES } from "../setup/install/hosts";
import { playbooks } from "../setup/playbook";
import { readList } from "../tasks/read-list";
import { workstreamsIn } from "../workstreams/files/find";

export interface Name {
  name: string;
  about?: string;
}

const FINDERS = {
  feature: (session) => (boardFor(session, undefined) ? tasks(session) : [...features(session), ...tasks(session)]),
  task: tasks,
  robot: ({ cwd }) => namesIn(findOcwsRoot(cwd), robotsIn),
  workstream: ({ cwd }) => namesIn(findStreamsRoot(cwd), (root) => workstreamsIn(root).map(({ id }) => id)),
  setting: () => settingKeys().map(named),
  host: () => HOST_NAMES.map(named),
  playbook: () => playbooks().map(({ name, description }) => ({ name, about: description })),
} satisfies Record<string, (session: Session) => Name[]>;

export type NameKind = keyof typeof FINDERS;

/** For shell completion: the names of one kind that are valid in the caller's folder. Writes nothing. */
export function namesOf(kind: NameKind, session: Session): Name[] {
  return FINDERS[kind](session);
}

function features({ cwd }: Session): Name[] {
  const project = findProject(cwd);
  return project ? readList(project).features.map(({ id, description }) => ({ name: id, about: description })) : [];
}

/** Each task's full id, and also its short name if no other project has a task of that name. */
function tasks({ cwd }: Session): Name[] {
  return namesIn(findOcwsRoot(cwd), (root) => {
    const places = taskPlaces(root);
    const counts = new Map<string, number>();
    for (const { name } of places) counts.set(name, (counts.get(name) ?? 0) + 1);
    return places.flatMap(({ id, name }) => (counts.get(name) === 1 ? [name, id] : [id]));
  });
}

function namesIn(root: string | undefined, list: (root: string) => string[]): Name[] {
  return root ? list(root).map(named) : [];
}

function named(name: string): Name {
  return { name };
}
