import template from "../../../ai-template/team/heartbeat.md?raw";
import type { Team } from "../../project/members";
import { Markdown } from "../../system/markdown/markdown";
import { type Entry, entriesIn } from "./entries";

/** Lines that ask for no check: how to answer, the start of a list, and the help in OpenClaw's template. */
const NOT_A_CHECK = /HEARTBEAT_OK|NO_REPLY|[:：][*_]*$|^(#|keep this file empty|add tasks below)/i;
/** The Chinese words mean "scheduled job" and "run". */
const ABOUT_RUNS = /\b(cron|jobs?|ran|runs?|stale|lastRunAtMs)\b|定时任务|运行/i;
const ABOUT_ALL_JOBS = /\bcron (jobs|list)\b|lastRunAtMs|定时任务/i;
/** A job in a list of jobs, after its name: "(8:01 AM)". */
const ONLY_A_TIME = /^[^(（]*[(（]\d\d?[:\s]|^\S+$/;

/** The lines of a HEARTBEAT.md that name no probe and no run of a scheduled member. It goes by words alone. */
export function uncheckedLines(file: Markdown, { members, config }: Pick<Team, "members" | "config">): Entry[] {
  const ours = new Set(entriesIn(new Markdown(template)).map(({ text }) => text));
  const probes = Object.entries(config.probes).flatMap(([name, { command }]) => [name, command]);
  const scheduled = members.flatMap(({ name, schedule }) => (schedule ? name : []));
  const isChecked = (text: string): boolean =>
    ["foreman doctor", ...probes].some((words) => mentions(text, words)) ||
    (scheduled.length > 0 && ABOUT_ALL_JOBS.test(text)) ||
    (scheduled.some((name) => mentions(text, name)) && (ABOUT_RUNS.test(text) || ONLY_A_TIME.test(text)));
  return [...entriesIn(file), ...codeLines(file)]
    .filter(({ text }) => !ours.has(text) && !NOT_A_CHECK.test(text) && !isChecked(text))
    .sort((a, b) => a.line - b.line);
}

function codeLines({ text, outline }: Markdown): Entry[] {
  const lines = (part: string): string[] => part.split(/\r\n?|\n/);
  return outline.fences.flatMap(({ start, end }) => {
    const first = lines(text.slice(0, start)).length;
    const all = lines(text.slice(start, end)).map((each, at) => ({ text: each.trim(), line: first + at }));
    return all.filter((each) => !/^(```|~~~|$)/.test(each.text));
  });
}

/** As whole words, where the language has spaces between them. */
function mentions(text: string, words: string): boolean {
  const spaced = (each: string): string =>
    ` ${each
      .toLowerCase()
      .replace(/[^a-z\d\P{ASCII}]+/gu, " ")
      .trim()} `;
  return /\P{ASCII}/u.test(words)
    ? text.includes(words)
    : spaced(text.replace(/\P{ASCII}/gu, " ")).includes(spaced(words));
}
