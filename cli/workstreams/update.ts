import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { shellWord } from "../system/text";
import type { RowState } from "../tasks/formats/tick/checklist";
import { type Change, checkpoint } from "./files/checkpoint";
import { withStream } from "./files/files";
import { requireStreamsRoot, type Workstream } from "./files/find";
import { RESTING } from "./files/labels";
import { type Standing, standingOf } from "./files/status";
import { boundTo, chooseWorkstream } from "./files/thread";
import { type StreamResult, viewOf } from "./report";
import { moveOnBoard } from "./tick";

export interface Target {
  name?: string;
  thread?: string;
}

export function updateStream(session: Session, target: Target, change: Change): StreamResult {
  if (Object.values(change).every((value) => value === undefined)) {
    const remedy = "Give --did, --next, --phase, --blocker, --unblock, --note or --decision.";
    throw new Failure("invalid", "There is nothing to record.", remedy);
  }
  const { root, stream } = choose(session, target);
  return record(root, requireLive(stream), change);
}

/** A checkpoint, which the workstream's row on the board follows. */
export function record(root: string, stream: Workstream, change: Change): StreamResult {
  return withStream(stream, () => {
    const warnings = moveOnBoard(stream, rowState(standingOf(checkpoint(stream, change))));
    return { stream: viewOf(root, stream), warnings };
  });
}

/** A name and a thread that are both given must agree. */
export function choose({ cwd }: Session, { name, thread }: Target): { root: string; stream: Workstream } {
  const root = requireStreamsRoot(cwd);
  const stream = chooseWorkstream(root, { name, thread, cwd });
  if (!stream) {
    const remedy = "Give it as <project>/<name>, or by --thread ID. `foreman stream list` shows them.";
    throw new Failure("invalid", "No workstream was named, and none belongs to this folder or conversation.", remedy);
  }
  if (name !== undefined && thread !== undefined && boundTo([stream], thread).matches.length === 0)
    throw new Failure("invalid", `${stream.id} is not bound to ${thread}.`, "Give the name or the thread, not both.");
  return { root, stream };
}

export function requireLive(stream: Workstream): Workstream {
  if (!stream.archived) return stream;
  throw new Failure(
    "refused",
    `${stream.id} is archived.`,
    `To bring it back: foreman stream resume ${shellWord(stream.id)}`,
  );
}

function rowState({ phase, blockers }: Standing): RowState {
  if (/^(done|completed?|finished|已完成)[.。]?$/i.test(phase ?? "")) return "done";
  if (/^backlog/i.test(phase ?? "")) return "todo";
  return RESTING.test(phase ?? "") || blockers.length > 0 ? "waiting" : "doing";
}
