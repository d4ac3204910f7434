import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { about, type Finding } from "../../project/findings";
import { ifReadable } from "../../system/errors";
import type { Markdown } from "../../system/markdown/markdown";
import { isUnset, itemText } from "../../system/markdown/values";
import { secretIn } from "../../system/secrets";
import { clip, shellWord, someOf } from "../../system/text";
import type { PlacedWorkstream } from "../files/find";
import { BRIEF } from "../files/labels";
import { aliasesOf, isBare, matchOf, sharesThreads } from "../files/thread";

const IDENTITY = ["project", "workstream", "owner", "created"] as const;
const MARKED = /`([^`]+)`|\]\(<?([^)>]+)>?\)/g;
/** A URL, a domain name, a pattern or a placeholder. */
const NO_FILE = /^[a-z][\w+.-]+:|^(www\.|[\w.-]+\.(com|org|net|io|dev|ai|cn)(\/|$))|[*<{$@]/i;

/** The threads that each workstream is bound to. */
export type Bindings = Map<PlacedWorkstream, string[]>;

export function briefFindings(root: string, stream: PlacedWorkstream, brief: Markdown): Finding[] {
  const finding = about(`${stream.place}/BRIEF.md`);
  const findings = secretsIn(brief).map(({ line, what }) =>
    finding("secret", "error", `holds ${what}, on line ${line}`, "Revoke it, and name only where the new one is kept."),
  );

  const empty = emptyIdentity(brief);
  if (empty.length > 0)
    findings.push(finding("empty-identity", "info", `leaves ${someOf(empty)} empty`, "Fill it in."));

  const bases = [stream.folder, stream.project.folder, root];
  const dead = referencesOf(brief).filter(
    (file) => !bases.some((base) => fs.existsSync(path.resolve(base, file.replace(/^~(?=\/)/, os.homedir)))),
  );
  if (dead.length > 0) {
    const remedy = "Correct the path, or remove it. It may start at the workstream, the project or the workspace.";
    findings.push(finding("dead-reference", "warning", `refers to missing files: ${someOf(dead)}`, remedy));
  }
  return findings;
}

export function threadFindings(stream: PlacedWorkstream, threads: string[]): Finding[] {
  const finding = about(`${stream.place}/BRIEF.md`);
  const remedy = `Run \`foreman stream bind ${shellWord(stream.id)} --thread ID\`.`;
  if (threads.length === 0) return [finding("missing-thread", "warning", "binds no thread", remedy)];
  return threads.flatMap((thread) => {
    const fault = threadProblem(thread, stream);
    return fault ? finding("malformed-thread", "warning", `has a thread id that ${fault}`, remedy) : [];
  });
}

/** The threads that are bound to more than one workstream, under any of their aliases or by their number. */
export function duplicateThreads(bindings: Bindings): Finding[] {
  const holders = new Map<string, PlacedWorkstream[]>();
  for (const [stream, threads] of bindings) {
    for (const thread of threads) holders.set(thread, [...(holders.get(thread) ?? []), stream]);
  }
  const bare = [...bindings].filter(([, threads]) => threads.some(isBare));
  const findings = new Map<string, Finding>();
  for (const thread of holders.keys()) {
    const byNumber = bare.flatMap(([stream, threads]) => (matchOf(threads, thread) ? stream : []));
    const streams = [...new Set([...aliasesOf(thread).flatMap((alias) => holders.get(alias) ?? []), ...byNumber])];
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

/** The identity fields that are present but empty. An empty owner alone is fine: `stream new` writes that. */
function emptyIdentity(brief: Markdown): string[] {
  const empty = IDENTITY.filter((key) => {
    const field = brief.field(BRIEF[key]);
    return field?.below.length === 0 && isUnset(field.value);
  });
  return empty.join() === "owner" && brief.field(BRIEF.owner)?.value === "" ? [] : empty;
}

function secretsIn({ text }: Markdown): { line: number; what: string }[] {
  return text.split("\n").flatMap((line, at, lines) => {
    const what = secretIn(line, line.includes("PRIVATE KEY") ? lines.slice(at + 1, at + 6).join("\n") : "");
    return what ? { line: at + 1, what } : [];
  });
}

function referencesOf(brief: Markdown): string[] {
  const field = brief.field(BRIEF.references);
  const section = field ? undefined : brief.section(BRIEF.references);
  const lines = field?.below ?? (section ? brief.body(section) : []);
  return [field?.value ?? "", ...lines.map(({ text }) => text)]
    .filter((line) => line && !secretIn(line))
    .flatMap(pathsIn);
}

/** The paths in a line: in backticks, as the target of a link, or else as a whole list item without spaces. */
function pathsIn(line: string): string[] {
  const marked = [...line.replace(/\[[^[\]]*\]\(/g, "](").matchAll(MARKED)].map(
    ([, quoted, target = ""]) => quoted ?? target.replaceAll("%20", " "),
  );
  const candidates = marked.length > 0 ? marked : [itemText(line)].filter((item) => !/\s/.test(item));
  return candidates
    .map((each) => each.replace(/#.*|:\d+$/, ""))
    .filter(
      (each) => /\/|\.[a-z]\w{0,7}$/i.test(each) && !NO_FILE.test(each) && !isUnset(each) && !/^n\/a$/i.test(each),
    );
}

function threadProblem(thread: string, { place }: PlacedWorkstream): string | undefined {
  if (isBare(thread)) return undefined;
  if (/^\d\.\d+e\+?\d+$/i.test(thread)) return "was rounded as a number";
  const [, platform, id = ""] = /^([a-z][a-z-]*):(\S.*)$/.exec(thread) ?? [];
  if (!platform) return "is not <platform>:<id>, with the platform in lower case";
  if (platform === "slack" && !/.\/./.test(id)) return "is not slack:<channel>/<timestamp>";
  // In a folder of several workspaces, the path starts at the workspace.
  const isElsewhere = platform === "claude-code" && id !== place && id !== place.replace(/^[^/]+\/(?=projects\/)/, "");
  return isElsewhere ? "does not name its own folder" : undefined;
}

function mayShare(thread: string, { project }: PlacedWorkstream, streams: readonly PlacedWorkstream[]): boolean {
  // If PROJECT.md is unreadable, the project's own check reports that.
  const isShared = ifReadable(() => sharesThreads(project, thread)) ?? false;
  return isShared && streams.every((each) => each.project === project);
}
