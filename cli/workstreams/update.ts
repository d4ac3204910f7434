import fs from "node:fs";
import path from "node:path";
import type { Session } from "../project/session";
import { requireWithin } from "../project/workspace";
import { Failure } from "../system/errors";
import { rename } from "../system/files";
import { pathFrom } from "../system/paths";
import { shellWord } from "../system/text";
import type { RowState } from "../tasks/formats/tick/checklist";
import { requireFreeThread, threadToBind, withThread, withThreadsLock } from "./binding";
import { checkpoint, type StatusUpdate } from "./files/checkpoint";
import { editStreamFile, readStreamFile, withStreamLock } from "./files/files";
import { activeFolder, archivesOf, requireStreamsRoot, type Workstream, workstreamsIn } from "./files/find";
import { INACTIVE } from "./files/labels";
import { type StatusFields, statusFields, wordsOf } from "./files/status";
import { boundTo, chooseWorkstream, matchOf, nearMisses, type Target, threadsOf } from "./files/thread";
import { type StreamResult, viewOf } from "./list";
import { moveOnBoard, warnOfOpenTasks } from "./tick";

/** A paused phase includes the phase before it: `Paused (was: Drafting)`, or the same in Chinese. */
const PAUSED = /^(?:paused|已?暂停)(?: \((?:was: |原为：)(.+)\)$)?/i;

export function updateStream(session: Session, target: Target, change: StatusUpdate): StreamResult {
  if (Object.values(change).every((value) => value === undefined)) {
    const remedy = "Give --did, --next, --phase, --blocker, --unblock, --note or --decision.";
    throw new Failure("invalid", "There is nothing to record.", remedy);
  }
  const { root, stream } = choose(session, target);
  return recordCheckpoint(root, requireActive(stream), change);
}

/** Writes a checkpoint, and moves the workstream's row on the board to match. */
function recordCheckpoint(root: string, stream: Workstream, change: StatusUpdate): StreamResult {
  return withStreamLock(stream, () => {
    const warnings = moveOnBoard(stream, rowState(statusFields(checkpoint(stream, change))));
    return { stream: viewOf(root, stream), warnings };
  });
}

export function bindStream(session: Session, { name, thread: given }: Target): StreamResult {
  const thread = threadToBind(session, given);
  if (!thread)
    throw new Failure("invalid", "This conversation has no thread id that can be bound.", "Give one with --thread ID.");
  const { root, stream } = choose(session, { name });
  return withThreadsLock(root, (streams) => {
    const warnings = requireFreeThread(streams, thread, requireActive(stream));
    const before = threadsOf(readStreamFile(stream, "BRIEF.md"));
    const after = threadsOf(
      withStreamLock(stream, () => editStreamFile(stream, "BRIEF.md", (brief) => withThread(brief, thread))),
    );
    const dropped = before.find((id) => !matchOf(after, id));
    if (dropped) warnings.push(`${dropped} is no longer bound to this workstream.`);
    return { stream: { ...viewOf(root, stream), thread }, warnings };
  });
}

export function pauseStream(session: Session, target: Target, reason?: string): StreamResult {
  const { root, stream } = choose(session, target);
  return withStreamLock(requireActive(stream), () => {
    const status = readStreamFile(stream, "STATUS.md");
    const [{ phase }, { paused, was }] = [statusFields(status), wordsOf(status)];
    const pausedPhase = phase && PAUSED.test(phase) ? undefined : phase ? `${paused} (${was}${phase})` : paused;
    return recordCheckpoint(root, stream, { phase: pausedPhase, notes: reason ? [`${paused} — ${reason}`] : [] });
  });
}

/** Resumes a paused workstream, or restores an archived one. */
export function resumeStream(session: Session, target: Target): StreamResult {
  const { root, stream } = choose(session, target);
  return withThreadsLock(root, (streams) =>
    withStreamLock(stream, () => {
      const status = readStreamFile(stream, "STATUS.md");
      const phase = statusFields(status).phase ?? "";
      if (!stream.archived && !INACTIVE.test(phase))
        throw new Failure("refused", `${stream.id} is not paused.`, "Continue with `foreman stream update`.");
      const active = stream.archived ? restore(streams, stream) : stream;
      return recordCheckpoint(root, active, { phase: PAUSED.exec(phase)?.[1] ?? wordsOf(status).active });
    }),
  );
}

export function archiveStream(session: Session, target: Target): StreamResult {
  const { root, stream } = choose(session, target);
  const { moved, warnings } = withStreamLock(requireActive(stream), () => {
    const folder = freeFolder(stream, archiveOf(root, stream));
    const recorded = recordCheckpoint(root, stream, { phase: wordsOf(readStreamFile(stream, "STATUS.md")).done });
    return { moved: moveFolder(stream, folder), warnings: recorded.warnings };
  });
  return { stream: viewOf(root, moved), warnings: [...warnings, ...warnOfOpenTasks(stream)] };
}

/** The workstream that a command is about. If both a name and a thread are given, they must agree. */
function choose(session: Session, { name, thread }: Target): { root: string; stream: Workstream } {
  const root = requireStreamsRoot(session.cwd);
  const stream = chooseWorkstream(session, root, { name, thread });
  if (!stream) {
    const remedy = "Give it as <project>/<name>, or by --thread ID. `foreman stream list` shows them.";
    const near = session.hostThread && nearMisses(workstreamsIn(root), session.hostThread);
    const message = "No workstream was named, and none belongs to this folder or conversation.";
    throw new Failure("invalid", near ? `${message} ${near}` : message, remedy);
  }
  if (name !== undefined && thread !== undefined && boundTo([stream], thread).matches.length === 0)
    throw new Failure("invalid", `${stream.id} is not bound to ${thread}.`, "Give the name or the thread, not both.");
  return { root, stream };
}

function requireActive(stream: Workstream): Workstream {
  if (!stream.archived) return stream;
  const { id, project } = stream;
  const undo = project.archived
    ? `project archive ${shellWord(project.name)} --undo`
    : `stream resume ${shellWord(id)}`;
  throw new Failure("refused", `${id} is archived.`, `To bring it back: foreman ${undo}`);
}

function rowState({ phase, blockers }: StatusFields): RowState {
  // The Chinese word means "done".
  if (/^(done|completed?|finished|已完成)[.。]?$/i.test(phase ?? "")) return "done";
  if (/^backlog/i.test(phase ?? "")) return "todo";
  return INACTIVE.test(phase ?? "") || blockers.length > 0 ? "waiting" : "doing";
}

function restore(streams: readonly Workstream[], stream: Workstream): Workstream {
  const { project } = stream;
  if (project.archived)
    throw new Failure(
      "refused",
      `All of ${project.name} is archived.`,
      `First run: foreman project archive ${shellWord(project.name)} --undo`,
    );
  for (const thread of threadsOf(readStreamFile(stream, "BRIEF.md"))) requireFreeThread(streams, thread, stream);
  return moveFolder(stream, freeFolder(stream, activeFolder(project)));
}

/** The archive folder that this project, or else this workspace, already uses. */
function archiveOf(root: string, stream: Workstream): string {
  const { folder, project } = stream;
  const own = archivesOf(project).find((subfolder) => fs.existsSync(path.join(project.folder, subfolder)));
  if (own) return own;
  if (project.format === "board") return "workstreams/archived";
  if (path.basename(path.dirname(folder)) === "active-workstreams") return "archived-workstreams";
  const other = workstreamsIn(root).find((each) => each.archived && !each.project.archived);
  if (other) return pathFrom(other.project.folder, path.dirname(other.folder));
  return readStreamFile(stream, "BRIEF.md").field(["objective"]) ? "archive" : "workstreams/archived";
}

function freeFolder({ project, name }: Workstream, subfolder: string): string {
  const folder = path.join(project.folder, subfolder, name);
  requireWithin(project.folder, folder);
  if (fs.existsSync(folder)) throw new Failure("refused", `${folder} already exists.`, "Rename it, then try again.");
  return folder;
}

function moveFolder(stream: Workstream, folder: string): Workstream {
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  rename(stream.folder, folder);
  return { ...stream, folder, archived: !stream.archived };
}
