import path from "node:path";
import { foldersOf, LEAD, type Member, requireTeam, type Team } from "../../project/members";
import type { Session } from "../../project/session";
import { entryFile } from "../../system/bundle";
import { findProgram } from "../../system/environment";
import { Failure } from "../../system/errors";
import { existsIn, readText, writeFile } from "../../system/files";
import { realPath } from "../../system/paths";
import { shellWord } from "../../system/text";
import { earlyReaders, type ScheduledMember, type Timetable, timetableOf } from "../files/timetable";
import { writeOwnFiles } from "../set-up";
import { agentId, jobKey, listAgents, listJobs, openclaw } from "./openclaw";

const HOURLY = "0 * * * *";
/** The default for --notify. `doctor` prints its findings, and cron mails what is printed. */
const DO_NOTHING = "true";
const SYSTEM_FOLDERS = ["/usr/bin", "/bin"];
const PLAIN_FIELD = /^(?:[\d*,/-]|[a-z]{3})+$/i;

export interface ScheduleOptions {
  apply?: boolean;
  /** The agent's command, which is given its prompt as an argument. */
  crontab?: string;
  notify?: string;
}

export interface Plan {
  members: string[];
  zone: string | null;
  /** Shell commands, or with `crontab` its lines. With `apply`, those that were run. */
  commands: string[];
  /** A line for the system's crontab, which runs `doctor` every hour. */
  watchdog: string;
  warnings: string[];
}

export async function schedule(session: Session, options: ScheduleOptions): Promise<Plan> {
  const team = requireTeam(session.cwd);
  const timetable = timetableOf(team);
  const { zone, scheduled } = timetable;
  if (scheduled.length === 0 && !options.apply)
    throw new Failure(
      "invalid",
      "No member has a schedule.",
      'Give one: foreman team add <name> --schedule "0 8 * * *"',
    );
  const { crontab, notify = DO_NOTHING } = options;
  const needs = [
    "openclaw",
    ...[notify, ...Object.values(team.config.probes).map((probe) => probe.command)].map(programOf),
  ];
  // Nothing is remembered between runs, so the command is run again every hour while an error lasts.
  const watchdog = crontabLine(HOURLY, team.root, needs, [...foreman(), "doctor", "--notify", notify]);
  const commands = crontab
    ? scheduled.map((entry) => agentLine(team, entry, crontab))
    : (options.apply ? await apply(session, team, timetable) : registration(team, timetable)).map(commandLine);
  const members = scheduled.map(({ member }) => member.name);
  const warnings = [
    ...earlyReaders(team, timetable),
    ...(crontab ? [] : scheduled.flatMap(({ member }) => missingIdentity(team, member))),
  ];
  return { members, zone: zone ?? null, commands, watchdog, warnings };
}

function missingIdentity({ root }: Team, { name, folder, robot }: Member): string[] {
  const missing = robot && folder !== root && ["SOUL.md", "IDENTITY.md"].find((file) => !existsIn(folder, file));
  const remedy = `First run: foreman team add ${shellWord(name)}`;
  return missing ? [`${name} has no ${missing}, so OpenClaw would give it a blank one. ${remedy}`] : [];
}

/** Arguments for `openclaw`. `known` are the agents that it has already. */
function registration(team: Team, { scheduled, zone }: Timetable, known = [LEAD]): string[][] {
  return scheduled.flatMap(({ member, expression }) => {
    const id = agentId(member);
    const agent = ["agents", "add", id, "--workspace", member.folder, "--non-interactive"];
    const job = [
      ["cron", "add", "--name", id, "--agent", id, "--cron", expression],
      zone ? ["--tz", zone] : [],
      ["--exact", "--session", "isolated", "--no-deliver", "--declaration-key", jobKey(team, member)],
      ["--message", prompt(team, member)],
    ].flat();
    return known.includes(id) ? [job] : [agent, job];
  });
}

async function apply(session: Session, team: Team, timetable: Timetable): Promise<string[][]> {
  const { scheduled } = timetable;
  const jobs = await listJobs(team.root);
  const agents = await listAgents(team.root);
  for (const { member } of scheduled) {
    const sameId = agents.find(({ id }) => id === agentId(member));
    if (sameId && ![...foldersOf(team.root, member), team.root].includes(realPath(sameId.workspace)))
      throw new Failure(
        "refused",
        `OpenClaw's agent ${sameId.id} works in ${sameId.workspace}, not in ${member.folder}. Nothing was changed.`,
        "Change that agent's workspace in OpenClaw, or give the member another name.",
      );
  }
  const wanted = scheduled.map(({ member }) => jobKey(team, member));
  const dropped = jobs.filter(({ declarationKey: key }) => key?.startsWith(jobKey(team)) && !wanted.includes(key));
  const known = agents.map(({ id }) => id);
  // OpenClaw fills a new agent's folder with blank files, which would ask the member to choose who it is.
  for (const { member } of scheduled)
    if (!known.includes(agentId(member)) && member.folder !== team.root) writeOwnFiles(team.root, member);
  const steps = [...registration(team, timetable, known), ...dropped.map(({ id }) => ["cron", "rm", id])];
  for (const args of steps) {
    session.progress(commandLine(args.slice(0, args[2] === "--name" ? 4 : 3)));
    const folder = args[0] === "agents" ? args[args.indexOf("--workspace") + 1] : undefined;
    // `agents add` replaces the name in IDENTITY.md with the agent's id.
    const card = folder && path.join(folder, "IDENTITY.md");
    const before = card && readText(card);
    await openclaw(team.root, args);
    if (before && readText(card)?.text !== before.text) writeFile(card, before);
  }
  return steps;
}

function agentLine(team: Team, { member, expression }: ScheduledMember, command: string): string {
  const words = ["env", `FOREMAN_AGENT=${member.name}`, "sh", "-c", `${command} "$0"`, prompt(team, member)];
  return crontabLine(expression, team.root, [programOf(command), "foreman"], words);
}

function prompt({ root }: Team, { name, writes }: Member): string {
  const context = [...foreman(), "-C", root, "context", "--as", name].map(shellWord).join(" ");
  const ending = writes.length
    ? `Write the result to ${writes.map((file) => path.resolve(root, file)).join(", ")}.`
    : "End with a note in your daily log.";
  return `You are ${name}. Run \`${context}\`, and do your scheduled work as it says. ${ending}`;
}

/** By its path, since a scheduler may have no `foreman` on PATH. */
function foreman(): string[] {
  return ["node", entryFile()];
}

function programOf(command: string): string {
  return command.trim().split(/\s/)[0] ?? "";
}

function commandLine(args: string[]): string {
  return ["openclaw", ...args].map(shellWord).join(" ");
}

/** `needs` names the programs that the command starts, because cron's own PATH is very short. */
function crontabLine(expression: string, folder: string, needs: string[], command: string[]): string {
  if (!expression.split(" ").every((field) => PLAIN_FIELD.test(field)))
    throw new Failure("invalid", `crontab cannot read "${expression}".`, "Give a schedule without L, W, #, + or ?.");
  const words = command.map(crontabWord).join(" ");
  return `${expression} cd ${crontabWord(folder)} && PATH=${crontabWord(searchPath(needs, folder))} ${words}`;
}

/** Cron ends the command at a bare %, even in quotes, and takes a backslash before % or another as an escape. */
function crontabWord(text: string): string {
  if (/[\r\n]/.test(text))
    throw new Failure("invalid", `A crontab line cannot hold ${JSON.stringify(text)}.`, "Remove the line break.");
  return shellWord(text)
    .replace(/\\(?=[\\%])/g, "\\''")
    .replaceAll("%", "\\%");
}

function searchPath(programs: string[], cwd: string): string {
  const needed = ["node", ...programs].map((name) => path.dirname(findProgram(name, cwd) ?? ""));
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.resolve(cwd, folder));
  return [...new Set([...folders.filter((folder) => needed.includes(folder)), ...SYSTEM_FOLDERS])].join(":");
}
