import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { about, type Finding } from "../../project/findings";
import { userZone } from "../../project/zone";
import { momentIn } from "../../system/dates";
import { ifReadable } from "../../system/errors";
import { findRepository, tryGit } from "../../system/git";
import { linesUnder } from "../../system/markdown/list";
import type { Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { count, shellWord } from "../../system/text";
import type { PlacedWorkstream } from "../files/find";
import { INACTIVE, STATUS } from "../files/labels";
import { DATE, KEPT_STEPS, WRITTEN } from "../files/status";

const STATUS_LINES = 15;
const MEMORY_LINES = { aim: 50, most: 80 };

const DEFAULT_DAYS = 7;
const DAY = 86_400_000;

interface Commit {
  time: number;
  blob: string;
}

export function statusFindings({ id, place }: PlacedWorkstream, status: Markdown | undefined): Finding[] {
  const finding = about(`${place}/STATUS.md`);
  const lines = status?.text.replace(/<!--[\s\S]*?(-->|$)/g, "").match(/\S.*/g)?.length ?? 0;
  if (lines === 0) {
    const remedy = `Run \`foreman stream update ${shellWord(id)} --phase "…" --next "…"\`.`;
    return [finding("missing-file", "warning", status ? "is empty" : "is missing", remedy)];
  }
  // `stream update` keeps these lists, so up to that many of their items count as one line.
  const items = (labels: readonly string[]): number =>
    status ? linesUnder(status, labels).filter(({ text }) => BULLET.test(text)).length : 0;
  const extra = (labels: readonly string[]): number => Math.max(0, Math.min(items(labels), KEPT_STEPS) - 1);
  const limit = STATUS_LINES + extra(WRITTEN.done) + extra(WRITTEN.next);
  if (lines <= limit) return [];
  const remedy = "Keep only the current status, and move the rest to MEMORY.md.";
  return [finding("oversize-status", "warning", `has ${lines} lines, over the limit of ${limit}`, remedy)];
}

export function memoryFindings({ place }: PlacedWorkstream, memory: Markdown | undefined): Finding[] {
  const lines = memory?.text.trimEnd().split("\n").length ?? 0;
  if (lines <= MEMORY_LINES.aim) return [];
  const isOver = lines > MEMORY_LINES.most;
  const message = `has ${lines} lines, over the ${isOver ? `limit of ${MEMORY_LINES.most}` : `aim of ${MEMORY_LINES.aim}`}`;
  const remedy = "Move the detail to the workstream's docs/.";
  return [about(`${place}/MEMORY.md`)("oversize-memory", isOver ? "warning" : "info", message, remedy)];
}

/** Finds workstreams with no recent checkpoint. A file's time is used last, since a new clone resets it. */
export class Staleness {
  private commits: Map<string, Commit> | undefined;
  private readonly zone: string | undefined;

  constructor(
    private readonly root: string,
    private readonly limit = DEFAULT_DAYS,
  ) {
    this.zone = userZone(root);
  }

  findings(stream: PlacedWorkstream, status: Markdown): Finding[] {
    const [time, source] = this.lastCheckpoint(stream, status);
    const days = Math.floor((Date.now() - time) / DAY);
    if (days <= this.limit || INACTIVE.test(status.value(STATUS.phase)?.replace(/^\P{L}+/u, "") ?? "")) return [];
    const id = shellWord(stream.id);
    const remedy = `Run \`foreman stream update ${id} --next "…"\`, or \`foreman stream pause ${id}\`.`;
    return [
      about(`${stream.place}/STATUS.md`)("stale", "warning", `is ${count(days, "day")} old, by ${source}`, remedy),
    ];
  }

  private lastCheckpoint({ folder, place }: PlacedWorkstream, status: Markdown): [time: number, source: string] {
    const [, year, month, day] = DATE.exec(status.value(STATUS.updated) ?? "") ?? [];
    if (year) return [momentIn(this.zone, Date.UTC(Number(year), Number(month) - 1, Number(day))), "its own date"];

    const file = path.join(folder, "STATUS.md");
    this.commits ??= lastCommits(this.root);
    const commit = this.commits.get(`${place}/STATUS.md`);
    if (commit && isUnchanged(file, commit.blob)) return [commit.time, "its last commit"];
    return [fs.statSync(file).mtimeMs, "the file's time"];
  }
}

/** The newest commit of every STATUS.md, from one call. */
function lastCommits(root: string): Map<string, Commit> {
  const commits = new Map<string, Commit>();
  let time = 0;
  for (const [, seconds, blob = "", file = ""] of statusLog(root).matchAll(
    /@(\d+)\0|:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)\0/g,
  )) {
    if (seconds) time = Number(seconds) * 1000;
    else if (!commits.has(file)) commits.set(file, { time, blob });
  }
  return commits;
}

function statusLog(root: string): string {
  if (!findRepository(root)) return "";
  const format = ["--format=@%at", "--raw", "-z", "--relative", "--no-abbrev", "--no-show-signature"];
  const args = ["--no-literal-pathspecs", "log", ...format, "--root", "--no-renames", "--", "*/STATUS.md"];
  // Workstreams do not need git to be installed.
  return ifReadable(() => tryGit(root, args, { config: ["log.follow=false"] })) ?? "";
}

/** Whether a file still has the content of a git blob. A checkout may have changed its line endings to CRLF. */
function isUnchanged(file: string, blob: string): boolean {
  const bytes = fs.readFileSync(file, "latin1");
  return [bytes, bytes.replaceAll("\r\n", "\n")].some((each) => {
    const hash = createHash(blob.length === 40 ? "sha1" : "sha256");
    return hash.update(`blob ${each.length}\0${each}`, "latin1").digest("hex") === blob;
  });
}
