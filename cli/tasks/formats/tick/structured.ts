import type { Markdown, Span } from "../../../system/markdown/markdown";
import { quoted } from "../../../system/markdown/values";
import { oneLine } from "../../../system/text";
import { loadYaml, parseYaml } from "../../../system/yaml";
import { sameName } from "../../feature";
import { quotedLines } from "./plain";
import { type Entry, holderOf, itemsOf, priorityOf, stateOf, type Task, type TaskState } from "./task";

const KEYS = ["status", "priority", "claimed_by", "tags", "depends_on"];
const WORD = /\w[\w/.-]*|"[\w@/.-]+"/.source;
const PLAIN_SCALAR = new RegExp(`^(${WORD})$`);
const PLAIN_LIST = new RegExp(`^(\\[((${WORD})(, ?(${WORD}))*)?\\]|- (${WORD})(\\r?\\n *- (${WORD}))*)$`);

/** The value of one key. A scalar has one item, and a span within the YAML. */
interface Value {
  items: string[];
  span?: Span;
}

/** The values of `KEYS`, in that order. */
interface Values {
  values: Value[];
  fault?: string;
}

/** One entry of a task's history. */
export interface Event {
  ts: string;
  who: string;
  action: string;
  note?: string;
  from?: TaskState;
  to?: TaskState;
}

/** `### TASK-001 · Title`, a `yaml` fence, and a quoted description. */
export function structuredTask(board: Markdown, entry: Entry, data: Span): Task {
  const yaml = yamlIn(board, data);
  const { values, fault } = plainValues(yaml) ?? parsedValues(yaml);
  const [status, priority, holder, tags, dependsOn] = values;
  const onBoard = (span?: Span): Span | undefined =>
    span && { start: data.start + span.start, end: data.start + span.end };
  return {
    dialect: "structured",
    id: entry.id,
    title: entry.caption,
    description: quotedLines(board, entry).join("\n").trim(),
    state: stateOf(status?.items[0]),
    priority: priorityOf(priority?.items[0]),
    holder: holderOf(holder?.items[0]),
    claimant: holderOf(holder?.items[0]),
    tags: itemsOf(tags?.items.join("\n") ?? ""),
    dependsOn: itemsOf(dependsOn?.items.join("\n").replace(/(?<=-\d+)[\s;；]+(?=[A-Z][A-Z\d]*-\d)/g, "\n") ?? ""),
    fault,
    spans: {
      whole: { start: entry.start, end: entry.end },
      state: onBoard(status?.span),
      holder: onBoard(holder?.span),
      data,
    },
  };
}

/** The tags alone, without the YAML parser, which is too slow for every task of every board. */
export function structuredTags(board: Markdown, data: Span): string[] {
  return itemsOf(rawValue(yamlIn(board, data), "tags")?.text.replace(/(^|\s)#.*/g, "") ?? "");
}

/** The notes in a task's history, each dated. The YAML is parsed only where it may hold one, or if `thorough`. */
export function readHistory(
  board: Markdown,
  data: Span,
  { thorough = false } = {},
): { notes: string[]; isValid: boolean } {
  const yaml = yamlIn(board, data);
  if (!thorough && !yaml.includes("note:")) return { notes: [], isValid: true };
  const { isMap, isSeq } = loadYaml();
  const { document, fault } = parseYaml(yaml.replaceAll("\r\n", "\n"), "failsafe");
  const history = document.get("history");
  const notes = (isSeq(history) ? history.items.filter(isMap) : []).flatMap((event) => {
    const [ts, note] = [event.get("ts"), event.get("note")];
    const day = /^\d{4}-\d\d-\d\d/.exec(String(ts))?.[0];
    return typeof note === "string" && note ? `${day ? `[${day}] ` : ""}${oneLine(note)}` : [];
  });
  return { notes, isValid: !fault };
}

/** Sets keys and `updated_at` in a task's YAML block, and adds the event to its history. */
export function editFence(board: Markdown, data: Span, keys: Record<string, string>, event: Event): Markdown {
  const { eol } = board;
  let yaml = board.text.slice(data.start, data.end);
  for (const [key, value] of Object.entries(keys)) {
    yaml = withValue(yaml, key, value) ?? (value === "null" ? yaml : `${yaml}${key}: ${value}${eol}`);
  }
  return board.splice(data, withEvent(withValue(yaml, "updated_at", event.ts) ?? yaml, event, eol));
}

/** Sets a key of the front matter, if it is there. */
export function editFrontMatter(board: Markdown, key: string, value: string): Markdown {
  const span = board.outline.frontMatter;
  const edited = span && withValue(board.text.slice(span.start, span.end), key, value);
  return span && edited ? board.splice(span, edited) : board;
}

/** An agent's name as the table spells it. */
export function registeredName(board: Markdown, name: string): string | undefined {
  return agentRows(board).find(({ cells }) => sameName(cells[0] ?? "", name))?.cells[0];
}

/** Says in an agent's row, if it has one, that it has started or stopped work on a task. */
export function editAgentRow(board: Markdown, name: string, id: string, isWorking: boolean, now: string): Markdown {
  const [head, ...rows] = agentRows(board);
  const row = rows.find(({ cells }) => sameName(cells[0] ?? "", name));
  if (!head || !row) return board;
  const columns = head.cells.map((cell) => cell.toLowerCase());
  const isElsewhere = !isWorking && ![id, "-", ""].includes(row.cells[columns.indexOf("working on")] ?? "");
  const values: Record<string, string> = {
    "last active": now,
    ...(!isElsewhere && { status: isWorking ? "working" : "idle", "working on": isWorking ? id : "-" }),
  };
  const cells = row.line.text.split(/(?<!\\)\|/).map((cell, at) => {
    const value = values[columns[at - 1] ?? ""];
    return value === undefined ? cell : cell.trim() ? cell.replace(cell.trim(), value) : ` ${value} `;
  });
  return board.splice(row.line, cells.join("|"));
}

export function historyLines(event: Event, indent = "  "): string[] {
  return Object.entries(event)
    .filter(([, value]) => value !== undefined)
    .map(([key, value], at) => {
      const text = key === "who" || key === "note" ? quoted(value) : value;
      return `${indent}${at === 0 ? "-" : " "} ${key}: ${text}`;
    });
}

/** A task's YAML for reading. A lone CR becomes LF, which keeps every offset the same. */
function yamlIn(board: Markdown, data: Span): string {
  return board.text.slice(data.start, data.end).replace(/\r(?!\n)/g, "\n");
}

/**
 * Reads the values without the YAML parser if all are single words or lists of words, as in most tasks. The parser
 * takes about 1 ms a task, which is too slow for `status` and `context` on a board of 200 tasks.
 */
function plainValues(yaml: string): Values | undefined {
  const values: Value[] = [];
  for (const key of KEYS) {
    const raw = rawValue(yaml, key);
    if (raw ? !PLAIN_SCALAR.test(raw.text) && !PLAIN_LIST.test(raw.text) : yaml.includes(key)) return undefined;
    values.push({ items: itemsOf(raw?.text ?? ""), span: raw && PLAIN_SCALAR.test(raw.text) ? raw.span : undefined });
  }
  return { values };
}

/** The text between a top-level key and the next one. */
function rawValue(yaml: string, key: string): { text: string; span: Span } | undefined {
  const match = new RegExp(`^${key}:(.*(?:\\r?\\n(?:[ \\t#-].*)?)*)`, "m").exec(yaml);
  if (!match) return undefined;
  const text = match[1]?.trim() ?? "";
  const start = yaml.indexOf(text, match.index + key.length);
  return { text, span: { start, end: start + text.length } };
}

function parsedValues(yaml: string): Values {
  const { isScalar, isSeq } = loadYaml();
  // This schema keeps every value a string, such as a tag of digits.
  const { document, fault } = parseYaml(yaml, "failsafe");
  const values = KEYS.map((key): Value => {
    const node = document.get(key, true);
    const items = (isSeq(node) ? node.items : [node]).flatMap((item) => (isScalar(item) ? String(item.value) : []));
    return { items, span: isScalar(node) && node.range ? { start: node.range[0], end: node.range[1] } : undefined };
  });
  return { values, fault: fault && "its YAML is not valid" };
}

function agentRows(board: Markdown): ReturnType<Markdown["rows"]> {
  const section = board.section(["agents"]);
  return section ? board.rows(section) : [];
}

/** Edits the text, since the YAML library would reformat other lines. Comments and quotes around a word stay. */
function withValue(yaml: string, key: string, value: string): string | undefined {
  const pattern = new RegExp(`^${key}:(?:([ \\t]+)("[^"\\r\\n]*"|'[^'\\r\\n]*'|[^\\s#]+(?:[ \\t]+[^\\s#]+)*))?`, "m");
  if (!pattern.test(yaml)) return undefined;
  return yaml.replace(pattern, (_, gap = " ", old = "") => {
    const quote = /^(null$|")/.test(value) ? "" : (/^["']/.exec(old)?.[0] ?? "");
    return `${key}:${gap}${quote}${value}${quote}`;
  });
}

function withEvent(yaml: string, event: Event, eol: string): string {
  const opened = /^history:/m.test(yaml)
    ? yaml.replace(/^history:[ \t]*(\[\]|null|~)/m, "history:")
    : `${yaml}history:${eol}`;
  return opened.replace(/^history:.*(?:[\r\n]+[ \t#-].*)*/m, (history) => {
    const indent = /^( *)-/m.exec(history)?.[1];
    return [history, ...historyLines(event, indent)].join(eol);
  });
}
