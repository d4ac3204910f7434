import type { Markdown, Span } from "../../../system/markdown/markdown";
import { quoted } from "../../../system/markdown/values";
import { sameName } from "../../feature";
import type { TaskState } from "./task";

/** One entry of a task's history. */
export interface Event {
  ts: string;
  who: string;
  action: string;
  note?: string;
  from?: TaskState;
  to?: TaskState;
}

/** Sets keys in a task's fence, stamps it, and adds to its history. */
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

/** Says in an agent's row, if it has one, that it has taken a task up or put it down. */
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

function agentRows(board: Markdown): ReturnType<Markdown["rows"]> {
  const section = board.section(["agents"]);
  return section ? board.rows(section) : [];
}

/** A comment after the value stays, and so do quotes around a word. */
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
