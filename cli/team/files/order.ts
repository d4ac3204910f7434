import { dayIn, userZone } from "./days";
import { writersOf } from "./freshness";
import type { Member, Team } from "./members";
import { requireSchedule, type Schedule } from "./schedule";

const RUNS_COMPARED = 31;

export interface Shift {
  member: Member;
  expression: string;
  schedule: Schedule;
}

export interface Timetable {
  zone: string | undefined;
  /** Writers come before their readers. */
  shifts: Shift[];
}

/** Throws on a bad zone or expression. */
export function timetableOf(team: Team): Timetable {
  const zone = userZone(team.root);
  dayIn(zone);
  const shifts = withSources(team, team.members).flatMap((member) => {
    const expression = member.schedule?.trim().replace(/ +/g, " ");
    return expression === undefined ? [] : { member, expression, schedule: requireSchedule(expression, zone) };
  });
  return { zone, shifts };
}

/** Readers whose day is over before their writer's begins. Among members that feed each other, one has to be first. */
export function earlyReaders(team: Team, { zone, shifts }: Timetable): string[] {
  return shifts.flatMap((reader) =>
    shifts
      .filter(({ member }) => sourcesOf(team, reader.member).includes(member))
      .filter(({ member }) => !withSources(team, [member]).includes(reader.member))
      .filter((writer) => endsBefore(reader.schedule, writer.schedule, zone))
      .map(
        ({ member, expression }) =>
          `${reader.member.name} (${reader.expression}) reads what ${member.name} (${expression}) writes, but does not run after it.`,
      ),
  );
}

function endsBefore(reader: Schedule, writer: Schedule, zone: string | undefined): boolean {
  const day = (moment = 0): string => dayIn(zone, new Date(moment));
  const runs = reader.upcoming(RUNS_COMPARED);
  return runs.slice(0, -1).some((run, at) => {
    const [today, justBefore] = [day(run), run - 1000];
    if (day(runs[at + 1]) === today || day(writer.lastDue(justBefore)) === today) return false;
    return day(writer.upcoming(1, justBefore)[0]) === today;
  });
}

function sourcesOf(team: Team, { reads }: Member): Member[] {
  return reads.flatMap((input) => writersOf(team, input));
}

/** These members, each after all that it draws on. */
function withSources(team: Team, members: Member[], seen = new Set<Member>()): Member[] {
  return members.flatMap((member) => {
    if (seen.has(member)) return [];
    seen.add(member);
    return [...withSources(team, sourcesOf(team, member), seen), member];
  });
}
