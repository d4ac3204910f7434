import { readIn } from "../../memory/workstreams/files";
import type { Workstream } from "../../memory/workstreams/find";
import { BRIEF, STATUS } from "../../memory/workstreams/labels";
import { type Standing, standingOf } from "../../memory/workstreams/status";
import { threadsOf } from "../../memory/workstreams/thread";
import { entriesOf } from "../../system/markdown/list";
import { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import { faultsOf } from "./faults";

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
