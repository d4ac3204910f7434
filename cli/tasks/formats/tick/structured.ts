import type { Markdown, Span } from "../../../system/markdown/markdown";
import { oneLine } from "../../../system/text";
import { isMap, isScalar, isSeq, parseYaml } from "../../../system/yaml";
import { quotedLines } from "./fields";
import { type Entry, holderOf, itemsOf, priorityOf, stateOf, type Task } from "./task";

const KEYS = ["status", "priority", "claimed_by", "tags", "depends_on"];
const WORD = /\w[\w/.-]*|"[\w@/.-]+"/.source;
const PLAIN_SCALAR = new RegExp(`^(${WORD})$`);
const PLAIN_LIST = new RegExp(`^(\\[((${WORD})(, ?(${WORD}))*)?\\]|- (${WORD})(\\r?\\n *- (${WORD}))*)$`);

/** A key's items, of which a scalar has one. The span is a scalar's, within the YAML. */
interface Value {
  items: string[];
  span?: Span;
}

/** The values of `KEYS`, in that order. */
interface Values {
  values: Value[];
  fault?: string;
}

/** `### TASK-001 · Title`, a `yaml` fence, and a quoted description. */
export function structuredTask(board: Markdown, entry: Entry, data: Span): Task {
  const yaml = board.text.slice(data.start, data.end);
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
    dependsOn: itemsOf(dependsOn?.items.join("\n") ?? ""),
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
  return itemsOf(rawValue(board.text.slice(data.start, data.end), "tags")?.text.replace(/(^|\s)#.*/g, "") ?? "");
}

/** The notes in a task's history, each dated. The YAML is parsed only where it may hold one, or if `thorough`. */
export function readHistory(
  board: Markdown,
  data: Span,
  { thorough = false } = {},
): { notes: string[]; isValid: boolean } {
  const yaml = board.text.slice(data.start, data.end);
  if (!thorough && !yaml.includes("note:")) return { notes: [], isValid: true };
  const { document, fault } = parseYaml(yaml.replace(/\r\n?/g, "\n"), "failsafe");
  const history = document.get("history");
  const notes = (isSeq(history) ? history.items.filter(isMap) : []).flatMap((event) => {
    const [ts, note] = [event.get("ts"), event.get("note")];
    const day = /^\d{4}-\d\d-\d\d/.exec(String(ts))?.[0];
    return typeof note === "string" && note ? `${day ? `[${day}] ` : ""}${oneLine(note)}` : [];
  });
  return { notes, isValid: !fault };
}

/** Most tasks hold only single words and lists of them. Loading the parser for those would slow every turn's context. */
function plainValues(yaml: string): Values | undefined {
  const values: Value[] = [];
  for (const key of KEYS) {
    const raw = rawValue(yaml, key);
    if (raw ? !PLAIN_SCALAR.test(raw.text) && !PLAIN_LIST.test(raw.text) : yaml.includes(key)) return undefined;
    values.push({ items: itemsOf(raw?.text ?? ""), span: raw && PLAIN_SCALAR.test(raw.text) ? raw.span : undefined });
  }
  return { values };
}

/** All that follows a key at the margin, up to the next. */
function rawValue(yaml: string, key: string): { text: string; span: Span } | undefined {
  const match = new RegExp(`^${key}:(.*(?:\\r?\\n(?:[ \\t#-].*)?)*)`, "m").exec(yaml);
  if (!match) return undefined;
  const text = match[1]?.trim() ?? "";
  const start = yaml.indexOf(text, match.index + key.length);
  return { text, span: { start, end: start + text.length } };
}

function parsedValues(yaml: string): Values {
  // This schema keeps every value a string, such as a tag of digits.
  const { document, fault } = parseYaml(yaml, "failsafe");
  const values = KEYS.map((key): Value => {
    const node = document.get(key, true);
    const items = (isSeq(node) ? node.items : [node]).flatMap((item) => (isScalar(item) ? String(item.value) : []));
    return { items, span: isScalar(node) && node.range ? { start: node.range[0], end: node.range[1] } : undefined };
  });
  return { values, fault: fault && "its YAML is not valid" };
}
