import fs from "node:fs";
import path from "node:path";
import type { Session } from "../project/session";
import { requireWithin } from "../project/workspace";
import { writeFile } from "../system/files";
import { entriesOf } from "../system/markdown/list";
import { inline } from "../system/markdown/values";
import { pathFrom } from "../system/paths";
import { readOrEmpty } from "./files/files";
import { projectsIn, requireStreamsRoot, type Workstream, workstreamsIn } from "./files/find";
import { BRIEF, STATUS } from "./files/labels";
import { type StatusFields, statusFields } from "./files/status";
import { threadsOf } from "./files/thread";

export interface Registry {
  path: string;
  projects: number;
  workstreams: number;
  healthy: number;
  incomplete: number;
  unbound: number;
}

export interface StreamView extends StatusFields {
  id: string;
  path: string;
  archived: boolean;
  thread: string | null;
  objective: string | null;
  owner: string | null;
  /** Why BRIEF.md or STATUS.md could not be read. The fields of the other file are still filled in. */
  faults: string[];
}

export interface StreamResult {
  stream: StreamView;
  warnings: string[];
}

export function listStreams({ cwd }: Session, all = false): { streams: StreamView[] } {
  const root = requireStreamsRoot(cwd);
  const streams = workstreamsIn(root).filter(({ archived }) => all || !archived);
  return { streams: streams.map((stream) => viewOf(root, stream)) };
}

/** Writes REGISTRY.md, an index for people. It has no timestamp, so it changes only when a workstream does. */
export function writeRegistry(session: Session): Registry {
  const root = requireStreamsRoot(session.cwd);
  const rows = listStreams(session).streams.map((stream) => ({ ...stream, health: healthOf(stream) }));
  const withHealth = (health: string): typeof rows => rows.filter((row) => row.health === health);
  const counts = {
    projects: projectsIn(root).filter(({ archived }) => !archived).length,
    workstreams: rows.length,
    healthy: withHealth("healthy").length,
    incomplete: withHealth("incomplete").length,
    unbound: withHealth("unbound").length,
  };
  const listed = (title: string, some: typeof rows): string[] =>
    some.length > 0 ? ["", `## ${title} Workstreams`, "", ...some.map(({ id }) => `- ${inline(id)}`)] : [];
  const lines = [
    "# Workstream Registry",
    "",
    "Written by `foreman stream registry`, which replaces any edit. A thread is never looked up here.",
    "",
    "## Summary",
    "",
    `- Projects: ${counts.projects}`,
    `- Workstreams (non-archived): ${counts.workstreams}`,
    `- Healthy: ${counts.healthy}`,
    `- Incomplete: ${counts.incomplete}`,
    `- Unbound: ${counts.unbound}`,
    "",
    "## Workstreams",
    "",
    "| Project | Workstream | Thread ID | Phase | Owner | Health | Path |",
    "|---|---|---|---|---|---|---|",
    ...rows.map(({ id, thread, phase, owner, health, path: folder }) =>
      tableRow([path.posix.dirname(id), path.posix.basename(id), thread, phase, owner, health, folder]),
    ),
    ...listed("Unbound", withHealth("unbound")),
    ...listed("Incomplete", withHealth("incomplete")),
  ];
  const file = path.join(root, fs.existsSync(path.join(root, "projects")) ? "projects" : "", "REGISTRY.md");
  requireWithin(root, file);
  writeFile(file, `${lines.join("\n")}\n`);
  return { path: pathFrom(root, file), ...counts };
}

export function viewOf(root: string, stream: Workstream): StreamView {
  const faults: string[] = [];
  const brief = readOrEmpty(stream, "BRIEF.md", faults);
  const status = readOrEmpty(stream, "STATUS.md", faults);
  return {
    id: stream.id,
    path: pathFrom(root, stream.folder),
    archived: stream.archived,
    thread: threadsOf(brief)[0] ?? null,
    objective: entriesOf(brief, BRIEF.objective).join(" ") || null,
    owner: status.value(STATUS.owner) ?? brief.value(BRIEF.owner) ?? null,
    ...statusFields(status),
    faults,
  };
}

function healthOf({ thread, objective, phase, faults }: StreamView): string {
  if (faults.length === 0 && !thread) return "unbound";
  return faults.length === 0 && objective && phase ? "healthy" : "incomplete";
}

function tableRow(cells: (string | null)[]): string {
  return `| ${cells.map((cell) => inline(cell ?? "—").replace(/[\\|]/g, "\\$&")).join(" | ")} |`;
}
