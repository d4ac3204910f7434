import { Failure } from "../../system/errors";
import { requireFewFeatures } from "../../system/limits";
import { isObject, valueAt } from "../../system/objects";
import { someOf } from "../../system/text";
import { type Fields, isEmpty, keysFor, normalizeKey, textOf } from "./fields";
import { describesWork } from "./item";

const LIST_KEYS = ["features", "userstories", "stories", "tasks"];

export interface Container {
  entries: Fields[];
  /** Which of the lists at one path this is: a tag in Task Master, or a branch in Ralph. */
  scope?: string;
  tag?: string;
  goal?: string;
  /** Other lists in the file, which `--tag` can pick. */
  others: string[];
}

/** Finds the items in a parsed file. */
export function findContainer(root: unknown, name: string, tag?: string): Container {
  const lists = namedLists(root);
  const key = chooseList([...lists.keys()], name, tag);
  const entries = (key === undefined ? entriesOf(root) : lists.get(key)) ?? [];
  requireFewFeatures(entries.length, name);
  const badItem = entries.findIndex((entry) => !isObject(entry) && textOf(entry) === undefined);
  if (!entries.some((entry) => isObject(entry) && describesWork(entry))) {
    const cause = entries.length > 0 ? "nothing in it has a description, criteria or a status" : "it has no items";
    throw new Failure("invalid", `${name} holds no feature list: ${cause}.`, "Name the file that does.");
  }
  if (badItem >= 0) {
    throw new Failure(
      "invalid",
      `Item ${badItem + 1} of ${name} is neither an object nor text.`,
      "Correct or remove it.",
    );
  }
  const textAt = (path: string): string | undefined => textOf(valueAt(root, path));
  const named = key === undefined || [...LIST_KEYS, "phases"].includes(normalizeKey(key)) ? undefined : key;
  return {
    entries: entries.map((entry) => (isObject(entry) ? entry : { description: entry })),
    scope: named ?? textAt("branchName"),
    tag: named,
    goal: textAt("metadata.projectGoal") ?? textAt("description") ?? textAt("project"),
    others: [...lists].filter(([other, list]) => other !== key && list.length > 0).map(([other]) => other),
  };
}

function namedLists(root: unknown): Map<string, unknown[]> {
  const lists = new Map<string, unknown[]>();
  if (!isObject(root) || isNumbered(root) || isSpreadArray(root)) return lists;
  for (const [key, value] of Object.entries(root)) {
    const known = LIST_KEYS.includes(normalizeKey(key));
    const list = known ? entriesOf(value, true) : (innerList(value) ?? entriesOf(value));
    // If the file also has a list, phases with no items of their own are only headings.
    const headings =
      normalizeKey(key) === "phases" &&
      keysFor(root, LIST_KEYS).length > 0 &&
      !(Array.isArray(value) && value.some(innerList));
    if (list && !headings && (known || innerList(value) || list.some(isObject))) lists.set(key, list);
  }
  return lists;
}

function chooseList(keys: string[], name: string, tag: string | undefined): string | undefined {
  if (tag !== undefined) {
    if (keys.includes(tag)) return tag;
    throw new Failure(
      "invalid",
      `${name} has no tag "${tag}".`,
      keys.length > 0 ? `It has: ${someOf(keys, 12)}.` : "Leave out --tag.",
    );
  }
  const master = keys.filter((key) => normalizeKey(key) === "master");
  const usual = master.length > 0 ? master : keys.filter((key) => LIST_KEYS.includes(normalizeKey(key)));
  const likely = usual.length > 0 ? usual : keys;
  if (likely.length <= 1) return likely[0];
  throw new Failure("invalid", `${name} holds several lists: ${someOf(likely, 12)}.`, "Pick one with --tag <name>.");
}

/** The items of an array, of an array that a script turned into an object, or of a map by id. */
function entriesOf(value: unknown, byId = false): unknown[] | undefined {
  if (Array.isArray(value)) return value.flatMap(expandPhase);
  if (!isObject(value)) return undefined;
  if (isSpreadArray(value)) {
    const items = Object.entries(value).filter(
      ([key, entry]) => /^\d+$/.test(key) || (isObject(entry) && (byId || describesWork(entry))),
    );
    return items.map(([key, entry]) => (isObject(entry) && !/^\d+$/.test(key) ? { id: key, ...entry } : entry));
  }
  if (!byId && !isNumbered(value)) return undefined;
  return Object.entries(value).map(([id, entry]) => (isObject(entry) ? { id, ...entry } : entry));
}

/** An array that became `{"0": …}`. The script that did this may have added other keys, such as a date. */
function isSpreadArray(fields: Fields): boolean {
  return isObject(fields[0]) && describesWork(fields[0]) && keysFor(fields, LIST_KEYS).length === 0;
}

function isNumbered(fields: Fields): boolean {
  const keys = Object.keys(fields);
  return keys.length > 0 && keys.every((key) => /^\d+$/.test(key));
}

function innerList(value: unknown): unknown[] | undefined {
  if (!isObject(value)) return undefined;
  const [key] = keysFor(value, LIST_KEYS);
  return key === undefined ? undefined : entriesOf(value[key], true);
}

/** A phase is replaced by the features inside it. An item's own `tasks` are its subtasks, so they stay inside. */
function expandPhase(entry: unknown): unknown[] {
  if (!isObject(entry)) return [entry];
  const [key] = keysFor(entry, ["features", "userstories"]);
  const inner = key === undefined ? undefined : entry[key];
  if (!Array.isArray(inner) || !inner.every(isObject)) return [entry];
  const phase = Object.fromEntries(Object.entries(entry).filter(([other]) => other !== key));
  return inner.map((item) => (isEmpty(phase) ? item : { ...item, "part of": phase }));
}
