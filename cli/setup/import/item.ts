import { isObject } from "../../system/objects";
import { oneLine } from "../../system/text";
import type { Status } from "../../tasks/feature";
import type { Unit } from "../../tasks/plans/unit";
import { type Fields, formatValue, isEmpty, keysFor, normalizeKey, textOf } from "./fields";

const KEYS = {
  id: ["id"],
  description: ["title", "description", "feature", "behavior", "uservisiblebehavior", "name"],
  acceptance: ["acceptance", "acceptancecriteria", "steps", "teststeps", "teststrategy", "verification", "tests"],
  status: ["passes", "status", "state"],
  dependsOn: ["dependson", "dependencies"],
  priority: ["priority"],
  module: ["module", "category"],
};

const STATUS_WORDS: [Status, string][] = [
  ["passing", "true yes passing pass passed done complete completed"],
  ["failing", "false no pending failing fail notstarted todo backlog incomplete open inprogress readyforqa review"],
  ["blocked", "blocked locked deferred"],
  ["deprecated", "deprecated superseded cancelled canceled"],
  ["needs_review", "needsreview"],
  ["failed", "failed"],
];
const URGENCY = ["critical", "high", "medium", "low"];

/** One entry of another tool's list, with foreman's field names but still with its own ids. */
export interface Item {
  id?: string;
  description: string;
  /** Its shortest name, from which an id can be made. */
  label: string;
  /** Empty where the source gave none. */
  acceptance: string[];
  /** Its longest description, used in place of missing criteria. */
  summary: string;
  status: Status;
  unknownStatus?: string;
  dependsOn: string[];
  priority?: number;
  module?: string;
  /** Never taken from its fields, since a tag can change what the gate asks for. */
  tags?: string[];
  notes: string[];
  /** Each of its keys, and the foreman field that it was mapped to. */
  mapped: [from: string, to: string][];
  fields: Fields;
  /** The part of a Markdown plan that it was made from. */
  unit?: Unit;
  /** That plan's path, if the source is a folder of plans. */
  plan?: string;
}

/** Reads an entry. Every value that is not mapped to a field goes into the notes. */
export function readItem(fields: Fields): Item {
  const taken = new Map<string, string>();
  const take = <T>(role: keyof typeof KEYS, read: (value: unknown) => T | undefined): T[] =>
    keysFor(fields, KEYS[role]).flatMap((key) => {
      const many = role === "acceptance" || role === "dependsOn";
      if (isEmpty(fields[key]) || (!many && [...taken.values()].includes(role))) return [];
      const value = read(fields[key]);
      if (value === undefined) return [];
      taken.set(key, role);
      return [value];
    });
  const [id] = take("id", textOf);
  const acceptance = take("acceptance", criteriaOf).flat();
  const [description = acceptance[0] ?? id ?? "Untitled"] = take("description", textOf);
  const dependsOn = take("dependsOn", idsOf).flat();
  const [priority] = take("priority", priorityOf);
  const [module] = take("module", (value) => oneLine(textOf(value) ?? "") || undefined);
  const { status, unknownStatus, remarks, keys } = statusOf(fields);
  for (const key of keys) taken.set(key, "status");
  const rest = Object.entries(fields).filter(([key, value]) => !taken.has(key) && !isEmpty(value));
  const [long] = keysFor(fields, ["description"]);
  const [short] = keysFor(fields, ["name"]);
  return {
    id,
    description,
    acceptance,
    status,
    unknownStatus,
    dependsOn,
    priority,
    module,
    fields,
    label: textOf(short && fields[short]) ?? description,
    summary: textOf(long && fields[long]) ?? description,
    notes: [...rest.map(([key, value]) => noteOf(key, value)), ...remarks],
    mapped: [...taken, ...rest.map(([key]): [string, string] => [key, "notes"])],
  };
}

/** Whether an entry looks like a task. A name is not enough: a machine learning model's "features" have names too. */
export function describesWork(fields: Fields): boolean {
  return keysFor(fields, [...KEYS.description, ...KEYS.acceptance, ...KEYS.status]).some(
    (key) => !["name", "feature"].includes(normalizeKey(key)),
  );
}

/** An object is not a criterion: in agent-foreman's lists, `verification` holds a past result. */
function criteriaOf(value: unknown): string[] | undefined {
  if (Array.isArray(value))
    return value
      .filter((entry) => !isEmpty(entry))
      .map(formatValue)
      .filter(Boolean);
  return typeof value === "string" ? [value.trim()] : undefined;
}

function idsOf(value: unknown): string[] | undefined {
  const ids = (Array.isArray(value) ? value : (textOf(value)?.split(",") ?? [value])).map(textOf);
  return ids.every((id) => id !== undefined) ? ids : undefined;
}

/** On one scale, where `critical`, `P0` and 1 are equal. */
function priorityOf(value: unknown): number | undefined {
  const text = textOf(value)?.toLowerCase() ?? "";
  if (URGENCY.includes(text)) return URGENCY.indexOf(text) + 1;
  if (/^p\d$/.test(text)) return Number(text.slice(1)) + 1;
  return /^-?\d{1,9}(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

/** Where `passes` and `status` disagree, the item is not done. */
function statusOf(fields: Fields): { status: Status; unknownStatus?: string; remarks: string[]; keys: string[] } {
  const keys = keysFor(fields, KEYS.status).filter((key) => typeof fields[key] !== "object" && !isEmpty(fields[key]));
  const words = keys.map((key) => {
    const said = String(fields[key]).trim();
    const word = said === "1" ? "true" : said === "0" ? "false" : normalizeKey(said);
    const status = STATUS_WORDS.find(([, known]) => known.split(" ").includes(word))?.[0];
    return { key, status, said: status ? said.toLowerCase() : said };
  });
  const known = words.flatMap(({ status }) => status ?? []);
  const special = known.find((status) => status !== "passing" && status !== "failing");
  const status = special ?? (known.length > 0 && !known.includes("failing") ? "passing" : "failing");
  const notable = words.filter((word) => word.status !== status || special || /progress|qa|review/.test(word.said));
  return {
    status,
    unknownStatus: known.length === 0 ? words[0]?.said : undefined,
    remarks: notable.map(({ key, said }) => `${key} in the source: ${said}`),
    keys,
  };
}

function noteOf(key: string, value: unknown): string {
  if (normalizeKey(key) === "notes" && typeof value === "string") return value.trim();
  if (Array.isArray(value) && value.some(isObject))
    return [`${key}:`, ...value.map((entry) => `- ${formatValue(entry)}`)].join("\n");
  return `${key}: ${formatValue(value)}`;
}
