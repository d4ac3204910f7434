import { isDeepStrictEqual } from "node:util";
import { dayIn } from "../../../system/dates";
import { Failure } from "../../../system/errors";
import { requireFewFeatures } from "../../../system/limits";
import { Markdown } from "../../../system/markdown/markdown";
import { quoted } from "../../../system/markdown/values";
import { maskSecrets } from "../../../system/secrets";
import { oneLine } from "../../../system/text";
import { ANONYMOUS, type Feature, requireFeature, type Status, sameName } from "../../feature";
import type { Editor, Format, ListFile } from "../../format";
import type { FeatureList, StoredFeature } from "../feature-list/schema";
import { featuresOn, goalOf, idOf, readTasks } from "./board";
import { newId, withTask } from "./new-task";
import { withClaimant, withNote, withState } from "./plain";
import { type Event, editAgentRow, editFence, editFrontMatter, readHistory, registeredName } from "./structured";
import type { Task, TaskState } from "./task";

/** A tick.md has no failed state, so a failed task becomes blocked, and its note says why. */
const MOVES: Partial<Record<Status, { to: TaskState; action: string }>> = {
  passing: { to: "done", action: "completed" },
  failing: { to: "todo", action: "reopened" },
  needs_review: { to: "review", action: "updated" },
  blocked: { to: "blocked", action: "blocked" },
  failed: { to: "blocked", action: "blocked" },
};

export const tickFormat: Format = {
  parse: (text, name) => parseTick(new Markdown(text), name),
  editor: (list, name, agent, zone) => new BoardEditor(list, name, agent, zone),
  showsClaims: true,
  howToAddCommand: (_, name) =>
    `in ${name}, give the task the line "- run: \`<command>\`", and keep each present criterion as a "- [ ]" line`,
};

export function parseTick(board: Markdown, name: string): FeatureList {
  if (/^<{7} /m.test(board.text) && /^>{7} /m.test(board.text))
    throw new Failure("invalid", `${name} holds an unresolved merge conflict.`, "Keep one side of each, by hand.");
  const features = featuresOn(board);
  requireFewFeatures(features.length, name);
  return { features, metadata: { projectGoal: goalOf(board) } };
}

/** Edits a tick.md in the same way as the tick-md tool, and changes no other byte. */
class BoardEditor implements Editor {
  readonly metadata: FeatureList["metadata"];
  private board: Markdown;
  private parsed: StoredFeature[] | undefined;
  /** What each task asks for, which no edit may change. */
  private readonly expected: string[];
  private readonly who: string;
  private readonly now = new Date().toISOString();

  constructor(
    list: ListFile,
    private readonly name: string,
    agent = ANONYMOUS,
    private readonly zone?: string,
  ) {
    this.board = new Markdown(list.source.text);
    this.parsed = list.features;
    this.metadata = list.metadata;
    this.expected = list.features.map(requirementsOf);
    this.who = registeredName(this.board, agent) ?? agent.replace(/^@?/, "@");
  }

  get text(): string {
    return this.board.text;
  }

  get features(): StoredFeature[] {
    this.parsed ??= featuresOn(this.board);
    return this.parsed;
  }

  get(id: string): StoredFeature {
    return requireFeature(this.features, id);
  }

  set(id: string, { status, notes, ...others }: Partial<Omit<StoredFeature, "id">>): StoredFeature {
    const before = this.get(id);
    const differs = ([key, value]: [string, unknown]): boolean =>
      value !== undefined && !isDeepStrictEqual(value, Reflect.get(before, key));
    if (Object.entries(others).some(differs))
      throw this.cannotEdit(`foreman does not reword the tasks of ${this.name}.`);
    const added = notes?.slice(before.notes.length).split("\n").filter(Boolean) ?? [];
    for (const line of added) this.note(id, line.replace(/^\[[\d-]+\] /, ""));
    if (status !== undefined && status !== before.status) {
      const move = MOVES[status];
      if (!move) throw this.cannotEdit(`${this.name} has no state for a task that is ${status}.`);
      this.move(id, move.to, move.action);
      if (status === "passing") this.unblockAfter(id);
    }
    return this.get(id);
  }

  note(id: string, text: string): void {
    const task = this.task(this.get(id).id);
    const note = maskSecrets(oneLine(text));
    if (task.spans.data) this.record(task, {}, { action: "commented", note });
    else this.update(withNote(this.board, task, `[${dayIn(this.zone)}] ${note}`));
  }

  claim(id: string): void {
    const { state, claimant } = this.task(id);
    if (state === "in_progress" && sameName(claimant ?? this.who, this.who)) return;
    this.move(id, "in_progress", "claimed", this.who);
  }

  release(id: string): void {
    if (!this.features.some((feature) => feature.id === id && feature.claimedBy)) return;
    const { state } = this.task(id);
    this.move(id, state === "in_progress" ? "todo" : state, "released");
  }

  idFor(wanted: Pick<Feature, "id" | "description">): string {
    return newId(this.board, wanted);
  }

  addAll(added: readonly Feature[]): void {
    for (const feature of added) {
      const { id, description } = feature;
      if (this.idFor(feature) !== id) throw this.cannotEdit(`${this.name} cannot give a task the id "${id}".`);
      this.update(withTask(this.board, feature, { ts: this.now, who: this.who, action: "created" }));
      const written = this.features.find((each) => each.id === id);
      if (written?.description !== oneLine(description) || written.status !== "failing") {
        throw new Failure("invalid", `${this.name} would misread that title.`, "Put it in other words.");
      }
      this.expected.push(requirementsOf(written));
    }
  }

  setMetadata(): void {
    throw new Failure("invalid", `${this.name} has no place for that setting.`, "It needs a feature list.");
  }

  confirm(): void {
    if (isDeepStrictEqual(this.features.map(requirementsOf).sort(), this.expected.toSorted())) return;
    throw this.cannotEdit(`That edit would change how the tasks of ${this.name} are read.`);
  }

  private move(id: string, to: TaskState, action: string, claimant?: string): void {
    const task = this.task(id);
    if (task.spans.data) {
      const keys = { status: to, claimed_by: claimant ? quoted(claimant) : "null" };
      this.record(task, keys, { action, ...(to !== task.state && { from: task.state, to }) });
    } else {
      if (to !== task.state) this.update(withState(this.board, task, to));
      this.update(withClaimant(this.board, this.task(id), claimant));
    }
    const worker = claimant ?? task.claimant;
    if (worker) this.update(editAgentRow(this.board, worker, id, claimant !== undefined, this.now));
  }

  private unblockAfter(id: string): void {
    const done = new Set(this.features.filter(({ status }) => status === "passing").map((each) => each.id));
    for (const { id: other, status, dependsOn } of this.features) {
      const isFreed = status === "blocked" && dependsOn.includes(id) && dependsOn.every((each) => done.has(each));
      if (isFreed) this.move(other, "todo", "unblocked");
    }
  }

  private record(task: Task, keys: Record<string, string>, event: Omit<Event, "ts" | "who">): void {
    const { data } = task.spans;
    if (data) this.update(editFence(this.board, data, keys, { ts: this.now, who: this.who, ...event }));
    const written = this.task(idOf(task)).spans.data;
    if (written && readHistory(this.board, written, { thorough: true }).isValid) return;
    throw new Failure(
      "invalid",
      `The YAML of ${task.id} in ${this.name} is not valid, or its history is not a block list.`,
      "Correct it by hand.",
    );
  }

  private task(id: string): Task {
    const task = readTasks(this.board).find((each) => idOf(each) === id);
    if (task) return task;
    throw this.cannotEdit(`That edit would lose ${id} from ${this.name}.`);
  }

  private update(board: Markdown): void {
    if (board.text === this.text) return;
    this.board = editFrontMatter(board, "updated", this.now);
    this.parsed = undefined;
  }

  private cannotEdit(message: string): Failure {
    return new Failure("invalid", message, `Edit ${this.name} by hand.`);
  }
}

function requirementsOf({ id, description, acceptance, dependsOn, tags }: Feature): string {
  return JSON.stringify([id, description, acceptance, dependsOn, tags]);
}
