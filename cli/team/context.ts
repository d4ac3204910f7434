import path from "node:path";
import { type ContextPart, type ContextRequest, linesOf, MAX_LINE, type Section } from "../project/context";
import { FEEDBACK_LOG, SHARED } from "../project/layouts/team";
import { callingMember, foldersOf, LEAD, type Member, requireMember, type Team, teamAt } from "../project/members";
import { findProject } from "../project/project";
import { ContextFiles } from "../project/workspace";
import { userToday, userZone } from "../project/zone";
import { daysBefore } from "../system/dates";
import { Failure } from "../system/errors";
import { listFolder, subfolders } from "../system/files";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom, realPath, staysWithin } from "../system/paths";
import { brief, clip, oneLine, shellWord, someOf } from "../system/text";
import { correctionsIn } from "./files/corrections";
import { ago, lastWritten, writersOf } from "./files/freshness";
import { findGuide, guidesListedIn } from "./files/guides";
import { requireSchedule } from "./files/timetable";
import { hiddenFrom, type Viewer } from "./files/visibility";

// Each file first gets a `part` of the budget, so that none can use all of it. Its other lines get the priority `rest`.
const CORRECTIONS = { priority: -3, part: 1 / 2, rest: 7 };
const IDENTITY = { priority: 3, part: 1 / 10, rest: 7.5 };
const KNOWLEDGE = { priority: 6, part: 1 / 20, rest: 8 };
const TODAY = { priority: -2, part: 1 / 8, rest: 11 };
const YESTERDAY = { priority: 2, part: 1 / 20, rest: 11.5 };
/** These are never loaded as guides, even if an AGENTS.md lists them. */
const NOT_A_GUIDE = /^(\.\/)?(SOUL|IDENTITY|USER|AGENTS|MEMORY|HEARTBEAT)\.md$/;

type Share = typeof IDENTITY;

/** A member gets its identity and its memory. Every caller gets the team's corrections. */
export async function contextPart(root: string, request: ContextRequest): Promise<ContextPart> {
  const { budget, direct = false, host } = request;
  const team = teamAt(root);
  const member = memberFor(team, request);
  const files = new TeamFiles(team, { member, direct }, host?.loaded ?? []);
  const corrections = correctionSection(team, files, budget);

  const folder = member?.folder ?? root;
  // Its memory may be in either of its folders. Its identity is in one.
  const folders = member ? foldersOf(root, member) : [root];
  const own = (name: string): string => path.join(folder, name);
  const both = (name: string): string[] => [path.join(root, name), own(name)];
  const load = (share: Share, all: string[], keep?: "last"): Section[] =>
    all.map((file) => {
      const name = files.name(file);
      const lines = linesOf(files.readOnce(file) ?? "");
      return { name, heading: `=== ${name} ===`, lines, keep, source: name, ...withShare(share, budget) };
    });
  const memory = (): Section[] =>
    (direct ? folders : []).flatMap((each) => [
      ...load(IDENTITY, [path.join(each, "MEMORY.md")], "last"),
      ...load(KNOWLEDGE, privateNotes(each, files), "last"),
    ]);
  if (!member) {
    // A project with no team has one memory, at its root.
    const rest =
      team.members.length > 0 ? [membersSection(team)] : [...memory(), ...logSections(team, root, files, budget)];
    return { sections: [corrections, ...rest, warnings([...files.problems])] };
  }

  const logs = folders.flatMap((each) => logSections(team, each, files, budget));
  const sections = [
    ...load(IDENTITY, [own("SOUL.md"), own("IDENTITY.md"), ...both("USER.md"), ...both("AGENTS.md")]),
    ...memory(),
    ...load(KNOWLEDGE, guides(team, member, files)),
    ...load(KNOWLEDGE, [...files.list(path.join(root, SHARED)), ...files.list(path.join(root, "memory/shared"), 1)]),
  ];
  const kind = direct ? "a direct session" : "a shared session, so private memory is left out";
  const as = shellWord(oneLine(member.name));
  return {
    sections: [
      line("title", `You are ${as}${member.role ? ` (${member.role})` : ""}, in ${kind}.`),
      warnings([...inputWarnings(team, member), ...files.problems]),
      ...(member.name === LEAD ? [await heartbeatSection(team)] : []),
      ...sections,
      corrections,
      ...logs,
      line("reminder", `When you are corrected: foreman remember '<the rule>' --as ${as} --keep (--team for everyone)`),
    ],
  };
}

function memberFor(team: Team, { session, direct, host }: ContextRequest): Member | undefined {
  const member = callingMember(team, { ...session, workspace: host?.workspace });
  if (member || host || team.members.length === 0) return member;
  // If there is also a feature list, the name may be that of a claim's holder, and not of a member.
  if (session.agent !== undefined && (direct || !findProject(session.cwd))) return requireMember(team, session.agent);
  if (direct) throw new Failure("invalid", "--direct loads one member's private memory.", "Say whose: --as NAME");
  return undefined;
}

function withShare({ priority, part, rest }: Share, budget: number): Pick<Section, "priority" | "share"> {
  return { priority, share: { characters: budget * part, rest } };
}

function correctionSection({ root }: Team, files: TeamFiles, budget: number): Section {
  const log = new Markdown(files.readOnce(path.join(root, FEEDBACK_LOG)) ?? "");
  const lines = correctionsIn(log).map(({ day, topics, text }) => {
    const label = [day ?? [], topics].flat().join(", ");
    // Shortened, so that the newest fits the smallest budget.
    return clip(`- ${label && `${clip(label, 80)}: `}${text}`, Math.min(MAX_LINE, Math.floor(budget / 3)));
  });
  const heading = "=== Corrections to follow ===";
  return { name: "corrections", heading, lines, keep: "last", source: FEEDBACK_LOG, ...withShare(CORRECTIONS, budget) };
}

/** Yesterday's and today's. The newest line of each always fits its share. */
function logSections({ root }: Team, folder: string, files: TeamFiles, budget: number): Section[] {
  const memory = path.join(folder, "memory");
  const section = (name: string, title: string, day: string, share: Share): Section => {
    // The file that `remember` writes comes last, after those such as 2026-03-01-call.md, so that it is cut last.
    const others = markdownNamed(memory, new RegExp(`^${day}(?!\\.md$)`));
    const lines = [...others, path.join(memory, `${day}.md`)].flatMap((file) => {
      const entries = linesOf(files.readOnce(file) ?? "").map((each) => clip(each, Math.floor(budget / 4)));
      return entries.length > 0 ? [`--- ${oneLine(path.basename(file))} ---`, ...entries] : [];
    });
    const heading = `=== ${title} (${day}) ===`;
    const newest = `${heading}\n${lines.at(-1)}\n\n`.length;
    const part = Math.max(share.part, (newest + 1) / budget);
    const source = `${files.name(memory)}/`;
    return { name, heading, lines, keep: "last", source, ...withShare({ ...share, part }, budget) };
  };
  const today = userToday(root);
  return [
    section("yesterday's log", "Your log of yesterday", daysBefore(today, 1), YESTERDAY),
    section("log", "Your log of today", today, TODAY),
  ];
}

/** The lead passes these on to the user. */
async function heartbeatSection(team: Team): Promise<Section> {
  const isScheduled = team.members.some(({ schedule }) => schedule);
  const errors = isScheduled ? (await import("./schedule/heartbeat")).heartbeatErrors(team) : [];
  const heading = "=== Heartbeat errors: tell the user. `foreman doctor` also checks the jobs and the probes ===";
  const lines = errors.map(({ message }) => `- ${brief(message, 300)}`);
  return { name: "heartbeat", priority: 0, heading, lines, limit: 1000, source: "foreman doctor" };
}

function guides({ root }: Team, { folder }: Member, files: TeamFiles): string[] {
  return [root, folder]
    .flatMap((home) => guidesListedIn(new Markdown(files.read(path.join(home, "AGENTS.md")) ?? "")))
    .filter((name) => !NOT_A_GUIDE.test(name))
    .flatMap((name) => findGuide(name, folder, root) ?? []);
}

function privateNotes(folder: string, files: TeamFiles): string[] {
  const memory = path.join(folder, "memory");
  const folders = subfolders(memory).flatMap((name) => (/^(archive$|\.)/.test(name) ? [] : path.join(memory, name)));
  return [
    ...markdownNamed(memory, /^[^.\d]/),
    ...[...folders, path.join(folder, "private")].flatMap((each) => files.list(each, 1)),
  ];
}

function membersSection({ members }: Team): Section {
  const names = members.map(({ name }) => name);
  return line("team", `The team: ${someOf(names, 12)}. A member runs \`foreman context --as <name>\`.`);
}

function line(name: string, text: string): Section {
  return { name, priority: 0, lines: [brief(text, 300)], source: "foreman team list" };
}

function warnings(all: readonly string[]): Section {
  const lines = all.map((each) => `Warning: ${brief(each, 300)}`);
  return { name: "warnings", priority: 0, lines, limit: 1000, source: "foreman doctor" };
}

/** The files that one member may be shown. */
class TeamFiles extends ContextFiles {
  protected readonly whyHidden: (file: string) => string | undefined;
  private readonly shown: Set<string>;

  constructor(
    private readonly team: Team,
    viewer: Viewer,
    loadedByHost: readonly string[],
  ) {
    super();
    this.whyHidden = hiddenFrom(team, viewer);
    this.shown = new Set(loadedByHost.map(realPath));
  }

  name(file: string): string {
    return brief(pathFrom(this.team.root, file), 120);
  }

  /** A file is shown once, even if several paths lead to it. */
  readOnce(file: string): string | undefined {
    const text = this.read(file);
    if (text === undefined || this.shown.has(realPath(file))) return undefined;
    this.shown.add(realPath(file));
    return text;
  }

  /** The Markdown files in a folder, and in those below it to some depth. */
  list(folder: string, depth = 0): string[] {
    const walk = (): string[] => [
      ...markdownNamed(folder),
      ...(depth > 0 ? subfolders(folder) : [])
        .filter((name) => !name.startsWith("."))
        .flatMap((name) => this.list(path.join(folder, name), depth - 1)),
    ];
    return this.ifAllowed(folder, walk) ?? [];
  }
}

function markdownNamed(folder: string, start = /^[^.]/): string[] {
  return listFolder(folder)
    .filter((name) => start.test(name) && name.endsWith(".md"))
    .map((name) => path.basename(name, ".md"))
    .sort()
    .map((name) => path.join(folder, `${name}.md`));
}

/** Warns if a file that a member reads is empty, or older than its writer's last scheduled run. */
function inputWarnings(team: Team, member: Member): string[] {
  const warnings: string[] = [];
  for (const input of member.reads.filter((each) => staysWithin(team.root, each))) {
    const writers = writersOf(team, input).filter(({ name }) => name !== member.name);
    const written = lastWritten(team.root, [input]);
    if (written === undefined) {
      warnings.push(`Your input ${input} is empty or missing${writers[0] ? `; ${writers[0].name} writes it` : ""}.`);
      continue;
    }
    for (const { name, schedule } of writers) {
      if (!schedule) continue;
      const due = requireSchedule(schedule, userZone(team.root)).lastDue();
      if (written < due)
        warnings.push(`Your input ${input} is stale: it was written ${ago(written)}, and ${name} was due ${ago(due)}.`);
    }
  }
  return warnings;
}
