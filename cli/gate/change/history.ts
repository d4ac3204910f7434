import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { unlessMissing } from "../../system/errors";
import { git, type Repository, resolveCommit, tryGit } from "../../system/git";
import type { WorkInProgress } from "../../tasks/worktree-state";

export interface Commit {
  id: string;
  parents: string[];
  /** Author, author date and subject: they stay the same in a rebase. */
  identity: string;
  /** Whether it is the work's own, rather than pulled from others or older than the work. */
  own: boolean;
}

interface Move {
  id: string;
  identity: string;
  marker: string;
  kind: "authored" | "copied" | "arrived" | "reset";
}

const IDENTITY = "%ae %at %s";

/**
 * The commits that HEAD has gained since the work began, oldest first, each marked as the work's own or not.
 * The evidence is this tree's reflog. A commit is someone else's only when the reflog shows that a pull, a merge or a
 * checkout brought it. So if the reflog is missing or was edited, every commit counts as the work's own.
 */
export function commitsSince(repository: Repository, work: WorkInProgress, head: string): Commit[] {
  if (head === work.origin) return [];
  const { top } = repository;
  const [origin, watched] = [work.origin, work.watch.head].map((id) => id && resolveCommit(top, id));
  const commits = git(top, [
    "log",
    "--no-show-signature",
    "--topo-order",
    "--reverse",
    `--format=%H%x00%P%x00${IDENTITY}`,
    head,
    ...(origin ? [`^${origin}`] : []),
    "--",
  ])
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\0"))
    .map(([id = "", parents = "", identity]) => ({
      id,
      parents: parents.split(" ").filter(Boolean),
      identity: digest(identity),
    }));

  const moves = movesSince(repository, work.watch.marker, head);
  const idsOf = (kind: Move["kind"]): string[] =>
    (moves ?? []).filter((move) => move.kind === kind).map(({ id }) => id);
  const [authored, copied] = [new Set(idsOf("authored")), new Set(idsOf("copied"))];
  const carried = new Set(work.carried);
  const authoredIdentities = new Set(moves?.filter(({ id }) => authored.has(id)).map(({ identity }) => identity));
  const mergedIn = commits.filter(({ id }) => authored.has(id)).flatMap(({ parents }) => parents.slice(1));
  const arrivals = [...idsOf("arrived"), ...mergedIn, ...[origin, watched].filter((id) => typeof id === "string")];
  const unexplained = new Set(
    git(top, ["rev-list", "--stdin", head, ...(moves ? ["--not", "--remotes"] : [])], {
      input: arrivals.map((id) => `^${id}\n`).join(""),
    }).split("\n"),
  );
  const isOwn = ({ id, identity }: Omit<Commit, "own">): boolean =>
    authored.has(id) ||
    carried.has(identity) ||
    (copied.has(id) ? authoredIdentities.has(identity) : unexplained.has(id));
  return commits.map((commit) => ({ ...commit, own: isOwn(commit) }));
}

/** The identities of the commits that HEAD has and another commit lacks. */
export function identitiesBeyond({ top }: Repository, commit: string): string[] {
  const lines = git(top, ["log", "--no-show-signature", `--format=${IDENTITY}`, "HEAD", `^${commit}`, "--"]);
  return lines
    .split("\n")
    .filter(Boolean)
    .map((identity) => digest(identity));
}

/** Names the newest entry of HEAD's reflog, so that later ones can be told from it. */
export function currentMarker(repository: Repository): string | null {
  // Reading the file saves `next` one git process. A repository that keeps its refs in a reftable has none.
  const log = unlessMissing(() => fs.readFileSync(path.join(repository.gitDir, "logs", "HEAD"), "utf8")) ?? "";
  const last = log.slice(log.lastIndexOf("\n", log.length - 2) + 1);
  const [, id, seconds, message = ""] = /^\w+ (?!0+ )(\w+) [^\t]*> (\d+) [+-]\d{4}(?:\t(.*))?\n$/.exec(last) ?? [];
  return id ? markerOf(id, `HEAD@{${seconds}}`, message) : (readReflog(repository, ["-1"])[0]?.marker ?? null);
}

function markerOf(id: string, when: string | undefined, message: string): string {
  return digest([id, when, message]);
}

function movesSince(repository: Repository, marker: string | null, head: string): Move[] | undefined {
  const moves = readReflog(repository, []);
  const at = marker === null ? moves.length : moves.findLastIndex((move) => move.marker === marker);
  return at >= 0 && moves[0]?.id === head ? moves.slice(0, at) : undefined;
}

/** Newest first. */
function readReflog(repository: Repository, limit: readonly string[]): Move[] {
  const format = `--format=%H%x00%gd%x00%gs%x00${IDENTITY}`;
  const text = tryGit(repository.top, [
    "log",
    "-g",
    "--no-show-signature",
    "--date=unix",
    format,
    ...limit,
    "HEAD",
    "--",
  ]);
  return (text ? text.split("\n") : []).map((line) => {
    const [id = "", when, message = "", identity] = line.split("\0");
    return { id, identity: digest(identity), marker: markerOf(id, when, message), kind: kindOf(message) };
  });
}

function kindOf(message: string): Move["kind"] {
  const action = message.split(": ")[0] ?? "";
  if (action.endsWith("(pick)")) return "copied";
  if (action === "reset") return "reset";
  if (/^(checkout|clone|branch|initial pull)\b|\((start|finish|abort|reset)\)$/i.test(action)) return "arrived";
  return /^(pull|merge|rebase)\b/.test(action) && /: fast-forward$/i.test(message) ? "arrived" : "authored";
}
