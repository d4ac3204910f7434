import path from "node:path";
import { dayOf } from "../../system/dates";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";

const ZONE_NAME = /\b[A-Z][A-Za-z]+(?:\/[A-Za-z_+\d-]+){1,2}/;

/** The time zone in USER.md, such as `PST (America/Los_Angeles)`. `undefined` means this machine's. */
export function userZone(root: string): string | undefined {
  const given = readMarkdown(path.join(root, "USER.md"), "USER.md")?.field(["Timezone", "Time zone", "时区"])?.value;
  if (!given || /^[_*]?\(|^(tbd|-)$/i.test(given)) return undefined;
  const hours = /^(?:UTC|GMT) ?([+-])0?(\d{1,2})(?::00)?$/i.exec(given);
  // The sign in an Etc/GMT name is the opposite of the usual one.
  return ZONE_NAME.exec(given)?.[0] ?? (hours ? `Etc/GMT${hours[1] === "+" ? "-" : "+"}${hours[2]}` : given);
}

/** The date of a moment in a zone, as YYYY-MM-DD. */
export function dayIn(zone: string | undefined, moment = new Date()): string {
  const offset = zone === undefined ? moment.getTimezoneOffset() : quickOffset(zone, moment);
  if (offset !== undefined) return dayOf(moment, offset);
  try {
    return new Intl.DateTimeFormat("en-CA", { timeZone: zone }).format(moment);
  } catch {
    throw new Failure("invalid", `"${zone}" is not a time zone.`, "In USER.md, give one such as Europe/Berlin.");
  }
}

/** Intl takes as long to load as Node to start. Date is quick, but takes a zone that it does not know for UTC. */
function quickOffset(zone: string, moment: Date): number | undefined {
  if (zone === "UTC") return 0;
  if (ZONE_NAME.exec(zone)?.[0] !== zone) return undefined;
  const [now, halfAYearOn] = asLocal(zone, () =>
    [0, 182].map((days) => new Date(moment.getTime() + days * 86_400_000).getTimezoneOffset()),
  );
  return now || halfAYearOn ? now : undefined;
}

/** Whether `asLocal` is sure to work for a zone. */
export function isKnownToDate(zone: string): boolean {
  return quickOffset(zone, new Date()) !== undefined;
}

/** Runs `step` with the process's time zone set to `zone`, if one is given. */
export function asLocal<T>(zone: string | undefined, step: () => T): T {
  if (zone === undefined) return step();
  const before = process.env.TZ;
  process.env.TZ = zone;
  try {
    return step();
  } finally {
    if (before === undefined) delete process.env.TZ;
    else process.env.TZ = before;
  }
}

export function daysBefore(day: string, days: number): string {
  return dayOf(new Date(Date.parse(day) - days * 86_400_000));
}
