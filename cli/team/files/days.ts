import path from "node:path";
import { dayOf } from "../../system/dates";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";

const ZONE_NAME = /\b[A-Z][A-Za-z]+(?:\/[A-Za-z_+\d-]+){1,2}/;

const TIME_ZONE_LABELS = ["Timezone", "Time zone", "时区"];

/** The time zone in USER.md, such as `PST (America/Los_Angeles)`. `undefined` means this machine's. */
export function userZone(root: string): string | undefined {
  const given = readMarkdown(path.join(root, "USER.md"), "USER.md")?.field(TIME_ZONE_LABELS)?.value;
  if (!given || /^[_*]?\(|^(tbd|-)$/i.test(given)) return undefined;
  const hours = /^(?:UTC|GMT) ?([+-])0?(\d{1,2})(?::00)?$/i.exec(given);
  // The sign in an Etc/GMT name is the opposite of the usual one.
  return ZONE_NAME.exec(given)?.[0] ?? (hours ? `Etc/GMT${hours[1] === "+" ? "-" : "+"}${hours[2]}` : given);
}

/** The date of a moment in a zone, as YYYY-MM-DD. Throws if the zone is unknown. */
export function dayIn(zone: string | undefined, moment = new Date()): string {
  if (zone === undefined) return dayOf(moment, moment.getTimezoneOffset());
  try {
    return new Intl.DateTimeFormat("en-CA", { timeZone: zone }).format(moment);
  } catch {
    throw new Failure("invalid", `"${zone}" is not a time zone.`, "In USER.md, give one such as Europe/Berlin.");
  }
}

export function daysBefore(day: string, days: number): string {
  return dayOf(new Date(Date.parse(day) - days * 86_400_000));
}
