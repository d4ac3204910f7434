import { readConfig } from "../project/config";
import { projectAt } from "../project/project";
import type { Tier } from "../project/tiers";
import { pathFrom } from "../system/paths";
import { count } from "../system/text";
import type { Feature } from "../tasks/feature";
import { featureOf, readBoard } from "./files/feature";
import { standingOf } from "./files/receipt";
import type { State } from "./files/rules";
import type { Task } from "./files/task";

export interface TaskView extends Feature {
  tier: Tier;
  verified: boolean;
  state: State;
  /** The state, with `archived` told apart by how it came about. */
  standing: ReturnType<typeof standingOf>;
  assignee: string | null;
  attempt: string | null;
  /** From the workspace's root. */
  folder: string;
}

export const STANDINGS: Record<TaskView["standing"], string> = {
  new: "new",
  assigned: "assigned",
  working: "working",
  done: "done and not yet archived",
  failed: "failed",
  verified: "verified",
  claimed: "claimed with no receipt",
  cancelled: "cancelled",
};

export interface Survey {
  entries: { task: Task; view: TaskView }[];
  /** A message for each task that cannot be read. */
  unreadable: string[];
}

/** The whole board, for the verbs that only look. */
export function survey(root: string): Survey {
  const { places, tasks, unreadable } = readBoard(root);
  const { tier } = readConfig(projectAt(root));
  const viewOf = (task: Task): TaskView => {
    const standing = standingOf(task);
    return {
      ...featureOf(task, places),
      tier: task.tier ?? tier,
      verified: standing === "verified",
      state: task.state,
      standing,
      assignee: task.assignee ?? null,
      attempt: task.attempt ?? null,
      folder: pathFrom(root, task.folder),
    };
  };
  return {
    entries: tasks.map((task) => ({ task, view: viewOf(task) })),
    unreadable: unreadable.map(({ message }) => message),
  };
}

/** Such as "3 tasks: 1 working, 2 verified". */
export function describeBoard(views: readonly Pick<TaskView, "standing">[]): string {
  const parts = Object.entries(STANDINGS).flatMap(([standing, label]) => {
    const amount = views.filter((view) => view.standing === standing).length;
    return amount > 0 ? `${amount} ${label}` : [];
  });
  return views.length === 0 ? "No tasks yet" : `${count(views.length, "task")}: ${parts.join(", ")}`;
}
