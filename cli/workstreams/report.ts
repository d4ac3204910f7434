import type { Session } from "../project/session";
import { entriesOf } from "../system/markdown/list";
import { count, shellWord } from "../system/text";
import type { Faults, Need, Part } from "../tasks/report-model";
import { readStreamFile } from "./files/files";
import { workstreamsIn } from "./files/find";
import { STATUS } from "./files/labels";
import { type StreamView, viewOf } from "./list";

/** The active workstreams. One that has a blocker needs the owner. */
export function readPart(root: string, _session: Session, faults: Faults): Part<{ streams: StreamView[] }> {
  const streams = workstreamsIn(root).filter(({ archived }) => !archived);
  const needs = streams.flatMap((stream): Need[] => {
    const blockers = faults.try(() => entriesOf(readStreamFile(stream, "STATUS.md"), STATUS.blockers)) ?? [];
    if (blockers.length === 0) return [];
    const command = `foreman stream update ${shellWord(stream.id)} --unblock`;
    return [
      { kind: "blocked", id: stream.id, detail: blockers.join("\n"), advice: "Once the cause is gone:", command },
    ];
  });
  const projects = count(new Set(streams.map(({ project }) => project.folder)).size, "project");
  const blocked = needs.length > 0 ? `, ${needs.length} blocked` : "";
  const text = streams.length > 0 ? `${streams.length} in ${projects}${blocked}` : "None yet";
  return {
    summary: { kind: "workstreams", name: "Workstreams", text, open: 0, next: "foreman stream list" },
    needs,
    details: () => ({ streams: streams.map((stream) => viewOf(root, stream)) }),
  };
}
