import fs from "node:fs";
import path from "node:path";
import { findProject } from "../project/project";
import type { Session } from "../project/session";
import { unlessMissing } from "../system/errors";
import { withFileLock } from "../system/lock";
import { pathFrom, staysWithin } from "../system/paths";
import { dayIn, daysBefore, userZone } from "./files/days";
import type { Member } from "./files/members";
import { dayOfLog, markdownIn } from "./notes";
import { type Candidate, recurringCorrections, recurringRefusals } from "./recurring";
import { openMemory, speakerOf } from "./speaker";

const DAYS_KEPT = 14;
const DAYS_LOOKED_AT = 90;

export interface Tidied {
  archived: { from: string; to: string }[];
  candidates: Candidate[];
  dryRun: boolean;
}

/** A member that is named tidies only its own memory, and is shown nothing of another's. */
export function tidy(session: Session, { dryRun = false }: { dryRun?: boolean }): Tidied {
  const team = openMemory(session);
  const members = session.agent ? [speakerOf(team, session)] : team.members;
  const today = dayIn(userZone(team.root));
  const since = daysBefore(today, DAYS_LOOKED_AT);
  const project = session.findProject() ?? findProject(team.root);
  const candidates = [
    ...recurringCorrections(team, members, since, session.progress),
    ...(project ? recurringRefusals(project, since) : []),
  ];
  const moves = members.flatMap((member) => oldLogs(team.root, member, daysBefore(today, DAYS_KEPT), session));
  const archived = moves.flatMap(({ from, shelf }) => {
    const to = dryRun ? freePlace(from, shelf) : archive(from, shelf);
    return to ? { from: pathFrom(team.root, from), to: pathFrom(team.root, to) } : [];
  });
  return { archived, candidates, dryRun };
}

function oldLogs(
  root: string,
  { folder }: Member,
  before: string,
  session: Session,
): { from: string; shelf: string }[] {
  return markdownIn(path.join(folder, "memory")).flatMap((from) => {
    const day = dayOfLog(from);
    // A link that is moved may lead elsewhere.
    if (!day || day >= before || !unlessMissing(() => fs.lstatSync(from))?.isFile()) return [];
    const shelf = path.join(folder, "memory/archive", day.slice(0, 4));
    if (staysWithin(root, from) && staysWithin(root, shelf)) return { from, shelf };
    session.progress(`Warning: ${pathFrom(root, from)} stays: it or its archive is outside the workspace.`);
    return [];
  });
}

/** `undefined` where another tidying got there first. */
function archive(from: string, shelf: string): string | undefined {
  return withFileLock(from, () => {
    if (!fs.existsSync(from)) return undefined;
    const to = freePlace(from, shelf);
    fs.mkdirSync(shelf, { recursive: true });
    fs.renameSync(from, to);
    return to;
  });
}

function freePlace(from: string, shelf: string): string {
  const { name, ext } = path.parse(from);
  for (let copy = 1; ; copy++) {
    const place = path.join(shelf, `${name}${copy > 1 ? `-${copy}` : ""}${ext}`);
    if (!unlessMissing(() => fs.lstatSync(place))) return place;
  }
}
