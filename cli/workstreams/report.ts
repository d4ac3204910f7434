import { entriesOf } from "../system/markdown/list";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom } from "../system/paths";
import { faultsOf } from "./faults";
import { readIn } from "./files/files";
import type { Workstream } from "./files/find";
import { BRIEF, STATUS } from "./files/labels";
import { type Standing, standingOf } from "./files/status";
import { threadsOf } from "./files/thread";

export interface StreamView extends Standing {
  id: string;
  path: string;
  archived: boolean;
  thread: string | null;
  objective: string | null;
  owner: string | null;
  /** Why a file could not be read. What the other holds is still given. */
  faults: string[];
}

export interface StreamResult {
  stream: StreamView;
  warnings: string[];
}

export function viewOf(root: string, stream: Workstream): StreamView {
  const files = { "BRIEF.md": new Markdown(""), "STATUS.md": new Markdown("") };
  const faults = (["BRIEF.md", "STATUS.md"] as const).flatMap((name) =>
    faultsOf(() => {
      files[name] = readIn(stream, name);
    }),
  );
  const { "BRIEF.md": brief, "STATUS.md": status } = files;
  return {
    id: stream.id,
    path: pathFrom(root, stream.folder),
    archived: stream.archived,
    thread: threadsOf(brief)[0] ?? null,
    objective: entriesOf(brief, BRIEF.objective).join(" ") || null,
    owner: status.value(STATUS.owner) ?? brief.value(BRIEF.owner) ?? null,
    ...standingOf(status),
    faults,
  };
}
