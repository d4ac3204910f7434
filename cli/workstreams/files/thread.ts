import path from "node:path";
import type { Session } from "../../project/session";
import { Failure, rethrowIfBug } from "../../system/errors";
import { readText } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { isUnset } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { shellWord, someOf } from "../../system/text";
import { requireWorkstream, type StreamProject, type Workstream, workstreamContaining, workstreamsIn } from "./find";
import { BRIEF } from "./labels";

const THREAD_LABELS = BRIEF.thread.map((label) => [label]);

/** The ids that a brief binds. The oldest briefs name Discord in the label and not in the id. */
export function threadsOf(brief: Markdown): string[] {
  return THREAD_LABELS.flatMap((labels) => {
    const id = brief.field(labels)?.value;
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

/** The active workstreams whose brief holds exactly this thread. */
export function boundTo(streams: readonly Workstream[], thread: string): Search {
  const wanted = aliasesOf(thread);
  const tails = wanted.map((id) => id.slice(id.lastIndexOf(":") + 1));
  const search: Search = { matches: [], unreadable: [] };
  for (const stream of streams.filter(({ archived }) => !archived)) {
    try {
      const text = readText(`${stream.folder}${path.sep}BRIEF.md`)?.text ?? "";
      // Only the briefs that contain the id's last part are parsed.
      if (tails.some((tail) => text.includes(tail)) && threadsOf(new Markdown(text)).some((id) => wanted.includes(id)))
        search.matches.push(stream);
    } catch (error) {
      rethrowIfBug(error);
      search.unreadable.push(stream);
    }
  }
  return search;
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
  throw new Failure(
    "waiting",
    `No workstream is bound to ${id}.${unreadable.length > 0 ? ` The brief cannot be read in ${folders(unreadable)}.` : ""}`,
    `Ask which it is, then: foreman stream bind <project>/<name> --thread ${shellWord(id)}\nOr start one: foreman stream new <project>/<name> --thread ${shellWord(id)} --objective "…"`,
  );
}
