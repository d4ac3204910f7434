import path from "node:path";
import { FEEDBACK_LOG } from "../project/layouts/team";
import type { Project } from "../project/project";
import { clip } from "../system/text";
import { recentEntries } from "../tasks/log";
import { gist } from "./files/entries";
import type { Member, Team } from "./files/members";
import { hiddenFrom } from "./files/visibility";
import { likeness, termsIn } from "./files/words";
import { dayOfLog, markdownBelow, markdownIn, readNotes } from "./notes";

const ALIKE = 0.6;
const MOST_COMPARED = 2000;
const TIMES_FOR_A_GUIDE = 4;
/** Tells a correction from the routine that a log also repeats. */
const CORRECTS =
  /\b(no|not|never|always|stop|avoid|must|should|instead|too|wrong|again|please|prefers?|wants?|said|told|asked|correct\w*|feedback)\b|n['’]t\b|(^|: )(use|keep|cite|put|write|add|check|include|make|give|link|lead)\b|不|别|勿|必须|应该|务必|总是|纠正|反馈|太|改/i;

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

/** What the daily logs say on several days or for several members, and no memory or guide of theirs says yet. */
export function recurringCorrections(
  team: Team,
  members: readonly Member[],
  since: string,
  warn: (message: string) => void,
): Candidate[] {
  const occurrences = members.flatMap((member) => {
    const read = (files: string[], direct: boolean): { file: string; text: string }[] => {
      const hidden = hiddenFrom(team, { member, direct });
      return readNotes(
        team.root,
        files.filter((file) => !hidden(file)),
        warn,
      );
    };
    const rules = read([...markdownIn(member.folder), path.join(team.root, FEEDBACK_LOG)], true);
    const settled = rules.map(({ text }) => new Set(termsIn(gist(text))));
    const logs = markdownBelow(path.join(member.folder, "memory")).filter((file) => (dayOfLog(file) ?? "") >= since);
    return read(logs, false)
      .filter(({ text }) => CORRECTS.test(gist(text)))
      .filter(({ text }) => {
        const terms = new Set(termsIn(gist(text)));
        return !settled.some((rule) => likeness(rule, terms) >= ALIKE);
      })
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

/** What the gate has said to several features, or three times to one. */
export function recurringRefusals(project: Project, since: string): Candidate[] {
  const occurrences = recentEntries(project, { limit: Number.POSITIVE_INFINITY })
    .filter(({ action, timestamp }) => action === "refused" && timestamp >= since)
    .map(({ summary = "", timestamp, feature = "" }) => ({
      text: summary.replace(`Refused ${feature} at`, "At"),
      day: timestamp,
      who: feature,
    }));
  return groupsOf(occurrences).flatMap((group): Candidate | [] => {
    const { text, among } = describe(group);
    const recurs = among.length > 1 || group.length > 2;
    return recurs ? { kind: "refusal", text, times: group.length, among, belongs: "FEEDBACK-LOG.md" } : [];
  });
}

/** The largest first, each with its latest occurrence first. */
function groupsOf(occurrences: readonly Occurrence[]): Occurrence[][] {
  const groups: { terms: Set<string>; members: Occurrence[] }[] = [];
  for (const each of occurrences.toSorted((a, b) => b.day.localeCompare(a.day)).slice(0, MOST_COMPARED)) {
    const terms = new Set(termsIn(gist(each.text)));
    const group = groups.find((other) => likeness(other.terms, terms) >= ALIKE);
    if (group) group.members.push(each);
    else groups.push({ terms, members: [each] });
  }
  return groups.map(({ members }) => members).sort((a, b) => b.length - a.length);
}

function describe(group: readonly Occurrence[]): Pick<Candidate, "text" | "among"> {
  return { text: clip(group[0]?.text ?? "", 500), among: [...new Set(group.map(({ who }) => who))].sort() };
}
