import path from "node:path";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";

const ZONE_NAME = /\b[A-Z][A-Za-z]+(?:\/[A-Za-z_+\d-]+){1,2}/;

/** The time zone in USER.md, such as `PST (America/Los_Angeles)`. `undefined` means this machine's. */
export function userZone(root: string): string | undefined {
  const given = readMarkdown(path.join(root, "USER.md"), "USER.md")?.field(["Timezone", "Time zone", "时区"])?.value;
  if (!given || /^[_*]?\(|^(tbd|-)$/i.test(given)) return undefined;
  const hours = /^(?:UTC|GMT) ?([+-])0?(\d{1,2})(?::00)?$/i.exec(given);
  // The Etc zones count the other way round.
  return ZONE_NAME.exec(given)?.[0] ?? (hours ? `Etc/GMT${hours[1] === "+" ? "-" : "+"}${hours[2]}` : given);
}

/** The date of a moment in a zone, as YYYY-MM-DD. */
export function dayIn(zone: string | undefined, moment = new Date()): string {
  if (zone === undefined)
    return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  try {
    return new Intl.DateTimeFormat("en-CA", { timeZone: zone }).format(moment);
  } catch {
    throw new Failure("invalid", `"${zone}" is not a time zone.`, "In USER.md, give one such as Europe/Berlin.");
  }
}

export function daysBefore(day: string, days: number): string {
  return new Date(Date.parse(day) - days * 86_400_000).toISOString().slice(0, 10);
}
