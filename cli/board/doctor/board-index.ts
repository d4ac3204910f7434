import { about, type MakeFinding } from "../../project/findings";
import { robotsIn } from "../../project/layouts/ocws";
import type { Feature } from "../../tasks/feature";
import { featureOf } from "../files/feature";
import { taskPlaces } from "../files/find";
import { TASK } from "../files/labels";
import { folderOf, projectsIn, type TaskPlace } from "../files/place";
import type { State } from "../files/rules";
import { readTask, type Task } from "../files/task";

/** What `doctor` knows about a board. It keeps little of each task, since holding thousands of parsed files is slow. */
export class BoardIndex {
  readonly projects: string[];
  readonly robots: string[];
  readonly places: TaskPlace[];
  /** The tasks that have been read, by id. The oldest format has no dependencies and no infra.md. */
  readonly seen = new Map<string, { place: TaskPlace; state: State; feature: Feature; isOldestFormat: boolean }>();

  constructor(readonly root: string) {
    this.projects = projectsIn(root);
    this.robots = robotsIn(root);
    this.places = taskPlaces(root);
  }

  read(place: TaskPlace): Task {
    const task = readTask(place);
    const isOldestFormat = !task.file.field(TASK.dependency);
    this.seen.set(task.id, { place, state: task.state, feature: featureOf(task, this.places), isOldestFormat });
    return task;
  }

  pathOf(place: TaskPlace): string {
    return `${folderOf(this.root, place)}/task.md`;
  }

  about(task: TaskPlace): MakeFinding {
    return about(this.pathOf(task), task.id);
  }
}
