import fs from "node:fs";
import path from "node:path";
import { FEEDBACK_LOG } from "../project/layouts/team";
import type { Member, Team } from "../project/members";
import { findProject, type Project } from "../project/project";
import type { Session } from "../project/session";
import { userToday } from "../project/zone";
import { daysBefore } from "../system/dates";
import { unlessMissing } from "../system/errors";
import { rename } from "../system/files";
import { withFileLock } from "../system/lock";
import { pathFrom, staysWithin } from "../system/paths";
import { clip } from "../system/text";
import { recentEntries } from "../tasks/log";
import { dayOfLog, markdownBelow, markdownIn, normalizedText, readNotes } from "./files/entries";
import { similarity, termsIn } from "./files/words";
import { memoryOwner, openMemory } from "./memory";

const DAYS_KEPT = 14;
const DAYS_SEARCHED = 90;
const MIN_SIMILARITY = 0.6;
const MAX_COMPARED = 2000;
const TIMES_FOR_A_GUIDE = 4;
/**
 * Words that mark a correction. Logs also repeat routine entries, which do not count. The Chinese words mean "not",
 * "don't" (two forms), "must", "should", "be sure to", "always", "correct", "feedback", "too" and "change".
 */
const CORRECTION_WORDS =
  /\b(no|not|never|always|stop|avoid|must|should|instead|too|wrong|again|please|prefers?|wants?|said|told|asked|correct\w*|feedback)\b|n['’]t\b|(^|: )(use|keep|cite|put|write|add|check|include|make|give|link|lead)\b|不|别|勿|必须|应该|务必|总是|纠正|反馈|太|改/i;

export interface Tidied {
  archived: { from: string; to: string }[];
  candidates: Candidate[];
  dryRun: boolean;
}

export interface Candidate {
  kind: "correction" | "refusal";
  /** Its latest wording. */
  text: string;
  times: number;
  /** The members who were corrected, or the features that were refused. */
  among: string[];
  belongs: "MEMORY.md" | "FEEDBACK-LOG.md" | "a role guide";
}

interface Occurrence {
  text: string;
  day: string;
  who: string;
}

/** Archives old logs, and finds what repeats. With --as, only that member's memory is read or changed. */
export function tidy(session: Session, { dryRun = false }: { dryRun?: boolean }): Tidied {
  const team = openMemory(session);
  const members = session.agent ? [memoryOwner(team, session)] : team.members;
  const today = userToday(team.root);
  const since = daysBefore(today, DAYS_SEARCHED);
  const project = session.findProject() ?? findProject(team.root);
  const candidates = [
    ...recurringCorrections(team, members, since, session.progress),
    ...(project ? recurringRefusals(project, since) : []),
  ];
  const moves = members.flatMap((member) => oldLogs(team.root, member, daysBefore(today, DAYS_KEPT), session));
  const archived = moves.flatMap(({ from, archiveFolder }) => {
    const to = dryRun ? unusedPath(from, archiveFolder) : archive(from, archiveFolder);
    return to ? { from: pathFrom(team.root, from), to: pathFrom(team.root, to) } : [];
  });
  return { archived, candidates, dryRun };
}

function oldLogs(
  root: string,
  { folder }: Member,
  before: string,
  session: Session,
): { from: string; archiveFolder: string }[] {
  return markdownIn(path.join(folder, "memory")).flatMap((from) => {
    const day = dayOfLog(from);
    // Links are skipped: a relative one would point to another file after the move.
    if (!day || day >= before || !unlessMissing(() => fs.lstatSync(from))?.isFile()) return [];
    const archiveFolder = path.join(folder, "memory/archive", day.slice(0, 4));
    if (staysWithin(root, from) && staysWithin(root, archiveFolder)) return { from, archiveFolder };
    session.progress(`Warning: ${pathFrom(root, from)} stays: it or its archive is outside the workspace.`);
    return [];
  });
}

/** `undefined` if another `tidy` has already moved the file. */
function archive(from: string, archiveFolder: string): string | undefined {
  return withFileLock(from, () => {
    if (!fs.existsSync(from)) return undefined;
    const to = unusedPath(from, archiveFolder);
    fs.mkdirSync(archiveFolder, { recursive: true });
    rename(from, to);
    return to;
  });
}

function unusedPath(from: string, archiveFolder: string): string {
  const { name, ext } = path.parse(from);
  for (let copy = 1; ; copy++) {
    const place = path.join(archiveFolder, `${name}${copy > 1 ? `-${copy}` : ""}${ext}`);
    if (!unlessMissing(() => fs.lstatSync(place))) return place;
  }
}

/** Corrections that are logged on several days or by several members, and are not yet in their memory or guides. */
function recurringCorrections(
  team: Team,
  members: readonly Member[],
  since: string,
  warn: (message: string) => void,
): Candidate[] {
  const occurrences = members.flatMap((member) => {
    const ruleFiles = [...markdownIn(member.folder), path.join(team.root, FEEDBACK_LOG)];
    const rules = readNotes(team, { member, direct: true }, ruleFiles, warn).map(({ text }) => termsOf(text));
    const isRule = (terms: Set<string>): boolean => rules.some((rule) => similarity(rule, terms) >= MIN_SIMILARITY);
    const logs = markdownBelow(path.join(member.folder, "memory")).filter((file) => (dayOfLog(file) ?? "") >= since);
    return readNotes(team, { member, direct: false }, logs, warn)
      .filter(({ text }) => CORRECTION_WORDS.test(normalizedText(text)) && !isRule(termsOf(text)))
      .map(({ file, text }) => ({ text, day: dayOfLog(file) ?? "", who: member.name }));
  });
  return groupsOf(occurrences).flatMap((group): Candidate | [] => {
    const times = new Set(group.map(({ who, day }) => `${who} ${day}`)).size;
    const { text, among } = describe(group);
    const own = times >= TIMES_FOR_A_GUIDE ? "a role guide" : "MEMORY.md";
    return times > 1
      ? { kind: "correction", text, times, among, belongs: among.length > 1 ? "FEEDBACK-LOG.md" : own }
      : [];
  });
}

/** Refusals that several features got, or that one feature got three times. A board's returned tasks are not read. */
function recurringRefusals(project: Project, since: string): Candidate[] {
  const occurrences = recentEntries(project, { limit: Number.POSITIVE_INFINITY })
    .filter(({ action, timestamp }) => action === "refused" && timestamp >= since)
    .map(({ summary = "", timestamp, feature = "" }) => ({
      // Without the feature's id, the same refusal of two features has the same text.
      text: summary.replace(` ${feature} `, " "),
      day: timestamp,
      who: feature,
    }));
  return groupsOf(occurrences).flatMap((group): Candidate | [] => {
    const { text, among } = describe(group);
    const recurs = among.length > 1 || group.length > 2;
    return recurs ? { kind: "refusal", text, times: group.length, among, belongs: "FEEDBACK-LOG.md" } : [];
  });
}

/** Groups similar texts. The largest group is first, and in each group the latest occurrence is first. */
function groupsOf(occurrences: readonly Occurrence[]): Occurrence[][] {
  const groups: { terms: Set<string>; members: Occurrence[] }[] = [];
  for (const each of occurrences.toSorted((a, b) => b.day.localeCompare(a.day)).slice(0, MAX_COMPARED)) {
    const terms = termsOf(each.text);
    const group = groups.find((other) => similarity(other.terms, terms) >= MIN_SIMILARITY);
    if (group) group.members.push(each);
    else groups.push({ terms, members: [each] });
  }
  return groups.map(({ members }) => members).sort((a, b) => b.length - a.length);
}

function termsOf(text: string): Set<string> {
  return new Set(termsIn(normalizedText(text)));
}

function describe(group: readonly Occurrence[]): Pick<Candidate, "text" | "among"> {
  return { text: clip(group[0]?.text ?? "", 500), among: [...new Set(group.map(({ who }) => who))].sort() };
}
