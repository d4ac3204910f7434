import path from "node:path";
import type { Session } from "../../project/session";
import { entryFile } from "../../system/bundle";
import { Failure } from "../../system/errors";
import { realPath } from "../../system/paths";
import { shellWord } from "../../system/text";
import { LEAD, type Member, requireTeam, type Team } from "../files/members";
import { earlyReaders, type Shift, timetableOf } from "../files/order";
import { crontabLine } from "./crontab";
import { agentId, jobKey, listAgents, listJobs, openclaw } from "./openclaw";

const HOURLY = "0 * * * *";
/** Enough where cron sends mail, since the report itself is printed. */
const DO_NOTHING = "true";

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
  /** A line for the system's crontab. */
  watchdog: string;
  warnings: string[];
}

export async function schedule(session: Session, options: ScheduleOptions): Promise<Plan> {
  const team = requireTeam(session.cwd);
  const timetable = timetableOf(team);
  const { zone, shifts } = timetable;
  if (shifts.length === 0 && !options.apply)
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
  const watchdog = crontabLine(HOURLY, team.root, needs, [...foreman(), "doctor", "--notify", notify]);
  const commands = crontab
    ? shifts.map((shift) => agentLine(team, shift, crontab))
    : (options.apply ? await apply(session, team, shifts, zone) : registration(team, shifts, zone)).map(commandLine);
  const members = shifts.map(({ member }) => member.name);
  return { members, zone: zone ?? null, commands, watchdog, warnings: earlyReaders(team, timetable) };
}

/** Arguments for `openclaw`. `known` are the agents that it has already. */
function registration(team: Team, shifts: Shift[], zone: string | undefined, known = [LEAD]): string[][] {
  return shifts.flatMap(({ member, expression }) => {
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

async function apply(session: Session, team: Team, shifts: Shift[], zone: string | undefined): Promise<string[][]> {
  const jobs = await listJobs(team.root);
  const agents = await listAgents(team.root);
  for (const { member } of shifts) {
    const namesake = agents.find(({ id }) => id === agentId(member));
    if (namesake && ![member.folder, team.root].includes(realPath(namesake.workspace)))
      throw new Failure(
        "refused",
        `OpenClaw's agent ${namesake.id} works in ${namesake.workspace}, not in ${member.folder}. Nothing was changed.`,
        "Change that agent's workspace in OpenClaw, or give the member another name.",
      );
  }
  const wanted = shifts.map(({ member }) => jobKey(team, member));
  const dropped = jobs.filter(({ declarationKey: key }) => key?.startsWith(jobKey(team)) && !wanted.includes(key));
  const known = agents.map(({ id }) => id);
  const steps = [...registration(team, shifts, zone, known), ...dropped.map(({ id }) => ["cron", "rm", id])];
  for (const args of steps) {
    session.progress(commandLine(args.slice(0, args[2] === "--name" ? 4 : 3)));
    await openclaw(team.root, args);
  }
  return steps;
}

function agentLine(team: Team, { member, expression }: Shift, command: string): string {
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
