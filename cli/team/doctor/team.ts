import { settings } from "../../features/doctor/settings";
import { type Checkup, type Request, unreadable } from "../../project/findings";
import { projectAt } from "../../project/project";
import { type Team, teamAt } from "../files/members";
import { timetableOf } from "../files/order";
import { hostFiles, pathsLeadingOut } from "./files";
import { heartbeat } from "./heartbeat";
import { probes } from "./probes";
import { order, owners } from "./sharing";

/** A bad schedule or time zone ends the whole examination, as it does every other command. */
export function checkups(root: string, { session }: Request): Checkup[] {
  const project = projectAt(root);
  const path = project.config.name;
  let team: Team;
  try {
    team = teamAt(root);
  } catch (error) {
    return [{ path, examine: () => [unreadable(error, path)] }];
  }
  const timetable = timetableOf(team);
  return [
    { path, examine: () => heartbeat(team, timetable) },
    { path, examine: () => probes(team, path) },
    { path, examine: () => [...owners(team, path), ...order(team, timetable, path)] },
    { path, examine: () => settings({ session, project }) },
    ...team.members.flatMap((member) => [
      { path: null, examine: () => hostFiles(team, member) },
      { path: null, examine: () => pathsLeadingOut(team, member) },
    ]),
  ];
}
