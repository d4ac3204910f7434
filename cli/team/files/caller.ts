import { realPath, staysWithin } from "../../system/paths";
import { findMember, type Member, type Team } from "./members";

export interface Signs {
  /** `--as`, or FOREMAN_AGENT. */
  agent?: string | undefined;
  cwd: string;
  /** The folder that a host keeps for this agent. */
  workspace?: string | undefined;
}

/** By its name, or else by its folder. The user works at the root too, so only a host can place the lead there. */
export function callingMember(team: Team, { agent, cwd, workspace }: Signs): Member | undefined {
  const named = agent === undefined ? undefined : findMember(team, agent);
  if (named || (agent !== undefined && workspace === undefined)) return named;
  return team.members.find(({ folder }) =>
    folder === team.root ? folder === workspace : staysWithin(realPath(folder), workspace ?? cwd),
  );
}
