import { Cron } from "croner";
import type { Member, Team } from "../../project/members";
import { userZone } from "../../project/zone";
import { dayIn } from "../../system/dates";
import { Failure } from "../../system/errors";
import { clip } from "../../system/text";
import { writersOf } from "./freshness";

const RUNS_COMPARED = 31;

export interface ScheduledMember {
  member: Member;
  expression: string;
  schedule: Schedule;
}

export interface Timetable {
  zone: string | undefined;
  /** Writers come before their readers. */
  scheduled: ScheduledMember[];
}

/** Moments are milliseconds since 1970. */
export interface Schedule {
  /** The last time that it was due, up to `moment`. */
  lastDue: (moment?: number) => number;
  /** The next times that it is due. */
  upcoming: (amount: number, moment?: number) => number[];
}

/** Throws on a bad expression. */
export function timetableOf(team: Team): Timetable {
  const zone = userZone(team.root);
  const scheduled = writersFirst(team, team.members).flatMap((member) => {
    const expression = member.schedule?.trim().replace(/ +/g, " ");
    return expression === undefined ? [] : { member, expression, schedule: requireSchedule(expression, zone) };
  });
  return { zone, scheduled };
}

/**
 * Warns of members whose last run of a day comes before the first run of the member whose files they read. Members that
 * read each other's files are skipped, because one of them must be first.
 */
export function earlyReaders(team: Team, { zone, scheduled }: Timetable): string[] {
  return scheduled.flatMap((reader) =>
    scheduled
      .filter(({ member }) => writersFor(team, reader.member).includes(member))
      .filter(({ member }) => !writersFirst(team, [member]).includes(reader.member))
      .filter((writer) => endsBefore(reader.schedule, writer.schedule, zone))
      .map(
        ({ member, expression }) =>
          `${reader.member.name} (${reader.expression}) reads what ${member.name} (${expression}) writes, but does not run after it.`,
      ),
  );
}

/** Only five fields, which OpenClaw and crontab read in the same way. With no zone, this machine's is used. */
export function requireSchedule(expression: string, zone: string | undefined): Schedule {
  const bad = (why: string): Failure =>
    new Failure(
      "invalid",
      `"${clip(expression, 100)}" is not a cron schedule: ${why}`,
      'Give the minute, hour, day, month and weekday, such as "0 8 * * 1-5".',
    );
  if (!/^[\w*,/#?+-]+( +[\w*,/#?+-]+){4}$/.test(expression.trim())) throw bad("it needs five fields.");
  const options = { timezone: zone, mode: "5-part" } as const;
  const validation = Cron.validate(expression, options);
  if (!validation.valid) throw bad(validation.message.replace(/^CronPattern: /, ""));
  const cron = new Cron(expression, options);
  if (!cron.nextRun()) throw bad("that day never comes.");
  return {
    lastDue: (moment = Date.now()) =>
      cron.previousRuns(1, new Date(moment - (moment % 1000) + 1000))[0]?.getTime() ?? 0,
    upcoming: (amount, moment = Date.now()) => cron.nextRuns(amount, new Date(moment)).map(Number),
  };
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

/** The members whose files this one reads. */
function writersFor(team: Team, { reads }: Member): Member[] {
  return reads.flatMap((input) => writersOf(team, input));
}

/** These members and the members whose files they read, with each writer before its readers. */
function writersFirst(team: Team, members: Member[], seen = new Set<Member>()): Member[] {
  return members.flatMap((member) => {
    if (seen.has(member)) return [];
    seen.add(member);
    return [...writersFirst(team, writersFor(team, member), seen), member];
  });
}
