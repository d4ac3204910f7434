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
import { FEEDBACK_LOG, findTeamRoot, hasAgents, SHARED } from "../project/layouts/team";
import { LEAD, type Member } from "../project/members";
import type { Session } from "../project/session";
import { writeMissing } from "../project/workspace";
import { ignorePrivateMemory, keepOutOfGit } from "./private-memory";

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

/** Writes those of a member's own files that are missing, and keeps a new memory out of git. Returns the paths. */
export function writeOwnFiles(
  root: string,
  { name, folder, role }: Pick<Member, "name" | "folder" | "role">,
): string[] {
  const written = writeMissing(root, folder, MEMBER_FILES, { name, role: role || "TBD" });
  if (!written.some((file) => path.basename(file) === "MEMORY.md")) return written;
  const rules = ignorePrivateMemory(root);
  keepOutOfGit(root, path.join(folder, "MEMORY.md"));
  return [...rules, ...written];
}
