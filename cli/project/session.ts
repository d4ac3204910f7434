import { findProject, type Project, requireProject } from "./project";

export interface SessionOptions {
  cwd: string;
  /** The name that claims are held under: `--as`, or else FOREMAN_AGENT. */
  agent?: string;
  /** Shows what is happening during slow steps. */
  progress: (message: string) => void;
  /** The command was started by the implementer of `foreman run` (FOREMAN_ROLE). */
  isImplementer?: boolean;
  /** Who writes the code, if that was stated: the implementer of `foreman run`, or else FOREMAN_IMPLEMENTER. */
  implementer?: string;
}

/** Who runs a command, and where. commands/ opens one for each command, and it is passed down from there. */
export class Session {
  readonly cwd: string;
  readonly agent: string | undefined;
  progress: (message: string) => void;
  readonly isImplementer: boolean;
  readonly implementer: string | undefined;
  private found: Project | undefined;

  constructor(private readonly options: SessionOptions) {
    this.cwd = options.cwd;
    this.agent = options.agent;
    this.progress = options.progress;
    this.isImplementer = options.isImplementer ?? false;
    this.implementer = options.implementer;
  }

  /** The project that `cwd` belongs to, if any. Once found, it is not looked up again. */
  findProject(): Project | undefined {
    this.found ??= findProject(this.cwd);
    return this.found;
  }

  requireProject(): Project {
    return this.findProject() ?? requireProject(this.cwd);
  }

  /** A copy for another folder, another agent and so on. */
  with(changes: Partial<SessionOptions>): Session {
    return new Session({ ...this.options, progress: this.progress, ...changes });
  }
}
