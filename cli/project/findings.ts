import { asFailure, rethrowIfBug } from "../system/errors";
import type { Feature } from "../tasks/feature";
import type { Config } from "./config";
import type { Project } from "./project";
import type { Session } from "./session";

export interface Finding {
  kind: string;
  severity: "error" | "warning" | "info";
  /** From the top of the project or workspace; `null` where no file is at fault. */
  path: string | null;
  message: string;
  /** Once `fixed`, what was done. */
  remedy: string;
  fixed?: true;
}

export interface FixableFinding extends Finding {
  /** Only where it is safe. Returns what it did. */
  fix?: () => string | Promise<string>;
}

/** A file that cannot be read is absent here, and reported by its own examination. */
export interface ListState {
  session: Session;
  project: Project;
  features?: Feature[];
  config?: Config;
}

/** Writes nothing. A `Failure` that it throws becomes a finding. */
export type ListCheck = (subject: ListState) => FixableFinding[] | Promise<FixableFinding[]>;

export interface DoctorRequest {
  session: Session;
  staleDays?: number;
}

/** An examination that has its subject. `path` is where a failure to read is reported. */
export interface DoctorCheck {
  path: string | null;
  run: () => FixableFinding[] | Promise<FixableFinding[]>;
}

export type MakeFinding = (kind: string, severity: Finding["severity"], rest: string, remedy: string) => Finding;

export function unreadable(error: unknown, path: string | null): Finding {
  const { message, remedy } = asFailure(error);
  return { kind: "unreadable", severity: "error", path, message, remedy };
}

export function ifReadable<T>(read: (project: Project) => T, project: Project): T | undefined {
  try {
    return read(project);
  } catch (error) {
    rethrowIfBug(error);
    return undefined;
  }
}

/** Makes findings about one file or folder. Each message starts with `name`, and goes on with `rest`. */
export function about(path: string, name = path): MakeFinding {
  return (kind, severity, rest, remedy) => ({ kind, severity, path, message: `${name} ${rest}`, remedy });
}
