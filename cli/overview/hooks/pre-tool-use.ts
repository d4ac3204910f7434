import fs from "node:fs";
import path from "node:path";
import { FEEDBACK_LOG, findTeamRoot } from "../../project/layouts/team";
import { callingMember, foldersOf, type Member, type Team, teamAt } from "../../project/members";
import { findProject, lastGoodFile, type Project, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { pathFrom, realPath } from "../../system/paths";
import type { Write } from "../../system/shell-writes";
import { brief, someOf } from "../../system/text";
import { featuresIfReadable } from "../../tasks/read-list";
import { covers } from "../../team/files/freshness";
import { personalAt } from "../../team/files/visibility";
import { type Input, writesOf } from "./input";

const STATE_PATH =
  /^(.*)[\\/]ai(?:[\\/](feature_list\.json|progress\.log|progress(?=[\\/]\d{4}-\d\d[\\/].*progress\.log$)|receipts|\*)(?:[\\/].*)?)?$/s;

const LIST_REMEDY =
  "Use `foreman add` or `foreman edit` to change features, `foreman done` to pass one, `foreman note` for notes, " +
  "and `foreman block`, `fail`, `reopen` or `deprecate` for any other status.";
const LOG_REMEDY = 'Use `foreman note "<text>"` to add to the log.';
const REMEDIES: Record<string, string> = {
  "progress.log": LOG_REMEDY,
  progress: LOG_REMEDY,
  receipts: "Use `foreman done` to get a receipt, or `foreman reopen <id>` to undo a pass.",
};

/** Why a tool call may not write its files. `undefined` if it may. */
export function whyToolCallIsDenied(session: Session, input: Input): string | undefined {
  for (const { file, removes } of writesOf(session.cwd, input)) {
    // Removing a link leaves what it points to.
    const real = removes ? path.join(realPath(path.dirname(file)), path.basename(file)) : realPath(file);
    for (const candidate of new Set([real, path.resolve(file)])) {
      const write = { file: candidate, removes };
      const reason = stateRefusal(session, write) ?? ownershipRefusal(session, input, write);
      if (reason) return reason;
    }
  }
  return undefined;
}

function stateRefusal({ cwd }: Session, { file, removes }: Write): string | undefined {
  const [, root, name] = STATE_PATH.exec(file) ?? [];
  if (root === undefined || (!name && !removes) || !isGuarded(projectAt(realPath(root || path.sep)), cwd))
    return undefined;
  return `Only foreman writes ${name && name !== "*" ? `ai/${name}` : "the state in ai/"}. ${REMEDIES[name ?? ""] ?? LIST_REMEDY}`;
}

/** A test fixture that looks like a project is not guarded. Nor is a broken list, which must be fixed by hand. */
function isGuarded(project: Project, cwd: string): boolean {
  const isReal =
    project.root === project.repository?.top ||
    fs.existsSync(lastGoodFile(project, project.list)) ||
    findProject(cwd)?.root === project.root;
  return isReal && featuresIfReadable(project) !== undefined;
}

/** Refuses a write to another member's file. A caller with no name is the user, who may write anything. */
function ownershipRefusal(session: Session, { host }: Input, write: Write): string | undefined {
  // The folder where Claude Code was started, so that a `cd` does not change which agent this is.
  const cwd = host?.workspace ?? process.env.CLAUDE_PROJECT_DIR ?? session.cwd;
  const roots = new Set([cwd, path.dirname(write.file)].flatMap((folder) => findTeamRoot(folder) ?? []));
  for (const root of roots) {
    const name = pathFrom(root, write.file);
    if (/^\.\.(\/|$)/.test(name)) continue;
    const team = teamAt(root);
    const member = callingMember(team, { agent: session.agent, cwd, workspace: host?.workspace });
    if (!member && session.agent === undefined && !host) continue;
    const owners = ownersOf(team, name);
    const others = [
      ...(member && owners.includes(member) ? [] : owners),
      ...(write.removes ? ownersBelow(team, name).filter((owner) => owner !== member) : []),
    ];
    if (others.length > 0) return ownedMessage(name, [...new Set(others)]);
  }
  return undefined;
}

/** An agent owns its SOUL.md and its memory, even if another member lists them in `writes`. */
function ownersOf(team: Team, name: string): Member[] {
  const home = personalAt(team, name)?.home;
  const agents = [...team.members, ...team.removed].filter(({ folder }) => folder === home);
  if (agents.length > 0) return agents;
  return team.members.filter(({ writes }) => writes.some((each) => covers(each, name)));
}

/** The members who own files inside a folder. */
function ownersBelow({ root, members, removed }: Team, name: string): Member[] {
  const ownedBy = (member: Member): string[] => [
    ...foldersOf(root, member).map((folder) => pathFrom(root, folder)),
    ...(removed.includes(member) ? [] : member.writes),
  ];
  return [...members, ...removed].filter((member) => ownedBy(member).some((each) => covers(name, each)));
}

function ownedMessage(name: string, owners: readonly Member[]): string {
  const who = someOf(owners.map((owner) => owner.name));
  const instead =
    name === FEEDBACK_LOG
      ? "Add to it"
      : `Write a file of your own, or ask ${who} or the user. Record a correction for everyone`;
  return `${brief(name, 200) || "This folder"} belongs to ${who}: each file has one writer. ${instead} with \`foreman remember '<text>' --team\`.`;
}
