import path from "node:path";
import type { Board } from "../../../backlog/ocws/feature";
import { projectsIn, type TaskPlace } from "../../../backlog/ocws/find";
import { robotsIn } from "../../../backlog/ocws/robots";
import type { Finding } from "../examination";

export type Diagnose = (kind: string, severity: Finding["severity"], fault: string, remedy: string) => Finding;

/** A board under examination, read once. */
export class Site {
  readonly projects: string[];
  readonly robots: string[];

  constructor(
    readonly root: string,
    readonly board: Board,
  ) {
    this.projects = projectsIn(root);
    this.robots = robotsIn(root);
  }

  pathOf({ folder }: TaskPlace): string {
    return `${folder.slice(this.root.length + 1).replaceAll(path.sep, "/")}/task.md`;
  }

  about(task: TaskPlace): Diagnose {
    return about(this.pathOf(task), task.id);
  }
}

/** Makes findings whose message begins with the name of what is at fault. */
export function about(place: string, name = place): Diagnose {
  return (kind, severity, fault, remedy) => ({ kind, severity, path: place, message: `${name} ${fault}.`, remedy });
}
