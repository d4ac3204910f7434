import type { Finding } from "../../project/findings";
import { rethrowIfBug } from "../../system/errors";
import { secretIn } from "../../system/secrets";
import { clip, shellWord, someOf } from "../../system/text";
import { aliasesOf, sharesThreads } from "../files/thread";
import { about, type Examined } from "./subject";

export interface Binding {
  stream: Examined;
  threads: string[];
}

export function threadFindings({ stream, threads }: Binding): Finding[] {
  const finding = about(`${stream.place}/BRIEF.md`);
  const remedy = `Run \`foreman stream bind ${shellWord(stream.id)} --thread ID\`.`;
  if (threads.length === 0) return [finding("missing-thread", "warning", "binds no thread.", remedy)];
  return threads.flatMap((thread) => {
    const fault = faultOf(thread, stream);
    return fault ? finding("malformed-thread", "warning", `has a thread id that ${fault}.`, remedy) : [];
  });
}

function faultOf(thread: string, { place }: Examined): string | undefined {
  if (/^(thread_)?\d+$/.test(thread)) return undefined;
  const [, platform, id = ""] = /^([a-z][a-z-]*):(\S.*)$/.exec(thread) ?? [];
  if (!platform) return "is not <platform>:<id>, with the platform in lower case";
  if (platform === "slack" && !/.\/./.test(id)) return "is not slack:<channel>/<timestamp>";
  // In a container of workspaces, the path starts at the workspace.
  const isElsewhere = platform === "claude-code" && id !== place && id !== place.replace(/^[^/]+\/(?=projects\/)/, "");
  return isElsewhere ? "does not name its own folder" : undefined;
}

/** The threads that would find more than one workstream, whichever of its forms each brief holds. */
export function duplicateThreads(bindings: readonly Binding[]): Finding[] {
  const holders = new Map<string, Examined[]>();
  for (const { stream, threads } of bindings) {
    for (const thread of threads) holders.set(thread, [...(holders.get(thread) ?? []), stream]);
  }
  const findings = new Map<string, Finding>();
  for (const thread of holders.keys()) {
    const streams = [...new Set(aliasesOf(thread).flatMap((alias) => holders.get(alias) ?? []))];
    const [first, second] = streams.sort((a, b) => (a.place < b.place ? -1 : 1));
    if (!first || !second || mayShare(thread, first, streams)) continue;
    const places = streams.map(({ place }) => place);
    if (findings.has(places.join())) continue;
    findings.set(places.join(), {
      kind: "duplicate-thread",
      severity: "error",
      path: `${first.place}/BRIEF.md`,
      message: `${secretIn(thread) ? "One thread" : clip(thread, 120)} is bound to ${someOf(places)}.`,
      remedy: "Bind all but one to other threads: `foreman stream bind <project>/<name> --thread ID`.",
    });
  }
  return [...findings.values()];
}

function mayShare(thread: string, { project }: Examined, streams: readonly Examined[]): boolean {
  try {
    return streams.every((each) => each.project === project) && sharesThreads(project, thread);
  } catch (error) {
    // The project's own checkup reports the file.
    rethrowIfBug(error);
    return false;
  }
}
