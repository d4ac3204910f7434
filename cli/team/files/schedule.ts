import { Cron } from "croner";
import { Failure } from "../../system/errors";
import { clip } from "../../system/text";
import { asLocal, dayIn, isKnownToDate } from "./days";

/** Moments are milliseconds since 1970. */
export interface Schedule {
  /** The last time that it was due, up to `moment`. */
  lastDue: (moment?: number) => number;
  /** The next times that it is due. */
  upcoming: (amount: number, moment?: number) => number[];
}

/** Five fields, which OpenClaw and crontab read alike. Without a zone, this machine's holds. */
export function requireSchedule(expression: string, zone: string | undefined): Schedule {
  dayIn(zone);
  const bad = (why: string): Failure =>
    new Failure(
      "invalid",
      `"${clip(expression, 100)}" is not a cron schedule: ${why}`,
      'Give the minute, hour, day, month and weekday, such as "0 8 * * 1-5".',
    );
  if (!/^[\w*,/#?+-]+( +[\w*,/#?+-]+){4}$/.test(expression.trim())) throw bad("it needs five fields.");
  // Given a zone, croner loads Intl, which is slow.
  const local = zone !== undefined && isKnownToDate(zone) ? zone : undefined;
  const options = { timezone: local ? undefined : zone, mode: "5-part" } as const;
  const verdict = Cron.validate(expression, options);
  if (!verdict.valid) throw bad(verdict.message.replace(/^CronPattern: /, ""));
  const cron = new Cron(expression, options);
  if (!cron.nextRun()) throw bad("that day never comes.");
  return {
    lastDue: (moment = Date.now()) =>
      asLocal(local, () => cron.previousRuns(1, new Date(moment - (moment % 1000) + 1000))[0]?.getTime() ?? 0),
    upcoming: (amount, moment = Date.now()) =>
      asLocal(local, () => cron.nextRuns(amount, new Date(moment)).map(Number)),
  };
}
