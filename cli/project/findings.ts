import { asFailure } from "../system/errors";
import type { Markdown } from "../system/markdown/markdown";
import type { Session } from "./session";

export interface Finding {
  kind: string;
  severity: "error" | "warning" | "info";
  /** From the top of the project or workspace; `null` if it is not about a file. */
  path: string | null;
  message: string;
  /** What to do. If `fixed` is set, what was done. */
  remedy: string;
  fixed?: true;
  /** The team member that it is about, if any. */
  member?: string;
  /** The one command that fixes it, where the remedy is only to run that. */
  command?: string;
}

export interface FixableFinding extends Finding {
  /** Present only if an automatic fix is safe. Returns a description of what it did. */
  fix?: () => string | Promise<string>;
}

export interface DoctorRequest {
  session: Session;
  staleDays?: number;
  /** The tick.md files that checks have read so far, by path, so that a later check need not read them again. */
  tickFiles: Map<string, Markdown>;
}

/** One check of `doctor`. It writes nothing. If it throws a `Failure`, that becomes a finding about `path`. */
export interface DoctorCheck {
  path: string | null;
  run: () => FixableFinding[] | Promise<FixableFinding[]>;
}

export type MakeFinding = (kind: string, severity: Finding["severity"], rest: string, remedy: string) => Finding;

export function unreadable(error: unknown, path: string | null): Finding {
  const { message, remedy } = asFailure(error);
  return { kind: "unreadable", severity: "error", path, message, remedy };
}

/** Makes findings about one file or folder. Each message is the sentence "<name> <rest>." */
export function about(path: string, name = path): MakeFinding {
  return (kind, severity, rest, remedy) => ({ kind, severity, path, message: `${name} ${rest}.`, remedy });
}
