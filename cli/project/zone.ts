import path from "node:path";
import { dayIn, timeIn } from "../system/dates";
import { ifReadable } from "../system/errors";
import { existsIn } from "../system/files";
import { ancestors } from "../system/git";
import { readMarkdown } from "../system/markdown/file";
import { zoneNamed } from "../system/zone-names";
import { findTeamRoot } from "./layouts/team";

const LABELS = ["Timezone", "Time zone", "TZ", "时区", "時區"];

/** The user's time zone, for any folder of a workspace. `undefined` means this machine's. It never throws. */
export function userZone(folder: string): string | undefined {
  const written = writtenZone(folder);
  return written && zoneNamed(written.text);
}

/** Today's date for the user, as YYYY-MM-DD. */
export function userToday(folder: string): string {
  return dayIn(userZone(folder));
}

/** The user's date at a stored time. What is not a time stays as it is. */
export function userDay(folder: string, stored: string): string {
  const moment = new Date(stored);
  return Number.isNaN(+moment) ? stored : dayIn(userZone(folder), moment);
}

/** The present moment on the user's clock, in ISO 8601 with the offset. */
export function userNow(folder: string): string {
  return timeIn(userZone(folder));
}

/** What the nearest USER.md gives as the zone. A member's own USER.md does not count: a team has one clock. */
export function writtenZone(folder: string): { file: string; text: string } | undefined {
  const hasUser = (each: string): boolean => existsIn(each, "USER.md");
  if (!ancestors(folder).some(hasUser)) return undefined;
  const home = ancestors(findTeamRoot(folder) ?? folder).find(hasUser);
  if (home === undefined) return undefined;
  const file = path.join(home, "USER.md");
  const text = ifReadable(() => readMarkdown(file))?.filledIn(LABELS);
  return text === undefined ? undefined : { file, text };
}
