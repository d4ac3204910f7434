import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Finding } from "../../project/findings";
import { rethrowIfBug } from "../../system/errors";
import { findRepository, tryGit } from "../../system/git";
import type { Markdown } from "../../system/markdown/markdown";
import { count, shellWord } from "../../system/text";
import { RESTING, STATUS } from "../files/labels";
import { about, type Examined } from "./subject";

const DEFAULT_DAYS = 7;
const DAY = 86_400_000;

interface Commit {
  time: number;
  blob: string;
}

/** Finds work that has had no checkpoint for long. A file's time comes last, since a fresh clone resets it. */
export class Staleness {
  private commits: Map<string, Commit> | undefined;

  constructor(
    private readonly root: string,
    private readonly limit = DEFAULT_DAYS,
  ) {}

  findings(stream: Examined, status: Markdown): Finding[] {
    const [time, source] = this.lastCheckpoint(stream, status);
    const days = Math.floor((Date.now() - time) / DAY);
    if (days <= this.limit || RESTING.test(status.value(STATUS.phase)?.replace(/^\P{L}+/u, "") ?? "")) return [];
    const id = shellWord(stream.id);
    const remedy = `Run \`foreman stream update ${id} --next "…"\`, or \`foreman stream pause ${id}\`.`;
    return [
      about(`${stream.place}/STATUS.md`)("stale", "warning", `is ${count(days, "day")} old, by ${source}.`, remedy),
    ];
  }

  private lastCheckpoint({ folder, place }: Examined, status: Markdown): [time: number, source: string] {
    const [, year, month, day] = /(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)/.exec(status.value(STATUS.updated) ?? "") ?? [];
    if (year) return [new Date(Number(year), Number(month) - 1, Number(day)).getTime(), "its own date"];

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
  const shape = [
    "--format=@%at",
    "--raw",
    "--root",
    "--no-abbrev",
    "--no-renames",
    "--no-show-signature",
    "--relative",
    "-z",
  ];
  try {
    return (
      tryGit(root, ["--no-literal-pathspecs", "log", ...shape, "--", "*/STATUS.md"], {
        config: ["log.follow=false"],
      }) ?? ""
    );
  } catch (error) {
    // Workstreams do not need git to be installed.
    rethrowIfBug(error);
    return "";
  }
}

/** Whether a file is still that blob, which may have been given CRLF on checkout. */
function isUnchanged(file: string, blob: string): boolean {
  const bytes = fs.readFileSync(file, "latin1");
  return [bytes, bytes.replaceAll("\r\n", "\n")].some((each) => {
    const hash = createHash(blob.length === 40 ? "sha1" : "sha256");
    return hash.update(`blob ${each.length}\0${each}`, "latin1").digest("hex") === blob;
  });
}
