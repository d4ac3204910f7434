import type { Session } from "../project/session";
import { userNow } from "../project/zone";
import { Failure } from "../system/errors";
import type { Markdown } from "../system/markdown/markdown";
import { brief, oneLine, shellWord } from "../system/text";
import { runCriterion } from "../tasks/feature";
import { graphProblems } from "../tasks/graph";
import { requireReason } from "./actions";
import { dependencyFor, priorityOf, requireWritable, type TaskFields } from "./add";
import { dependenciesOf, featureOf, readBoard } from "./files/feature";
import { requireTaskPlace, taskPlaces } from "./files/find";
import { commitMove, withTask } from "./files/journal";
import { TASK, TIER_NAMES } from "./files/labels";
import { requireDependenciesClosed } from "./files/moves";
import { logAlways, setExisting, setOrAdd } from "./files/record";
import { setCriteria, setDependencies, setTitle } from "./files/rewrite";
import { actorOf } from "./files/robots";
import { requireLegal } from "./files/rules";
import { parseTask, type Task } from "./files/task";
import { droppedTerms, raiseSavedTier } from "./files/terms";
import { type TaskResult, taskResult } from "./view";

export interface TaskEdit extends Omit<TaskFields, "project" | "type"> {
  description?: string;
  /** Whether the given criteria and dependencies replace the current ones, and are not added to them. */
  replace?: boolean;
  /** Criteria to remove, by their number, from 1. */
  drop?: number[];
  dropDepends?: string[];
  reason?: string;
}

/** Changes task.md. An attempt that has begun keeps its terms: only what asks for more applies to it. */
export function editTask(
  root: string,
  { agent }: Session,
  id: string,
  { reason, ...edit }: TaskEdit,
): { feature: TaskResult; warnings: string[] } {
  if (Object.values(edit).every((value) => value === undefined || value === true))
    throw new Failure("invalid", "Nothing to change was given.", "See `foreman edit --help`.");
  requireWritable([edit.description ?? [], edit.accept ?? []].flat(), edit.run ?? []);
  const why = reason === undefined ? "" : ` (${requireReason(reason, "why it is changed")})`;
  const actor = actorOf(root, agent);
  return withTask(root, requireTaskPlace(root, id), (task) => {
    requireLegal("edit", task, actor);
    const edited = applyEdit(root, task, edit);
    const changes = describeChanges(task, edited);
    if (changes.length === 0) return { feature: taskResult(root, task), warnings: ["The task already said that."] };
    const hasBegun = task.state !== "new";
    if (edit.depends) requireNoCycle(root, edited);
    if (edit.depends && hasBegun) requireDependenciesClosed(root, edited);
    // For a task that was assigned by hand, this also saves the terms, as they are before the edit.
    if (hasBegun) droppedTerms(root, task);

    const at = userNow(root);
    const file = logAlways(
      setExisting(edited.file, [[TASK.updated, at]]),
      at,
      actor,
      `edited: ${changes.join("; ")}${why}`,
    );
    const moved = commitMove(root, task, file, { at, actor });
    if (hasBegun && edit.tier) raiseSavedTier(moved, edit.tier);
    const warnings = (hasBegun ? droppedTerms(root, moved) : []).map(
      (term) =>
        `This attempt began with ${brief(term, 200)}. Its audit now needs --explain, or a supervisor's approval.`,
    );
    return { feature: taskResult(root, moved), warnings };
  });
}

function applyEdit(root: string, task: Task, edit: TaskEdit): Task {
  const { description, priority, tier } = edit;
  const [criteria, dependencies] = [editedCriteria(task, edit), editedDependencies(root, task, edit)];
  const differs = (one: string[], other: string[]): boolean => one.join("\n") !== other.join("\n");
  const steps: ((now: Task) => Markdown | false)[] = [
    (now) => description !== undefined && setTitle(now, description),
    ({ file }) => priority !== undefined && setOrAdd(file, TASK.priority, `P${priorityOf(priority)}`),
    ({ file }) => tier !== undefined && setOrAdd(file, TASK.tier, TIER_NAMES[tier]),
    (now) => differs(criteria, task.criteria) && setCriteria(now, criteria),
    (now) => differs(dependencies, task.dependencies) && setDependencies(now, dependencies),
  ];
  const edited = steps.reduce((now, step) => parseTask(now, step(now) || now.file), task);
  if (differs(edited.criteria.toSorted(), criteria.toSorted()))
    throw new Failure(
      "invalid",
      `The criteria of ${task.id} are in a form that \`edit\` cannot change.`,
      "Edit its task.md.",
    );
  return edited;
}

function editedCriteria(task: Task, { accept = [], run = [], drop = [], replace }: TaskEdit): string[] {
  const unknown = drop.find((place) => place > task.criteria.length);
  if (unknown !== undefined)
    throw new Failure(
      "invalid",
      `${task.id} has no criterion ${unknown}.`,
      `See them: foreman show ${shellWord(task.id)}`,
    );
  const added = [...accept, ...run.map(runCriterion)].map(oneLine);
  const kept = replace && added.length > 0 ? [] : task.criteria.filter((_, at) => !drop.includes(at + 1));
  if (drop.length > 0 && kept.length + added.length === 0)
    throw new Failure("invalid", "A task needs at least one criterion.", "Give another with --accept or --run.");
  return [...kept, ...new Set(added.filter((text) => !kept.includes(text)))];
}

function editedDependencies(root: string, task: Task, { depends, dropDepends = [], replace }: TaskEdit): string[] {
  const places = taskPlaces(root);
  const idOf = (written: string): string | undefined => dependenciesOf({ ...task, dependencies: [written] }, places)[0];
  const dropped = dropDepends.map((given) => {
    // A dependency on a task that does not exist is dropped by the name that it has in task.md.
    const id = idOf(task.dependencies.includes(given) ? given : dependencyFor(root, task.project, given));
    if (task.dependencies.some((written) => idOf(written) === id)) return id;
    throw new Failure("invalid", `${task.id} does not depend on ${given}.`, `See: foreman show ${shellWord(task.id)}`);
  });
  const kept = replace && depends ? [] : task.dependencies.filter((written) => !dropped.includes(idOf(written)));
  const added = (depends ?? []).map((given) => dependencyFor(root, task.project, given));
  return [...kept, ...new Set(added.filter((each) => !kept.map(idOf).includes(idOf(each))))];
}

function requireNoCycle(root: string, edited: Task): void {
  const { tasks, places } = readBoard(root);
  const features = tasks.map((task) => featureOf(task.id === edited.id ? edited : task, places));
  const cycle = graphProblems(features).find(({ kind, ids }) => kind === "cycle" && ids.includes(edited.id));
  if (cycle) throw new Failure("invalid", `That would make a ${cycle.message}.`, "Leave out one of the dependencies.");
}

/** For the task's history, with the old values, so that an edit loses nothing. */
function describeChanges(before: Task, after: Task): string[] {
  const value = (what: string, from: string, to: string): string[] =>
    from === to ? [] : [`${what} from ${from} to ${to}`];
  const items = (what: string, from: string[], to: string[]): string[] => [
    ...from.flatMap((item) => (to.includes(item) ? [] : `dropped the ${what} "${item}"`)),
    ...to.flatMap((item) => (from.includes(item) ? [] : `added the ${what} "${item}"`)),
  ];
  return [
    ...value("title", `"${before.title}"`, `"${after.title}"`),
    ...value("priority", `P${before.priority}`, `P${after.priority}`),
    ...value("tier", before.tier ?? "the default", after.tier ?? "the default"),
    ...items("criterion", before.criteria, after.criteria),
    ...items("dependency", before.dependencies, after.dependencies),
  ];
}
