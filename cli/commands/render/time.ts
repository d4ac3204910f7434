import { userZone } from "../../project/zone";
import { timeIn } from "../../system/dates";

let folder = ".";
let found: { zone: string | undefined } | undefined;

/** Times are shown in the zone of this folder's user. It is looked up only if a time is shown. */
export function showTimesFor(cwd: string): void {
  [folder, found] = [cwd, undefined];
}

export function shownZone(): string | undefined {
  found ??= { zone: userZone(folder) };
  return found.zone;
}

/** A stored time on the user's clock: 2026-03-01 09:30. A date alone, or what is not a time, stays as it is. */
export function shownTime(stored: string): string {
  const moment = new Date(stored);
  if (Number.isNaN(+moment) || !stored.includes(":")) return stored;
  return timeIn(shownZone(), moment).slice(0, 16).replace("T", " ");
}
