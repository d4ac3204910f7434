import fs from "node:fs";
import path from "node:path";
import feedbackLog from "../../ai-template/team/feedback-log.md?raw";
import heartbeat from "../../ai-template/team/heartbeat.md?raw";
import identity from "../../ai-template/team/identity.md?raw";
import memberRules from "../../ai-template/team/member-rules.md?raw";
import memory from "../../ai-template/team/memory.md?raw";
import roleGuide from "../../ai-template/team/role-guide.md?raw";
import rootRules from "../../ai-template/team/root-rules.md?raw";
import soul from "../../ai-template/team/soul.md?raw";
import thesis from "../../ai-template/team/thesis.md?raw";
import user from "../../ai-template/team/user.md?raw";
import { requireSlug, requireSponsor } from "../board/files/create";
import { projectsIn } from "../board/files/place";
import { actorOf, declaredRoles, robotFolder, roleInProfile, roleNamed, rolesOf } from "../board/files/robots";
import { ROLES, type Role } from "../board/files/rules";
import { addRobot, initBoard, writeProfile } from "../board/set-up";
import { findOcwsRoot, shortName } from "../project/layouts/ocws";
import { FEEDBACK_LOG, findTeamRoot, hasAgents, REMOVED, SHARED } from "../project/layouts/team";
import {
  findMember,
  foldersOf,
  LEAD,
  type Member,
  requireMember,
  requireTeam,
  type Team,
  teamAt,
} from "../project/members";
import { projectAt, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { requireWithin, writeMissing } from "../project/workspace";
import { userZone } from "../project/zone";
import { Failure } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { editJson } from "../system/json";
import { inline } from "../system/markdown/values";
import { pathFrom } from "../system/paths";
import { requireSchedule } from "./files/timetable";
import { ignorePrivateMemory } from "./private-memory";

const TEAM_FILES = {
  "AGENTS.md": rootRules,
  "USER.md": user,
  [`${SHARED}/THESIS.md`]: thesis,
  [FEEDBACK_LOG]: feedbackLog,
};
const OWN_FILES = { "SOUL.md": soul, "IDENTITY.md": identity, "MEMORY.md": memory };
const LEAD_FILES = { ...OWN_FILES, "HEARTBEAT.md": heartbeat };
const MEMBER_FILES = { ...OWN_FILES, "AGENTS.md": memberRules, "ROLE-GUIDE.md": roleGuide };
const LEAD_ROLE = "Leads the team and talks with the user";

/** Adds only what is missing. An existing team with no lead does not get one. */
export function initTeam({ cwd }: Session): { root: string; layout: "team"; written: string[] } {
  const root = findTeamRoot(cwd) ?? cwd;
  const isLeaderless = !fs.existsSync(path.join(root, "SOUL.md")) && hasAgents(root);
  const files = { ...TEAM_FILES, ...(isLeaderless ? {} : LEAD_FILES) };
  const written = writeMissing(root, root, files, { name: LEAD, role: LEAD_ROLE });
  return { root, layout: "team", written: [...written, ...ignorePrivateMemory(root)] };
}

export type MemberSettings = Partial<Pick<Member, "role" | "writes" | "reads" | "schedule">>;

export interface Added extends MemberSettings {
  name: string;
  path: string;
  /** Only for a member on the board: its roles there, and the folder of its inbox. */
  roles?: Role[];
  robotPath?: string;
  /** The team has a board, and this member is not on it. */
  offBoard?: true;
  startedBoard?: true;
  /** The member is on a board that has no project yet. */
  needsProject?: true;
  /** It had been removed. */
  restored?: true;
  written: string[];
}

/**
 * For a member that exists, it changes only the settings that are given. An empty setting is removed. A role that is
 * one of the board's puts the member on the board, and any other describes it.
 */
export function addMember(session: Session, given: string, wanted: MemberSettings): Added {
  const team = requireTeam(session.cwd);
  const { root } = team;
  const board = findOcwsRoot(root);
  const settings = validSettings(root, wanted);
  // A team below a board's root cannot have a board of its own.
  const boardRole = settings.role && (board ?? root) === root ? roleNamed(settings.role) : undefined;
  if (boardRole) settings.role = undefined;
  const known = findMember(team, given) ?? findMember({ members: team.removed }, given);
  const { name, folder, robot } = placeFor(team, given, known, boardRole);
  const restored = known !== undefined && team.removed.includes(known);
  if (robot && board && (boardRole || restored || name === robot))
    requireSponsor(root, actorOf(root, session.agent), "adding a robot");

  const boardFiles = robot && !board ? initBoard(session.with({ cwd: root })).written : [];
  if (robot) addRobot(root, robot, boardRole);
  if (restored) for (const home of foldersOf(root, known)) fs.rmSync(path.join(home, REMOVED), { force: true });
  // The settings may hold its role on the board, which a description would replace.
  if (robot && settings.role !== undefined && !roleInProfile(root, robot))
    writeProfile(root, robot, rolesOf(root, robot));
  const roles = robot === undefined ? undefined : rolesOf(root, robot);
  // On a board with no team, a robot needs no soul until it is described or scheduled.
  const needsSoul = name !== robot || hasAgents(root) || settings.role;
  const isMissing =
    (needsSoul && !fs.existsSync(path.join(folder, "SOUL.md"))) ||
    (robot && folder !== root && (settings.schedule ?? known?.schedule));
  const written = isMissing ? writeOwnFiles(root, { name, folder, role: settings.role || known?.role }) : [];
  saveSettings(root, requireMember(teamAt(root), name), settings);

  const { role, writes, reads, schedule, ...member } = requireMember(teamAt(root), name);
  return {
    name: member.name,
    path: pathFrom(root, member.folder) || ".",
    ...(robot && { roles, robotPath: pathFrom(root, robotFolder(root, robot)) }),
    ...(!robot && board === root && { offBoard: true }),
    ...(robot && !board && { startedBoard: true }),
    ...(robot && projectsIn(root).length === 0 && { needsProject: true }),
    ...(restored && { restored }),
    written: [...written, ...boardFiles],
    role: role ?? (name === robot ? undefined : boardRole),
    writes,
    reads,
    schedule,
  };
}

type Place = Pick<Member, "name" | "folder" | "robot">;

/** A new member lives in agents/. It lives in 20-robots/ if it is named as a robot, or the workspace is only a board. */
function placeFor({ root }: Team, given: string, known: Member | undefined, boardRole: Role | undefined): Place {
  const name = known?.name ?? given.normalize("NFC");
  const robot = `robot-${shortName(name)}`;
  if (known && fs.existsSync(known.folder)) {
    if (known.robot || !boardRole) return known;
    requireSlug(shortName(name), "robot-");
    return { ...known, robot };
  }
  const hasBoard = findOcwsRoot(root) === root;
  const isNamedAsRobot = name.startsWith("robot-") && (hasBoard || boardRole !== undefined);
  if (isNamedAsRobot) requireSlug(name.slice("robot-".length), "robot-");
  else if (!known || boardRole) requireSlug(name);
  if (isNamedAsRobot && !boardRole && !declaredRoles(root, robot)?.length) {
    const remedy = `Give --role one of: ${ROLES.join(", ")}. For a member with no such role, leave out "robot-".`;
    throw new Failure("invalid", `${robot} needs a role on the board.`, remedy);
  }
  if (isNamedAsRobot || (boardRole && hasBoard && !hasAgents(root)))
    return { name: robot, folder: robotFolder(root, robot), robot };
  return { name, folder: known?.folder ?? path.join(root, "agents", name), robot: boardRole && robot };
}

/** Writes those of a member's own files that are missing, and returns their paths. */
export function writeOwnFiles(
  root: string,
  { name, folder, role }: Pick<Member, "name" | "folder" | "role">,
): string[] {
  return writeMissing(root, folder, MEMBER_FILES, { name, role: role || "TBD" });
}

function validSettings(root: string, { role, writes, reads, schedule }: MemberSettings): MemberSettings {
  const fromRoot = (given: string): string => {
    const file = path.resolve(root, given.replaceAll("\\", "/"));
    if (file === root || given.startsWith("~") || /\p{Cc}/u.test(given))
      throw new Failure(
        "invalid",
        `"${given}" is not a path inside the workspace.`,
        "Give a path such as intel/today.md.",
      );
    requireWithin(root, file);
    return pathFrom(root, file) + (given.endsWith("/") ? "/" : "");
  };
  const paths = (all?: string[]): string[] | undefined => all && [...new Set(all.filter(Boolean).map(fromRoot))];
  if (schedule) requireSchedule(schedule, userZone(root));
  return { role: role && inline(role), writes: paths(writes), reads: paths(reads), schedule: schedule?.trim() };
}

/** A setting that was stored under the member's name on the board moves to its own name. */
function saveSettings(root: string, member: Member, settings: MemberSettings): void {
  const project = projectAt(root);
  const { file, name } = project.config;
  withProjectLock(project, () => {
    const source = readText(file, name) ?? { text: '{\n  "version": 1\n}\n', bom: false };
    const { team } = teamAt(root).config;
    let { text } = source;
    for (const [key, value] of Object.entries(settings)) {
      if (value === undefined) continue;
      for (const each of new Set([member.name, member.robot ?? member.name])) {
        const isSet = each === member.name && value.length > 0;
        if (isSet || key in (team[each] ?? {})) text = editJson(text, ["team", each, key], isSet ? value : undefined);
      }
    }
    if (text !== source.text) writeFile(file, { ...source, text });
  });
}
