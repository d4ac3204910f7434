import path from "node:path";
import type { Session } from "../../project/session";
import { Failure, rethrowIfBug } from "../../system/errors";
import { readText } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import { type Field, Markdown } from "../../system/markdown/markdown";
import { fieldOn } from "../../system/markdown/parse";
import { isUnset } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { secretIn } from "../../system/secrets";
import { clip, editDistance, oneLine, shellWord, someOf } from "../../system/text";
import { readOrEmpty } from "./files";
import { requireWorkstream, type StreamProject, type Workstream, workstreamContaining, workstreamsIn } from "./find";
import { BRIEF } from "./labels";

const THREAD_LABELS = BRIEF.thread.map((label) => [label]);

/** A field that holds a thread's id, without a `# comment` after the id. */
export function threadField(brief: Markdown, labels: readonly string[]): Field | undefined {
  const field = brief.field(labels);
  if (!field || !/(^|\s)#(\s|$)/.test(field.value)) return field;
  const { line, inFrontMatter } = field;
  const text = line.text.replace(/\s#(\s.*)?$/, "").trimEnd();
  return fieldOn({ start: line.start, end: line.start + text.length, text }, inFrontMatter);
}

/** The ids that a brief binds. The oldest briefs name Discord in the label and not in the id. */
export function threadsOf(brief: Markdown): string[] {
  return THREAD_LABELS.flatMap((labels) => {
    const id = threadField(brief, labels)?.value;
    if (id === undefined || isUnset(id)) return [];
    return labels[0] === "discord_thread_id" && /^\d+$/.test(id) ? [`discord:${id}`, id] : id;
  });
}

/**
 * The ids that mean the same thread: the id itself and, for an OpenClaw session key, the platform's own form. The
 * thread's channel is not one of them.
 */
export function aliasesOf(thread: string): string[] {
  const discord = /^agent:[^:]+:discord:channel:(?:\d+:thread:)?(\d+)$/.exec(thread);
  if (discord) return [thread, `discord:${discord[1]}`];
  // OpenClaw puts Slack's channel ids in lower case.
  const [, channel, stamp] = /^agent:[^:]+:slack:(?:channel|group):(\w+):thread:([\d.]+)$/.exec(thread) ?? [];
  if (channel) return [thread, `slack:${channel.toUpperCase()}/${stamp}`, `slack:${channel}/${stamp}`];
  return [thread];
}

/** Whether an id is a platform's number with no platform, as in `thread_id: 123`. It is never read as a number. */
export function isBare(thread: string): boolean {
  return /^(thread_)?-?\d+(\.\d+)?$/.test(thread);
}

/** Whether a host's key is for a run that nobody chats in, such as a cron job's. */
export function isUnattended(thread: string): boolean {
  return /^(agent:[^:]+:)?(cron|subagent|hook):|^agent:.*:heartbeat$/.test(thread);
}

/** The last part of an id or a session key, which on a chat platform is the thread's own number. */
function tailOf(thread: string): string {
  return thread.replace(/^slack:.*\/|^.*:|^thread_/, "");
}

/** How a brief's ids bind a thread: under one of its aliases, or by its number where one side names no platform. */
export function matchOf(bound: readonly string[], thread: string): "exact" | "number" | undefined {
  const wanted = aliasesOf(thread);
  if (bound.some((id) => wanted.includes(id))) return "exact";
  const same = bound.filter((id) => tailOf(id) === tailOf(thread) && !isUnattended(id));
  const isByNumber = same.length > 0 && !isUnattended(thread) && (isBare(thread) || same.every(isBare));
  return isByNumber ? "number" : undefined;
}

/** Whether a project lets several of its workstreams share this thread. */
export function sharesThreads({ folder }: StreamProject, thread: string): boolean {
  const platform = /^(?:agent:[^:]+:)?([^:]+):/.exec(thread)?.[1] ?? "";
  if (platform === "discord" || platform === "slack") return false;
  const project = readMarkdown(path.join(folder, "PROJECT.md"));
  const listed = project?.field(["shared_thread_platforms"]);
  const platforms = [listed?.value, listed?.below.map(({ text }) => text)].join(" ").match(/[a-z][a-z-]*/g);
  return /^true\b/i.test(project?.value(["shared_thread_ids"]) ?? "") && platforms?.includes(platform) === true;
}

interface Search {
  matches: Workstream[];
  /** Those whose brief could not be read, any of which might have matched. */
  unreadable: Workstream[];
}

/** The active workstreams whose brief holds this thread. A match by number counts only if there is no exact one. */
export function boundTo(streams: readonly Workstream[], thread: string): Search {
  const found = { exact: [] as Workstream[], number: [] as Workstream[] };
  const unreadable: Workstream[] = [];
  for (const stream of streams.filter(({ archived }) => !archived)) {
    try {
      const text = readText(`${stream.folder}${path.sep}BRIEF.md`)?.text ?? "";
      // Only the briefs that contain the id's last part are parsed.
      const match = text.includes(tailOf(thread)) && matchOf(threadsOf(new Markdown(text)), thread);
      if (match) found[match].push(stream);
    } catch (error) {
      rethrowIfBug(error);
      unreadable.push(stream);
    }
  }
  return { matches: found.exact.length > 0 ? found.exact : found.number, unreadable };
}

/** For a thread that no workstream has: a sentence on those that nearly have it, if any. They are named, never used. */
export function nearMisses(streams: readonly Workstream[], thread: string): string | undefined {
  const tail = tailOf(thread);
  if (isUnattended(thread) || !/\d/.test(tail)) return undefined;
  const near = streams.flatMap((stream) => {
    const bound = threadsOf(readOrEmpty(stream, "BRIEF.md"));
    if (stream.archived) return matchOf(bound, thread) ? `${stream.id} has it, but is archived` : [];
    const id = bound.find((each) => isNear(tailOf(each), tail) && !secretIn(each));
    return id ? `${stream.id} has ${clip(id, 100)}` : [];
  });
  return near.length > 0 ? oneLine(`A near miss: ${someOf(near, 3)}.`) : undefined;
}

/** The same number on another platform, one that a program has rounded, or one with a typing mistake. */
function isNear(one: string, other: string): boolean {
  const isRounded = Math.abs(Number(one) - Number(other)) <= Math.abs(Number(other)) * 1e-14;
  const isLong = [one, other].every(({ length }) => length >= 6 && length <= 100);
  return one.toLowerCase() === other.toLowerCase() || isRounded || (isLong && editDistance(one, other) <= 2);
}

/** How a command names a workstream. */
export interface Target {
  name?: string;
  thread?: string;
}

/**
 * The workstream that is named, or bound to the given thread; or else the one that contains the caller's folder, or is
 * bound to the host's session. `undefined` only if none was asked for and none applies.
 */
export function chooseWorkstream(session: Session, root: string, { name, thread }: Target): Workstream | undefined {
  const streams = workstreamsIn(root);
  if (name !== undefined) return requireWorkstream(streams, name);
  const containing = thread === undefined ? workstreamContaining(streams, session.cwd) : undefined;
  const id = thread ?? session.hostThread;
  if (containing || id === undefined) return containing;

  const { matches, unreadable } = boundTo(streams, id);
  const folders = (some: Workstream[]): string =>
    someOf(
      some.map(({ folder }) => pathFrom(root, folder)),
      10,
    );
  if (matches.length > 1) {
    const remedy = "Bind all but one to other threads: `foreman stream bind <project>/<name> --thread ID`.";
    throw new Failure("invalid", `${matches.length} workstreams are bound to ${id}: ${folders(matches)}.`, remedy);
  }
  if (matches[0] || thread === undefined) return matches[0];
  if (isUnattended(id))
    throw new Failure("waiting", `No workstream is bound to ${id}.`, "Name one as <project>/<name>, without --thread.");
  const unread = unreadable.length > 0 && `The brief cannot be read in ${folders(unreadable)}.`;
  throw new Failure(
    "waiting",
    [`No workstream is bound to ${id}.`, nearMisses(streams, id), unread].filter(Boolean).join(" "),
    `Ask which it is, then: foreman stream bind <project>/<name> --thread ${shellWord(id)}\nOr start one: foreman stream new <project>/<name> --thread ${shellWord(id)} --objective "…"`,
  );
}
