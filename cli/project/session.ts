import { Failure } from "../system/errors";
import { findRepository } from "../system/git";
import { findProject, type Project, projectAt, requireProject } from "./project";

type Fields = Omit<Session, "findProject" | "requireProject" | "projectOrRepository" | "with">;

/**
 * Who runs a command, and where. commands/ creates one for each command, and it is passed down from there.
 * It does not hold the list or the settings: they can change at any time, and are read again under the lock.
 */
export class Session {
  declare readonly cwd: string;
  /** The name that claims are held under: `--as`, or else FOREMAN_AGENT. */
  declare readonly agent: string | undefined;
  /** FOREMAN_AGENT. A suggested command needs `--as` only if `agent` is different. */
  declare readonly defaultAgent: string | undefined;
  /** The command was started by the implementer of `foreman run` (FOREMAN_ROLE). */
  declare readonly isImplementer: boolean;
  /** Who writes the code, if that was stated: the implementer of `foreman run`, or else FOREMAN_IMPLEMENTER. */
  declare readonly implementer: string | undefined;
  /** The id of the Claude Code conversation that runs the command (CLAUDE_CODE_SESSION_ID). */
  declare readonly conversation: string | undefined;
  /** The host's key for the chat thread that runs the command (FOREMAN_SESSION_KEY). */
  declare readonly hostThread: string | undefined;
  /** Part of the key of every cached result. `foreman run` sets a random one, so that it reuses only its own results. */
  declare readonly resultsSalt: string;
  /** Shows what is happening during slow steps. */
  declare progress: (message: string) => void;
  /** The team's corrections that apply in a folder, oldest first. */
  declare readonly corrections: (folder: string) => Promise<string[]>;
  /** The workstreams of the workspace that a folder is in. */
  declare readonly workstreams: (folder: string) => Promise<LinkedWorkstream[]>;
  private project: Project | undefined;

  constructor(fields: Fields) {
    Object.assign(this, fields);
  }

  /** The project that `cwd` belongs to, if any. Once found, it is not looked up again. */
  findProject(): Project | undefined {
    this.project ??= findProject(this.cwd);
    return this.project;
  }

  requireProject(): Project {
    return this.findProject() ?? requireProject(this.cwd);
  }

  /** For commands that need git and no list: the project, or else the whole repository. */
  projectOrRepository(): Project {
    const repository = findRepository(this.cwd);
    if (repository) return this.findProject() ?? projectAt(repository.top);
    throw new Failure("invalid", `${this.cwd} is not in a git repository.`, "Run this command inside a repository.");
  }

  /** A copy for another folder, another agent and so on. If `cwd` is given, the project is looked up again. */
  with(changes: Partial<Fields>): Session {
    const copy = new Session({ ...this, ...changes });
    copy.project = changes.cwd === undefined ? this.project : undefined;
    return copy;
  }
}

/** What features/ needs from a workstream. It cannot import workstreams/, which is a higher layer. */
export interface LinkedWorkstream {
  id: string;
  folder: string;
  projectFolder: string;
  archived: boolean;
  /** The tags that make a task on a board part of it. */
  tags: string[];
  /** Adds a line to the finished work in its STATUS.md. */
  checkpoint: (did: string) => void;
}
