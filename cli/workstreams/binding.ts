import path from "node:path";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { withLock } from "../system/lock";
import type { Markdown } from "../system/markdown/markdown";
import { isUnset } from "../system/markdown/values";
import { brief } from "../system/text";
import { readOrEmpty } from "./files/files";
import { type Workstream, workstreamsIn } from "./files/find";
import { aliasesOf, isUnattended, matchOf, sharesThreads, threadField, threadsOf } from "./files/thread";

/** All of an OpenClaw agent's direct messages arrive under this one key. */
const SHARED_SESSION = /^agent:[^:]+:main$/;
const ID = /^[^\s\p{C}"'`<>\\]{1,300}$/u;

/** The thread id to store: the one given, or else the host's thread, in the platform's own form if possible. */
export function threadToBind(session: Session, given: string | undefined): string | undefined {
  const id = given ?? session.hostThread;
  if (id === undefined || (given === undefined && (SHARED_SESSION.test(id) || isUnattended(id)))) return undefined;
  if (ID.test(id) && !isUnset(id) && !/:$|^slack:[^/]*$/.test(id)) return aliasesOf(id)[1] ?? id;
  throw new Failure(
    "invalid",
    `"${brief(id, 80)}" is not a thread's id.`,
    "Give it as <platform>:<id>, such as discord:123 or slack:<channel>/<timestamp>.",
  );
}

/** While this lock is held, no other process can bind a thread or create a workstream in the workspace. */
export function withThreadsLock<T>(root: string, step: (streams: Workstream[]) => T): T {
  return withLock(path.join(root, ".threads.lock"), () => step(workstreamsIn(root)));
}

/** Refuses a thread that another active workstream has. Returns a warning for each brief that cannot be read. */
export function requireFreeThread(streams: readonly Workstream[], thread: string, target: Workstream): string[] {
  const faults: string[] = [];
  const holders = streams
    .filter(({ archived, folder }) => !archived && folder !== target.folder)
    .filter((stream) => {
      const bound = threadsOf(readOrEmpty(stream, "BRIEF.md", faults)).flatMap(aliasesOf);
      return matchOf(bound, thread) !== undefined;
    });
  const holder = holders.find(
    ({ project }) => project.folder !== target.project.folder || !sharesThreads(project, thread),
  );
  if (!holder) return faults.map((fault) => `${fault} It may hold the same thread.`);
  throw new Failure(
    "refused",
    `${thread} is already bound to ${holder.id}.`,
    "Use another thread, or first archive that workstream or bind it to another.",
  );
}

/** Writes a thread id into a brief, in the field that the brief already has for it, if any. */
export function withThread(brief: Markdown, thread: string): Markdown {
  const own = thread.startsWith("claude-code:") ? threadField(brief, ["thread_id_claude_code"]) : undefined;
  const [general, discord] = [threadField(brief, ["thread_id"]), threadField(brief, ["discord_thread_id"])];
  if (own) return brief.setField(own, thread);
  if (general) return brief.setField(general, thread);
  if (discord) return brief.setField(discord, thread.replace(/^discord:(?=\d+$)/, ""));
  const other = threadField(brief, ["thread_id_claude_code"]);
  if (other) return brief.addField(other, "thread_id", thread);
  const [title] = brief.outline.sections;
  const added =
    title?.level === 1 ? brief.insertAfter(title.heading, ["", "thread_id:"]) : brief.append(["", "thread_id:"]);
  return withThread(added, thread);
}
