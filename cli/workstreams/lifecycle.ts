import fs from "node:fs";
import path from "node:path";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { requireFree, threadToBind, withBindings, withThread } from "./binding";
import { editIn, readIn, requireWithin, withStream } from "./files/files";
import { ARCHIVES, liveShelf, type Workstream, workstreamsIn } from "./files/find";
import { RESTING } from "./files/labels";
import { standingOf, wordsOf } from "./files/status";
import { threadsOf } from "./files/thread";
import { type StreamResult, viewOf } from "./report";
import { tasksLeft } from "./tick";
import { choose, record, requireLive, type Target } from "./update";

/** A paused phase holds the one before it: `Paused (was: Drafting)`. */
const PAUSED = /^(?:paused|已?暂停)(?: \((?:was: |原为：)(.+)\)$)?/i;

export function bindStream(session: Session, { name, thread: given }: Target): StreamResult {
  const thread = threadToBind(given);
  if (!thread) throw new Failure("invalid", "This is no thread of its own.", "Give one with --thread ID.");
  const { root, stream } = choose(session, { name });
  return withBindings(root, (streams) => {
    const warnings = requireFree(streams, thread, requireLive(stream));
    const before = threadsOf(readIn(stream, "BRIEF.md"));
    const after = threadsOf(withStream(stream, () => editIn(stream, "BRIEF.md", (brief) => withThread(brief, thread))));
    const dropped = before.find((id) => !after.includes(id));
    if (dropped) warnings.push(`${dropped} no longer leads here.`);
    return { stream: { ...viewOf(root, stream), thread }, warnings };
  });
}

export function pauseStream(session: Session, target: Target, reason?: string): StreamResult {
  const { root, stream } = choose(session, target);
  return withStream(requireLive(stream), () => {
    const status = readIn(stream, "STATUS.md");
    const [{ phase }, { paused, was }] = [standingOf(status), wordsOf(status)];
    const resting = phase && PAUSED.test(phase) ? undefined : phase ? `${paused} (${was}${phase})` : paused;
    return record(root, stream, { phase: resting, notes: reason ? [`${paused} — ${reason}`] : [] });
  });
}

/** Takes up one that is paused, or brings one back from the archive. */
export function resumeStream(session: Session, target: Target): StreamResult {
  const { root, stream } = choose(session, target);
  return withBindings(root, (streams) =>
    withStream(stream, () => {
      const status = readIn(stream, "STATUS.md");
      const phase = standingOf(status).phase ?? "";
      if (!stream.archived && !RESTING.test(phase))
        throw new Failure("refused", `${stream.id} is not paused.`, "Go on with `foreman stream update`.");
      const live = stream.archived ? restore(streams, stream) : stream;
      return record(root, live, { phase: PAUSED.exec(phase)?.[1] ?? wordsOf(status).active });
    }),
  );
}

export async function archiveStream(session: Session, target: Target): Promise<StreamResult> {
  const { root, stream } = choose(session, target);
  const { moved, warnings } = withStream(requireLive(stream), () => {
    const folder = vacantPlace(stream, archiveOf(root, stream));
    const recorded = record(root, stream, { phase: wordsOf(readIn(stream, "STATUS.md")).done });
    return { moved: move(stream, folder), warnings: recorded.warnings };
  });
  return { stream: viewOf(root, moved), warnings: [...warnings, ...tasksLeft(stream)] };
}

function restore(streams: readonly Workstream[], stream: Workstream): Workstream {
  const { project } = stream;
  if (project.archived)
    throw new Failure("refused", `All of ${project.name} is archived.`, "Move it out of projects/archived/ first.");
  for (const thread of threadsOf(readIn(stream, "BRIEF.md"))) requireFree(streams, thread, stream);
  return move(stream, vacantPlace(stream, liveShelf(project)));
}

/** Where this project, or else this workspace, already keeps them. */
function archiveOf(root: string, stream: Workstream): string {
  const { folder, project } = stream;
  const own = ARCHIVES.find((shelf) => fs.existsSync(path.join(project.folder, shelf)));
  if (own) return own;
  if (path.basename(path.dirname(folder)) === "active-workstreams") return "archived-workstreams";
  const other = workstreamsIn(root).find((each) => each.archived && !each.project.archived);
  if (other) return pathFrom(other.project.folder, path.dirname(other.folder));
  return readIn(stream, "BRIEF.md").field(["objective"]) ? "archive" : "workstreams/archived";
}

function vacantPlace({ project, name }: Workstream, shelf: string): string {
  const folder = path.join(project.folder, shelf, name);
  requireWithin(project.folder, folder);
  if (fs.existsSync(folder)) throw new Failure("refused", `${folder} is in the way.`, "Rename it, then try again.");
  return folder;
}

function move(stream: Workstream, folder: string): Workstream {
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  fs.renameSync(stream.folder, folder);
  return { ...stream, folder, archived: !stream.archived };
}
