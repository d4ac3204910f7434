import path from "node:path";
import { Failure } from "../../system/errors";
import { existsIn } from "../../system/files";
import { syntaxFailure, tryParseJson } from "../../system/json";
import { isTooDeep, requireFewFeatures } from "../../system/limits";
import { groupBy, isObject } from "../../system/objects";
import { count, someOf } from "../../system/text";
import { type Fields, normalizeKey, textOf } from "./fields";
import type { SourceFormat } from "./formats";
import { criteriaIn, criteriaOfField, issueItem } from "./issue";
import type { Item } from "./item";

const FILE = "issues.jsonl";
/** beads also keeps its agents, their mail and their coordination as issues. */
const NO_WORK = ["agent", "convoy", "event", "gate", "mergerequest", "message", "molecule", "rig", "role", "slot"];
const STATUSES = new Map([
  ["closed", "done"],
  ["hooked", "in_progress"],
]);
const DEFAULT_PRIORITY = 2;

type Issue = Fields & { id: string };

/** beads' export: one issue on each line. */
export const beads: SourceFormat = {
  places: [`.beads/${FILE}`],
  recognises: ({ file, isFolder }) => (isFolder ? existsIn(file, FILE) : /\.jsonl$/i.test(file)),
  read({ file, isFolder, read, nameOf, warn }) {
    const list = isFolder ? path.join(file, FILE) : file;
    const name = nameOf(list);
    const issues = newestOfEach(parseLines(read(list), name)).filter(({ status }) => wordOf(status) !== "tombstone");
    const work = issues.filter(isWork);
    requireFewFeatures(work.length, name);
    if (work.length === 0) {
      throw new Failure("invalid", `${name} holds no issue that is work.`, "Write it anew: bd export -o <file>");
    }
    const others = issues.filter((issue) => !isWork(issue)).map(({ id }) => id);
    if (others.length > 0) {
      warn(`${count(others.length, "issue")} left out as no work, such as ephemeral ones: ${someOf(others, 3)}.`);
    }
    const waits = waitsOf(work);
    return { name, items: work.map((issue) => itemOf(issue, waits(issue))) };
  },
};

function parseLines(text: string, name: string): Issue[] {
  return text.split("\n").flatMap((line, at) => {
    if (line.trim() === "") return [];
    if (/^[<=>]{7}/.test(line)) throw syntaxFailure(text, name);
    const value = tryParseJson(line.trim());
    if (isObject(value) && (value._type ?? "issue") !== "issue") return [];
    const id = isObject(value) && "title" in value && !isTooDeep(value) ? textOf(value.id) : undefined;
    if (id !== undefined) return { ...(value as Fields), id };
    const cause =
      value === undefined ? "is not valid JSON" : 'is not an issue of beads, which has an "id" and a "title"';
    throw new Failure(
      "invalid",
      `Line ${at + 1} of ${name} ${cause}.`,
      "Correct it, or write it anew: bd export -o <file>",
    );
  });
}

/** A merge can leave two lines for one issue. The file is sorted by id, and the result is sorted by age. */
function newestOfEach(issues: readonly Issue[]): Issue[] {
  const time = (value: unknown): number => Date.parse(textOf(value) ?? "") || 0;
  return [...groupBy(issues, ({ id }) => id).values()]
    .map((same) => same.reduce((newest, each) => (time(each.updated_at) < time(newest.updated_at) ? newest : each)))
    .sort((a, b) => time(a.created_at) - time(b.created_at));
}

function isWork({ ephemeral, wisp, is_template, status, issue_type }: Issue): boolean {
  return !ephemeral && !wisp && !is_template && wordOf(status) !== "pinned" && !NO_WORK.includes(wordOf(issue_type));
}

/** As in beads, an issue waits for what blocks it or its parents, and an open parent waits for its children. */
function waitsOf(issues: readonly Issue[]): (issue: Issue) => string[] {
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const pairs = issues.flatMap((child) => linksOf(child, "parent-child").map((parent) => ({ parent, id: child.id })));
  const children = groupBy(pairs, ({ parent }) => parent);
  return (issue) => {
    const family = new Set([issue.id]);
    for (const id of family) for (const parent of linksOf(byId.get(id), "parent-child")) family.add(parent);
    const own = linksOf(issue, "blocks").filter((id) => !family.has(id));
    if (["closed", "done"].includes(wordOf(issue.status))) return own;
    const inherited = [...family].flatMap((id) => {
      // A parent that is blocked by one of its children does not make the other children wait.
      const siblings = new Set(children.get(id)?.map((child) => child.id));
      return linksOf(byId.get(id), "blocks").filter((other) => !family.has(other) && !siblings.has(other));
    });
    return [...own, ...inherited, ...(children.get(issue.id) ?? []).map(({ id }) => id)];
  };
}

function linksOf(issue: Issue | undefined, type: string): string[] {
  const links = Array.isArray(issue?.dependencies) ? issue.dependencies.filter(isObject) : [];
  return links.flatMap((link) => (wordOf(link.type) === normalizeKey(type) ? (textOf(link.depends_on_id) ?? []) : []));
}

function wordOf(value: unknown): string {
  return normalizeKey(textOf(value) ?? "");
}

/** The owner's e-mail address and the dates are not kept. */
function itemOf(issue: Issue, dependencies: string[]): Item {
  const { id, title, description, design, notes, issue_type, labels, close_reason, external_ref, comments } = issue;
  const priority = /^p?(\d)$/i.exec(textOf(issue.priority) ?? "")?.[1] ?? DEFAULT_PRIORITY;
  return issueItem({
    id,
    title,
    status: STATUSES.get(wordOf(issue.status)) ?? issue.status,
    priority: `P${priority}`,
    dependencies,
    acceptance_criteria: [
      ...criteriaOfField(textOf(issue.acceptance_criteria) ?? ""),
      ...[description, design, notes].flatMap((text) => criteriaIn(textOf(text) ?? "")),
    ],
    ...{ issue_type, labels, external_ref, close_reason, design, notes },
    comments: Array.isArray(comments) ? comments.map((each) => (isObject(each) ? each.text : each)) : undefined,
    description,
  });
}
