import fs from "node:fs";
import path from "node:path";
import { checkSettings } from "../features/doctor/settings";
import { type DoctorCheck, type FixableFinding, unreadable } from "../project/findings";
import { type Member, type Team, teamAt } from "../project/members";
import { projectAt } from "../project/project";
import { readText } from "../system/files";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom, staysWithin } from "../system/paths";
import { runJob } from "../system/process";
import { lastLines, oneLine } from "../system/text";
import { overlap } from "./files/freshness";
import { guidesListedIn } from "./files/guides";
import { earlyReaders, type Timetable, timetableOf } from "./files/timetable";
import { heartbeat } from "./schedule/heartbeat";

const SOUL_LINES = 60;
/** The characters that OpenClaw loads of each file, and of all together. */
const HOST_LIMITS = {
  "AGENTS.md": 20_000,
  "SOUL.md": 20_000,
  "IDENTITY.md": 20_000,
  "MEMORY.md": 20_000,
  "USER.md": 4000,
};
const HOST_TOTAL = 60_000;

/** The team's checks. A bad schedule or time zone stops `doctor`, as it stops every other command. */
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
    { path, run: () => probes(team, path) },
    { path, run: () => [...owners(team, path), ...order(team, timetable, path)] },
    { path, run: () => checkSettings({ project }) },
    ...team.members.flatMap((member) => [
      { path: null, run: () => hostFiles(team, member) },
      { path: null, run: () => pathsLeadingOut(team, member) },
    ]),
  ];
}

async function probes({ root, config }: Team, path: string): Promise<FixableFinding[]> {
  const results = Object.entries(config.probes).map(async ([name, { command, timeout }]): Promise<FixableFinding[]> => {
    const { ended, exitCode, output } = await runJob({ command, cwd: root, timeoutSeconds: timeout });
    if (exitCode === 0) return [];
    const how = ended === "timeout" ? `gave no answer in ${timeout} s` : `failed (exit ${exitCode ?? "unknown"})`;
    const said = oneLine(lastLines(output, 3));
    const message = `The probe "${name}" ${how}${said ? `: ${said}` : "."}`;
    return [{ kind: "probe", severity: "error", path, message, remedy: `Fix what it checks, and try: ${command}` }];
  });
  return (await Promise.all(results)).flat();
}

function owners({ members }: Team, path: string): FixableFinding[] {
  const claims = members.flatMap(({ name, writes }) => writes.map((file) => ({ name, file })));
  return claims.flatMap((one, at) =>
    claims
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

function order(team: Team, timetable: Timetable, path: string): FixableFinding[] {
  return earlyReaders(team, timetable).map((message) => ({
    kind: "reader-first",
    severity: "warning",
    path,
    message,
    remedy: `Give the reader a later time in ${path}, then: foreman team schedule`,
  }));
}

function hostFiles({ root }: Team, { folder, name }: Member): FixableFinding[] {
  const own = filesIn(root, folder);
  const findings: FixableFinding[] = [];
  const warn = (kind: string, file: string, message: string, remedy: string): number =>
    findings.push({ kind, severity: "warning", path: file, message, remedy });
  const shorten = "Move what is not needed in every session to a role guide.";

  for (const { file, text, limit } of folder === root ? own : [...filesIn(root, root), ...own]) {
    const lines = text.trimEnd().split(/\r\n?|\n/).length;
    if (path.basename(file) === "SOUL.md" && lines > SOUL_LINES)
      warn("long-soul", file, `${file} has ${lines} lines; it should have at most ${SOUL_LINES}.`, shorten);
    if (text.length > limit)
      warn("cut-by-host", file, `${file} has ${text.length} characters; OpenClaw cuts it to ${limit}.`, shorten);
  }
  const total = own.reduce((sum, { text, limit }) => sum + Math.min(text.length, limit), 0);
  if (total > HOST_TOTAL) {
    const message = `${name}'s files have ${total} characters together; OpenClaw cuts them to ${HOST_TOTAL}.`;
    warn("cut-by-host", pathFrom(root, folder) || ".", message, shorten);
  }
  return findings;
}

function pathsLeadingOut({ root }: Team, { name, folder, writes, reads }: Member): FixableFinding[] {
  const rules = filesIn(root, folder).find(({ file }) => path.basename(file) === "AGENTS.md");
  const guides = guidesListedIn(new Markdown(rules?.text ?? "")).flatMap(
    (guide) => [folder, root].map((home) => path.resolve(home, guide)).find(fs.existsSync) ?? [],
  );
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
