import fs from "node:fs";
import path from "node:path";
import { signsOfWork } from "../../board/files/robots";
import { type Finding, unreadable } from "../../project/findings";
import type { Member, Team } from "../../project/members";
import { projectAt } from "../../project/project";
import { findProgram } from "../../system/environment";
import { asFailure, unlessMissing } from "../../system/errors";
import { shellWord } from "../../system/text";
import { ago, lastWritten, outputsOf } from "../files/freshness";
import { type Schedule, type ScheduledMember, type Timetable, timetableOf } from "../files/timetable";
import { agentId, type CronJob, jobKey, listJobs } from "./openclaw";

const HOUR = 3_600_000;
const APPLY = "Run: foreman team schedule --apply";

/**
 * The errors that files alone can show, for `context` and `status`. It starts no program, so probes and OpenClaw's
 * record of runs are left to `doctor`. A bad schedule is one of the errors, and is not thrown.
 */
export function heartbeatErrors(team: Team): Finding[] {
  try {
    return memberFindings(team, timetableOf(team)).filter(({ severity }) => severity === "error");
  } catch (error) {
    return [unreadable(error, null)];
  }
}

/**
 * Checks that each scheduled member ran and wrote its output. A job's next run is ignored, because a stuck scheduler
 * still updates it.
 */
export async function heartbeat(team: Team, timetable: Timetable): Promise<Finding[]> {
  const findings: Finding[] = [];
  let jobs: CronJob[] | undefined;
  const expectsJobs = timetable.scheduled.length > 0 || team.removed.some(({ schedule }) => schedule);
  try {
    if (expectsJobs && findProgram("openclaw", team.root)) jobs = await listJobs(team.root);
  } catch (error) {
    const { message, remedy } = asFailure(error);
    findings.push(finding("scheduler-down", "error", message, remedy));
  }
  return [...findings, ...memberFindings(team, timetable, jobs), ...leftJobs(team, jobs ?? [])];
}

/** The jobs that still start a member who was removed. */
function leftJobs(team: Team, jobs: CronJob[]): Finding[] {
  return team.removed.flatMap((member) => {
    const job = jobOf(team, member, jobs);
    if (!job?.enabled) return [];
    const remedy = job.declarationKey ? APPLY : `Run: openclaw cron rm ${shellWord(job.id)}`;
    const message = `${member.name} was removed from the team, but OpenClaw still runs it.`;
    return { ...finding("removed-job", "warning", message, remedy), member: member.name };
  });
}

function memberFindings(team: Team, { scheduled, zone }: Timetable, jobs?: CronJob[]): Finding[] {
  const findings: Finding[] = [];
  for (const entry of scheduled) {
    const job = jobs && jobOf(team, entry.member, jobs);
    const due = entry.schedule.lastDue(Date.now() - gracePeriod(entry.schedule));
    const lastDue = due > (job?.createdAtMs ?? 0) && due > joinedAt(team, entry.member) ? due : undefined;
    const faults = [
      jobs && jobFinding(team, entry, zone, job),
      job && runFinding(entry.member, job, lastDue),
      lastDue === undefined ? undefined : outputFinding(team, entry.member, lastDue),
    ];
    findings.push(...faults.flatMap((fault) => (fault ? { ...fault, member: entry.member.name } : [])));
  }
  return findings;
}

/** A twelfth of the time between runs, from 30 minutes to 2 hours. So a daily job is late after 26 hours. */
function gracePeriod(schedule: Schedule): number {
  const [next = 0, after = 0] = schedule.upcoming(2, schedule.lastDue() - 1000);
  return Math.min(2 * HOUR, Math.max(HOUR / 2, (after - next) / 12));
}

/** Foreman's job for a member, or else the hand-made one that ran last. Only hand-made jobs have no key. */
function jobOf(team: Team, member: Member, jobs: CronJob[]): CronJob | undefined {
  // A job may have been made under the member's name on the board.
  const names = [member.name, member.robot ?? member.name].map((name) => ({ name }));
  const ids = names.flatMap((each) => [agentId(each), each.name.toLowerCase()]);
  const keys = names.map((each) => jobKey(team, each));
  const byHand = jobs
    .filter((job) => !job.declarationKey && job.schedule.kind !== "at")
    .filter((job) => [job.agentId, job.name?.toLowerCase()].some((id) => id && ids.includes(id)))
    .sort((a, b) => Number(b.enabled) - Number(a.enabled) || (b.state.lastRunAtMs ?? 0) - (a.state.lastRunAtMs ?? 0));
  return keys.flatMap((key) => jobs.filter(({ declarationKey }) => declarationKey === key))[0] ?? byHand[0];
}

/** When a member joined: the time of its oldest file or, until it has output, of the last change to the settings. */
function joinedAt({ root }: Team, member: Member): number {
  const changed = (file: string): number[] => unlessMissing(() => [fs.statSync(file).mtimeMs]) ?? [];
  const own = ["SOUL.md", "IDENTITY.md", "AGENTS.md"].flatMap((name) => changed(path.join(member.folder, name)));
  const configured = lastWritten(root, outputsOf(root, member)) ? [] : changed(projectAt(root).config.file);
  return Math.max(own.length > 0 ? Math.min(...own) : 0, ...configured);
}

function jobFinding(
  team: Team,
  { member, expression }: ScheduledMember,
  zone?: string,
  job?: CronJob,
): Finding | undefined {
  if (!job)
    return finding("no-job", "info", `OpenClaw has no job for ${member.name}, so only its output is judged.`, APPLY);
  const [has, wants] = [`${job.schedule.expr} ${job.schedule.tz ?? ""}`.trim(), `${expression} ${zone ?? ""}`.trim()];
  if (job.declarationKey !== jobKey(team, member) || has === wants) return undefined;
  return finding("job-differs", "warning", `OpenClaw runs ${member.name} at "${has}", not "${wants}".`, APPLY);
}

function runFinding({ name }: Member, { id, enabled, state }: CronJob, due = 0): Finding | undefined {
  const { lastRunAtMs: ran, lastError } = state;
  const status = state.lastRunStatus ?? state.lastStatus;
  const cron = (verb: string): string => `openclaw cron ${verb} ${shellWord(id)}`;
  if (!enabled) return finding("job-disabled", "error", `${name}'s job is disabled.`, `Run: ${cron("enable")}`);
  if ((ran ?? 0) < due) {
    const message = `${name} was due ${ago(due)}, but ${ran ? `last ran ${ago(ran)}` : "has never run"}.`;
    return finding("late-run", "error", message, `Restart the gateway if it has stalled, then: ${cron("run")}`);
  }
  if (!ran || status === "ok") return undefined;
  const message = `${name}'s run ${ago(ran)} ended as "${status ?? "unknown"}"${lastError ? `: ${lastError}` : "."}`;
  return finding("failed-run", "error", message, `See why: ${cron("runs --id")}`);
}

function outputFinding({ root }: Team, member: Member, due: number): Finding | undefined {
  const files = outputsOf(root, member);
  const written = lastWritten(root, files);
  if (written !== undefined && written >= due) return undefined;
  const hasWorked = member.robot !== undefined && (lastWritten(root, signsOfWork(member.robot)) ?? 0) >= due;
  if (hasWorked && member.writes.length === 0) return undefined;
  const state = written === undefined ? "is empty or missing" : `was last written ${ago(written)}`;
  const message = `${member.name} ${hasWorked ? "has worked on the board" : `was due ${ago(due)}`}, but ${files.join(", ")} ${state}.`;
  const remedy = "Check that the scheduler runs, and what the last run did. `foreman team schedule` sets it up.";
  return { ...finding("stale-output", hasWorked ? "warning" : "error", message, remedy), path: files[0] ?? null };
}

function finding(kind: string, severity: Finding["severity"], message: string, remedy: string): Finding {
  return { kind, severity, path: null, message, remedy };
}
