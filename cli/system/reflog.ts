import { tryGit } from "./git";

/** One move of a ref, as git's reflog has it. */
export interface RefMove {
  /** The committer's name at the time, which git records for every kind of move. */
  by: string;
  /** Absent where the ref was created, or the entry before this one was not read. */
  from: string | undefined;
  to: string;
  message: string;
  /** In whole seconds since 1970. */
  time: number;
}

/** The moves of a ref, newest first. None where git keeps no reflog for it. */
export function readReflog(cwd: string, ref: string, limit = 200): RefMove[] {
  const format = ["--no-show-signature", "--date=unix", "--format=%gn%x00%H%x00%gs%x00%gd"];
  const text = tryGit(cwd, ["log", "--walk-reflogs", ...format, `-${limit}`, ref, "--"]);
  const rows = (text ? text.split("\n") : []).map((line) => line.split("\0"));
  return rows.map(([by = "", to = "", message = "", selector = ""], at) => ({
    by,
    from: rows[at + 1]?.[1],
    to,
    message,
    time: Number(/\{(\d+)\}$/.exec(selector)?.[1]),
  }));
}
