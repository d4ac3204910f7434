import path from "node:path";
import { FEEDBACK_LOG, findTeamRoot } from "../../project/layouts/team";
import type { Session } from "../../project/session";
import { pathFrom } from "../../system/paths";
import type { Write } from "../../system/shell-writes";
import { brief, someOf } from "../../system/text";
import { callingMember } from "../../team/files/caller";
import { takesIn } from "../../team/files/freshness";
import { type Member, type Team, teamAt } from "../../team/files/members";
import { personalAt } from "../../team/files/visibility";
import type { Input } from "./input";

/** One writer, many readers. A caller with no name is the user, who may write anything. */
export function ownershipRefusal(session: Session, { host }: Input, write: Write): string | undefined {
  // Where Claude Code was started, since a `cd` makes nobody another agent.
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
    if (others.length > 0) return reason(name, [...new Set(others)]);
  }
  return undefined;
}

/** A soul or a memory is its agent's, whatever another lists. */
function ownersOf(team: Team, name: string): Member[] {
  const home = personalAt(team, name)?.home;
  const keepers = team.members.filter(({ folder }) => folder === home);
  if (keepers.length > 0) return keepers;
  return team.members.filter(({ writes }) => writes.some((each) => takesIn(each, name)));
}

/** Those who would lose something with a folder. */
function ownersBelow({ root, members }: Team, name: string): Member[] {
  return members.filter(({ folder, writes }) =>
    [pathFrom(root, folder), ...writes].some((each) => takesIn(name, each)),
  );
}

function reason(name: string, owners: readonly Member[]): string {
  const who = someOf(owners.map((owner) => owner.name));
  const instead =
    name === FEEDBACK_LOG
      ? "Add to it"
      : `Write a file of your own, or ask ${who} or the user. Record a correction for all`;
  return `${brief(name, 200) || "This folder"} belongs to ${who}: each file has one writer. ${instead} with \`foreman remember '<text>' --team\`.`;
}
