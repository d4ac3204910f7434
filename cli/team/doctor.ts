import path from "node:path";
import { checkSettings } from "../features/doctor/settings";
import { about, type DoctorCheck, type Finding, unreadable } from "../project/findings";
import { type Member, type Team, teamAt } from "../project/members";
import { projectAt } from "../project/project";
import { userZone, writtenZone } from "../project/zone";
import { readText } from "../system/files";
import { readMarkdown } from "../system/markdown/file";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom, staysWithin } from "../system/paths";
import { runJob } from "../system/process";
import { brief, count, lastLines, oneLine, someOf } from "../system/text";
import { uncheckedLines } from "./files/checklist";
import { overlap } from "./files/freshness";
import { findGuide, guidesListedIn } from "./files/guides";
import { earlyReaders, type Timetable, timetableOf } from "./files/timetable";
import { privateMemoryInGit } from "./private-memory";
import { orphanedTasks } from "./remove";
import { heartbeat } from "./schedule/heartbeat";
import { strayLogs } from "./stray-logs";

const SOUL_LINES = 60;
const LINES_QUOTED = 5;
/** The characters that OpenClaw loads of each file, and of all together. */
const HOST_LIMITS = {
  "AGENTS.md": 20_000,
  "SOUL.md": 20_000,
  "IDENTITY.md": 20_000,
  "MEMORY.md": 20_000,
  "USER.md": 4000,
};
const HOST_TOTAL = 60_000;

/** The team's checks. A bad schedule stops `doctor`, as it stops every other command. */
export function doctorChecks(root: string): DoctorCheck[] {
  const project = projectAt(root);
  const path = project.config.name;
  let team: Team;
  try {
    team = teamAt(root);
  } catch (error) {
    return [{ path, run: () => [unreadable(error, path)] }];
  }
  const timetable = timetableOf(team);
  return [
    { path, run: () => heartbeat(team, timetable) },
    { path, run: () => probeFindings(team, path) },
    { path, run: () => [...twoOwners(team, path), ...readerFirst(team, timetable, path)] },
    { path, run: () => checkSettings({ project }) },
    { path: null, run: () => strayLogs(root) },
    { path: null, run: () => orphanedTasks(team) },
    { path: "USER.md", run: () => unclearZone(root) },
    { path: null, run: () => privateMemoryInGit(team) },
    ...team.members.flatMap((member) => [
      { path: null, run: () => uncheckedHeartbeat(team, member) },
      { path: null, run: () => oversizeFiles(team, member) },
      { path: null, run: () => pathsLeadingOut(team, member) },
    ]),
  ];
}

async function probeFindings({ root, config }: Team, path: string): Promise<Finding[]> {
  const results = Object.entries(config.probes).map(async ([name, { command, timeout }]): Promise<Finding[]> => {
    const { ended, exitCode, output } = await runJob({ command, cwd: root, timeoutSeconds: timeout });
    if (exitCode === 0) return [];
    const how = ended === "timeout" ? `gave no answer in ${timeout} s` : `failed (exit ${exitCode ?? "unknown"})`;
    const lastOutput = oneLine(lastLines(output, 3));
    const message = `The probe "${name}" ${how}${lastOutput ? `: ${lastOutput}` : "."}`;
    return [{ kind: "probe", severity: "error", path, message, remedy: `Fix what it checks, and try: ${command}` }];
  });
  return (await Promise.all(results)).flat();
}

function unclearZone(root: string): Finding[] {
  const written = writtenZone(root);
  if (!written || userZone(root)) return [];
  const machine = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const rest = `gives the time zone as "${brief(written.text, 80)}", which is not clear, so this machine's is used (${machine})`;
  const remedy = "Write a name such as Europe/Berlin or Asia/Kolkata, or an offset such as UTC+8.";
  return [about(pathFrom(root, written.file))("unclear-zone", "warning", rest, remedy)];
}

function uncheckedHeartbeat(team: Team, { folder }: Member): Finding[] {
  const name = pathFrom(team.root, path.join(folder, "HEARTBEAT.md"));
  const file = staysWithin(team.root, name) ? readMarkdown(path.join(team.root, name), name) : undefined;
  const lines = file ? uncheckedLines(file, team) : [];
  if (lines.length === 0) return [];
  const quoted = lines.map(({ line, text }, at) => (at < LINES_QUOTED ? `${line} "${brief(text, 60)}"` : `${line}`));
  const rest = `has ${count(lines.length, "line")} that nothing in foreman checks: ${someOf(quoted, 50)}`;
  const remedy =
    'For a check that a command can make: foreman config probes.<name>.command "<command>", with a name that is in the line. For a job: foreman team add <name> --schedule "<cron>".';
  return [about(name)("unchecked-heartbeat", "info", rest, remedy)];
}

function twoOwners({ members }: Team, path: string): Finding[] {
  const written = members.flatMap(({ name, writes }) => writes.map((file) => ({ name, file })));
  return written.flatMap((one, at) =>
    written
      .slice(at + 1)
      .filter((other) => other.name !== one.name && overlap(one.file, other.file))
      .map((other) => ({
        kind: "two-owners",
        member: one.name,
        severity: "error",
        path,
        message: `${one.name} writes ${one.file}, and ${other.name} writes ${other.file}.`,
        remedy: `A file has one writer. In ${path}, move it to the other's "reads".`,
      })),
  );
}

function readerFirst(team: Team, timetable: Timetable, path: string): Finding[] {
  const remedy = `Give the reader a later time in ${path}, then: foreman team schedule`;
  return earlyReaders(team, timetable).map((message) => ({
    kind: "reader-first",
    severity: "warning",
    path,
    message,
    remedy,
  }));
}

function oversizeFiles({ root }: Team, { folder, name }: Member): Finding[] {
  const own = filesIn(root, folder);
  const findings: Finding[] = [];
  const remedy = "Move what is not needed in every session to a role guide.";
  for (const { file, text, limit } of folder === root ? own : [...filesIn(root, root), ...own]) {
    const found = about(file);
    const lines = text.trimEnd().split(/\r\n?|\n/).length;
    if (path.basename(file) === "SOUL.md" && lines > SOUL_LINES)
      findings.push(found("long-soul", "warning", `has ${lines} lines; it should have at most ${SOUL_LINES}`, remedy));
    if (text.length > limit)
      findings.push(
        found("cut-by-host", "warning", `has ${text.length} characters; OpenClaw cuts it to ${limit}`, remedy),
      );
  }
  const total = own.reduce((sum, { text, limit }) => sum + Math.min(text.length, limit), 0);
  if (total <= HOST_TOTAL) return findings;
  const message = `${name}'s files have ${total} characters together; OpenClaw cuts them to ${HOST_TOTAL}.`;
  const home = pathFrom(root, folder) || ".";
  return [...findings, { kind: "cut-by-host", severity: "warning", path: home, message, remedy }];
}

function pathsLeadingOut({ root }: Team, { name, folder, writes, reads }: Member): Finding[] {
  const rules = filesIn(root, folder).find(({ file }) => path.basename(file) === "AGENTS.md");
  const guides = guidesListedIn(new Markdown(rules?.text ?? "")).flatMap((each) => findGuide(each, folder, root) ?? []);
  const loaded = [...Object.keys(HOST_LIMITS), "memory", ...guides];
  return [...new Set([...writes, ...reads, ...loaded.map((file) => pathFrom(root, path.resolve(folder, file)))])]
    .filter((file) => !staysWithin(root, file))
    .map((file) => ({
      kind: "outside-path",
      severity: "warning",
      path: file,
      message: `${file}, of ${name}, leads out of the workspace and is not read.`,
      remedy: "Move the file into the workspace, or stop listing it.",
    }));
}

function filesIn(root: string, folder: string): { file: string; text: string; limit: number }[] {
  return Object.entries(HOST_LIMITS).flatMap(([name, limit]) => {
    const file = pathFrom(root, path.join(folder, name));
    const text = staysWithin(root, file) ? readText(path.join(root, file), file)?.text : undefined;
    return text === undefined ? [] : { file, text, limit };
  });
}
