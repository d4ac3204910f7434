import path from "node:path";
import type { Session } from "../../project/session";
import { Failure, rethrowIfBug } from "../../system/errors";
import { readText } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { isUnset } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { shellWord, someOf } from "../../system/text";
import { requireWorkstream, type StreamProject, type Workstream, workstreamAround, workstreamsIn } from "./find";
import { BRIEF } from "./labels";

const THREAD_LABELS = BRIEF.thread.map((label) => [label]);

/** The ids that a brief binds. The earliest briefs name Discord in the label and not in the id. */
export function threadsOf(brief: Markdown): string[] {
  return THREAD_LABELS.flatMap((labels) => {
    const id = brief.field(labels)?.value;
    if (id === undefined || isUnset(id)) return [];
    return labels[0] === "discord_thread_id" && /^\d+$/.test(id) ? [`discord:${id}`, id] : id;
  });
}

/**
 * The ids that stand for one thread: itself, and for an OpenClaw session key the platform's own form. A thread never
 * stands for its channel.
 */
export function aliasesOf(thread: string): string[] {
  const discord = /^agent:[^:]+:discord:channel:(?:\d+:thread:)?(\d+)$/.exec(thread);
  if (discord) return [thread, `discord:${discord[1]}`];
  // OpenClaw puts Slack's channel ids in lower case.
  const [, channel, stamp] = /^agent:[^:]+:slack:(?:channel|group):(\w+):thread:([\d.]+)$/.exec(thread) ?? [];
  if (channel) return [thread, `slack:${channel.toUpperCase()}/${stamp}`, `slack:${channel}/${stamp}`];
  return [thread];
}

/** Whether a project lets several of its workstreams have one such thread. */
export function sharesThreads({ folder }: StreamProject, thread: string): boolean {
  const platform = /^(?:agent:[^:]+:)?([^:]+):/.exec(thread)?.[1] ?? "";
  if (platform === "discord" || platform === "slack") return false;
  const project = readMarkdown(path.join(folder, "PROJECT.md"));
  const listed = project?.field(["shared_thread_platforms"]);
  const platforms = [listed?.value, listed?.below.map(({ text }) => text)].join(" ").match(/[a-z][a-z-]*/g);
  return /^true\b/i.test(project?.value(["shared_thread_ids"]) ?? "") && platforms?.includes(platform) === true;
}

export interface Search {
  matches: Workstream[];
  /** Those whose brief could not be read, any of which might have matched. */
  unreadable: Workstream[];
}

/** The live workstreams whose brief holds exactly this thread. */
export function boundTo(streams: readonly Workstream[], thread: string): Search {
  const wanted = aliasesOf(thread);
  const tails = wanted.map((id) => id.slice(id.lastIndexOf(":") + 1));
  const search: Search = { matches: [], unreadable: [] };
  for (const stream of streams.filter(({ archived }) => !archived)) {
    try {
      const text = readText(`${stream.folder}${path.sep}BRIEF.md`)?.text ?? "";
      if (tails.some((tail) => text.includes(tail)) && threadsOf(new Markdown(text)).some((id) => wanted.includes(id)))
        search.matches.push(stream);
    } catch (error) {
      rethrowIfBug(error);
      search.unreadable.push(stream);
    }
  }
  return search;
}

export interface Wanted {
  name?: string;
  thread?: string;
}

/**
 * The workstream that is named, or bound to the thread given; else the one around the caller's folder, or bound to the
 * host's session. `undefined` only where none was asked for and none applies.
 */
export function chooseWorkstream(session: Session, root: string, { name, thread }: Wanted): Workstream | undefined {
  const streams = workstreamsIn(root);
  if (name !== undefined) return requireWorkstream(streams, name);
  const around = thread === undefined ? workstreamAround(streams, session.cwd) : undefined;
  const id = thread ?? session.hostThread;
  if (around || id === undefined) return around;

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
  throw new Failure(
    "waiting",
    `No workstream is bound to ${id}.${unreadable.length > 0 ? ` The brief cannot be read in ${folders(unreadable)}.` : ""}`,
    `Ask which it is, then: foreman stream bind <project>/<name> --thread ${shellWord(id)}\nOr start one: foreman stream new <project>/<name> --thread ${shellWord(id)} --objective "…"`,
  );
}
