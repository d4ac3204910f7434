import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { lastGoodFile, type Project, projectAt, requireRepository } from "../project";
import { findOcwsRoot, PROJECTS, ROBOTS, shortName } from "./ocws";
import { findTeamRoot } from "./team";

/** The workstreams and the team member that the current task belongs to. */
interface TaskOwner {
  /** Workstreams, each as `<project>/<name>`. */
  streams: readonly string[];
  agent?: string;
}

const STREAM = /(^|\/)((active-|archived-)?workstreams(\/archived)?|archive)\/[^/]+$/;
const BOARD_TASK = new RegExp(`(^|/)${PROJECTS}/[^/]+/tasks/[^/]+$`);
const ROBOT = new RegExp(`(^|/)${ROBOTS}/[^/]+$`);
const MEMBER = /(^|\/)(agents\/|workspace-)([^/]+)$/;

/**
 * Matches the files that are in the folder of another foreman project, a board task, or another workstream or team
 * member. Paths are from the repository's top. A folder that contains this project never matches.
 */
export function foreignFilter(project: Project, { streams, agent }: TaskOwner): (file: string) => boolean {
  const { top } = requireRepository(project);
  const isCaller = (name: string): boolean => agent !== undefined && shortName(name) === shortName(agent);
  const isOwnedByOthers = (folder: string): boolean => {
    const full = path.join(top, folder);
    const name = path.basename(folder);
    const has = (file: string): boolean => fs.existsSync(path.join(full, file));
    if (BOARD_TASK.test(folder)) return findOcwsRoot(full) !== undefined;
    if (ROBOT.test(folder)) return !isCaller(name) && findOcwsRoot(full) !== undefined;
    if (STREAM.test(folder) && has("BRIEF.md") && has("STATUS.md")) return !streams.some((id) => isStream(id, folder));
    const member = MEMBER.exec(folder)?.[3];
    if (member && has("SOUL.md")) return !isCaller(member) && !isCaller(name) && isInTeam(project, full);
    if (!Object.values(MARKERS.features).some(has)) return false;
    // A list inside this project may be a test fixture, so it counts only if foreman has already been used on it.
    const other = projectAt(full);
    return fs.existsSync(folder.startsWith(project.prefix) ? lastGoodFile(other, other.list) : other.list.file);
  };
  const known = new Map<string, boolean>();
  const isForeign = (folder: string): boolean => {
    if (folder === "." || project.prefix.startsWith(`${folder}/`)) return false;
    const answer = known.get(folder) ?? (isForeign(path.posix.dirname(folder)) || isOwnedByOthers(folder));
    known.set(folder, answer);
    return answer;
  };
  return (file) => isForeign(path.posix.dirname(file));
}

function isStream(id: string, folder: string): boolean {
  const [owner = "", name] = id.split("/").slice(-2);
  const parent = folder.replace(STREAM, "");
  return name === path.posix.basename(folder) && (parent === "" || path.posix.basename(parent) === owner);
}

/** A test fixture may look like a member too, but its team is not the one that this project is in. */
function isInTeam(project: Project, member: string): boolean {
  return findTeamRoot(member) === findTeamRoot(project.root);
}
