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
import { requireSlug } from "../board/files/create";
import { addRobot } from "../board/set-up";
import { findOcwsRoot, ROBOTS } from "../project/layouts/ocws";
import { FEEDBACK_LOG, findTeamRoot, hasAgents, SHARED } from "../project/layouts/team";
import { findMember, LEAD, type Member, requireMember, requireTeam, type Team, teamAt } from "../project/members";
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

/** Adds only what is missing. An existing team with no lead, such as a board, does not get one. */
export function initTeam({ cwd }: Session): { root: string; layout: "team"; written: string[] } {
  const root = findTeamRoot(cwd) ?? cwd;
  const isLeaderless = !fs.existsSync(path.join(root, "SOUL.md")) && (hasAgents(root) || findOcwsRoot(root) === root);
  const files = { ...TEAM_FILES, ...(isLeaderless ? {} : LEAD_FILES) };
  return { root, layout: "team", written: writeMissing(root, root, files, { name: LEAD, role: LEAD_ROLE }) };
}

export type MemberSettings = Partial<Pick<Member, "role" | "writes" | "reads" | "schedule">>;

export interface Added extends MemberSettings {
  name: string;
  path: string;
  /** Only for a robot: its roles on the board. */
  roles?: string[];
  written: string[];
}

/** For a member that exists, it changes only the settings that are given. An empty setting is removed. */
export function addMember(session: Session, given: string, wanted: MemberSettings): Added {
  const team = requireTeam(session.cwd);
  const settings = validSettings(team.root, wanted);
  const known = findMember(team, given);
  const isRobot =
    findOcwsRoot(session.cwd) === team.root &&
    (known && fs.existsSync(known.folder)
      ? path.dirname(known.folder) === path.join(team.root, ROBOTS)
      : given.startsWith("robot-") || !hasAgents(team.root));
  // A robot's role is stored in its profile, not in the settings.
  const added = isRobot
    ? { ...addRobot(session, given, settings.role), written: [] }
    : addAgent(team, given, settings.role);
  saveSettings(team.root, added.name, isRobot ? { ...settings, role: undefined } : settings);
  const { role, writes, reads, schedule } = requireMember(teamAt(team.root), added.name);
  return { ...added, role, writes, reads, schedule };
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

/** If the agent already has a SOUL.md, no file is added. */
function addAgent(team: Team, given: string, role: string | undefined): Added {
  const { root } = team;
  const known = findMember(team, given);
  if (!known) requireSlug(given);
  const { name, folder } = known ?? { name: given, folder: path.join(root, "agents", given) };
  const files = fs.existsSync(path.join(folder, "SOUL.md")) ? {} : MEMBER_FILES;
  const written = writeMissing(root, folder, files, { name, role: role || known?.role || "TBD" });
  return { name, path: pathFrom(root, folder) || ".", written };
}

function saveSettings(root: string, member: string, settings: MemberSettings): void {
  const project = projectAt(root);
  const { file, name } = project.config;
  withProjectLock(project, () => {
    const source = readText(file, name) ?? { text: '{\n  "version": 1\n}\n', bom: false };
    const present = teamAt(root).config.team[member] ?? {};
    let { text } = source;
    for (const [key, value] of Object.entries(settings)) {
      if (value === undefined || (value.length === 0 && !(key in present))) continue;
      text = editJson(text, ["team", member, key], value.length > 0 ? value : undefined);
    }
    if (text !== source.text) writeFile(file, { ...source, text });
  });
}
