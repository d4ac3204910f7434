import fs from "node:fs";
import path from "node:path";
import { requireSlug, requireSponsor } from "../board/files/create";
import { projectsIn } from "../board/files/place";
import { actorOf, declaredRoles, robotFolder, roleInProfile, roleNamed, rolesOf } from "../board/files/robots";
import { ROLES, type Role } from "../board/files/rules";
import { addRobot, initBoard, writeProfile } from "../board/set-up";
import { findOcwsRoot, shortName } from "../project/layouts/ocws";
import { hasAgents, REMOVED } from "../project/layouts/team";
import { findEvenIfRemoved, foldersOf, type Member, requireMember, requireTeam, teamAt } from "../project/members";
import { projectAt, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { requireWithin } from "../project/workspace";
import { userZone } from "../project/zone";
import { Failure } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { editJson } from "../system/json";
import { inline } from "../system/markdown/values";
import { pathFrom } from "../system/paths";
import { requireSchedule } from "./files/timetable";
import { writeOwnFiles } from "./set-up";

export type MemberSettings = Partial<Pick<Member, "role" | "writes" | "reads" | "schedule">>;

type Place = Pick<Member, "name" | "folder" | "robot">;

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
  const known = findEvenIfRemoved(team, given);
  const restored = known !== undefined && team.removed.includes(known);
  const place =
    known && fs.existsSync(known.folder)
      ? presentPlace(known, boardRole)
      : newPlace(root, known?.name ?? given.normalize("NFC"), known, boardRole);
  const { name, robot } = place;
  if (robot && board && (boardRole || restored || name === robot))
    requireSponsor(root, actorOf(root, session.agent), "adding a robot");

  const startsBoard = robot !== undefined && !board;
  const boardFiles = startsBoard ? initBoard(session.with({ cwd: root })).written : [];
  // This comes before the member is restored, since only a removed robot may get another role.
  if (robot) addRobot(root, robot, boardRole);
  if (restored) for (const home of foldersOf(root, known)) fs.rmSync(path.join(home, REMOVED), { force: true });
  // The settings may hold its role on the board, which a description would replace.
  if (robot && settings.role !== undefined && !roleInProfile(root, robot))
    writeProfile(root, robot, rolesOf(root, robot));
  const ownFiles = needsOwnFiles(root, place, settings.role, settings.schedule ?? known?.schedule)
    ? writeOwnFiles(root, { ...place, role: settings.role || known?.role })
    : [];
  saveSettings(root, requireMember(teamAt(root), name), settings);

  return {
    ...describe(root, place, boardRole),
    ...(!robot && board === root && { offBoard: true }),
    ...(startsBoard && { startedBoard: true }),
    ...(restored && { restored }),
    written: [...new Set([...ownFiles, ...boardFiles])],
  };
}

/** A member stays in its folder. Its first role on the board gives it a robot's name too. */
function presentPlace(member: Member, boardRole: Role | undefined): Place {
  if (member.robot || !boardRole) return member;
  requireSlug(shortName(member.name), "robot-");
  return { ...member, robot: `robot-${shortName(member.name)}` };
}

/**
 * A new member lives in agents/. It lives in 20-robots/ if it is named as a robot, or the workspace is only a board.
 *
 * @param known The member, if the settings name it and it has no folder yet.
 */
function newPlace(root: string, name: string, known: Member | undefined, boardRole: Role | undefined): Place {
  const robot = `robot-${shortName(name)}`;
  const asRobot = { name: robot, folder: robotFolder(root, robot), robot };
  const hasBoard = findOcwsRoot(root) === root;
  if (name.startsWith("robot-") && (hasBoard || boardRole)) {
    requireSlug(name.slice("robot-".length), "robot-");
    if (boardRole || declaredRoles(root, robot)?.length) return asRobot;
    const remedy = `Give --role one of: ${ROLES.join(", ")}. For a member with no such role, leave out "robot-".`;
    throw new Failure("invalid", `${robot} needs a role on the board.`, remedy);
  }
  if (!known || boardRole) requireSlug(name);
  if (boardRole && hasBoard && !hasAgents(root)) return asRobot;
  return { name, folder: known?.folder ?? path.join(root, "agents", name), robot: boardRole && robot };
}

function needsOwnFiles(root: string, { name, folder, robot }: Place, description?: string, schedule?: string): boolean {
  // OpenClaw would fill the gaps in a scheduled robot's folder with blank files.
  if (robot && schedule && folder !== root) return true;
  // On a board with no team, a robot needs no soul until it is described.
  if (name === robot && !description && !hasAgents(root)) return false;
  return !fs.existsSync(path.join(folder, "SOUL.md"));
}

/** The member as the files now show it. */
function describe(root: string, { name, robot }: Place, boardRole: Role | undefined): Omit<Added, "written"> {
  const { role, writes, reads, schedule, ...member } = requireMember(teamAt(root), name);
  return {
    name: member.name,
    path: pathFrom(root, member.folder) || ".",
    ...(robot && { roles: rolesOf(root, robot), robotPath: pathFrom(root, robotFolder(root, robot)) }),
    ...(robot && projectsIn(root).length === 0 && { needsProject: true }),
    role: role ?? (name === robot ? undefined : boardRole),
    writes,
    reads,
    schedule,
  };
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
