import { teamAt } from "../project/members";
import { projectAt } from "../project/project";
import type { Session } from "../project/session";
import { count, shellWord, someOf } from "../system/text";
import { configOrDefaults, errorNeed, type Faults, type Part } from "../tasks/report-model";
import { type ListedMember, listTeam } from "./list";

/** The team and its health, as far as files show it. A project that has only corrections has no summary. */
export async function readPart(
  root: string,
  session: Session,
  faults: Faults,
): Promise<Part<{ members: ListedMember[] }>> {
  const team = teamAt(root, configOrDefaults(projectAt(root), faults));
  const names = team.members.map(({ name }) => name).sort();
  const scheduled = team.members.filter(({ schedule }) => schedule !== undefined).length;
  const errors = scheduled > 0 ? (await import("./schedule/heartbeat")).heartbeatErrors(team) : [];
  const late = new Set(errors.flatMap(({ member }) => member ?? [])).size;
  // After an error about no member, such as a bad schedule, it is not known who is late.
  const lateness = late > 0 || errors.length === 0 ? `, ${late || "none"} late` : "";
  const health = scheduled > 0 ? `; ${scheduled} scheduled${lateness}` : "";
  const [first, second] = names;
  return {
    summary:
      first === undefined
        ? undefined
        : {
            kind: "team",
            name: "Team",
            text: `${count(names.length, "member")} (${someOf(names)})${health}`,
            open: 0,
            next: second ? "foreman team list" : `foreman context --as ${shellWord(first)}`,
          },
    needs: errors.map(errorNeed),
    details: () => ({ members: listTeam(session).members }),
  };
}
