import { getNodePath, type Node, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import { dayIn } from "../../../system/dates";
import { Failure, succeeds } from "../../../system/errors";
import { editJson } from "../../../system/json";
import { clip, someOf } from "../../../system/text";
import { featureSchema, type Status } from "../../feature";
import { parseList, type StoredFeature } from "./schema";

export interface Sides {
  base?: string;
  ours: string;
  theirs: string;
}

export interface Merged {
  text: string;
  /** The features on which the sides disagreed. Each says how in its notes. */
  disputed: string[];
}

/** A value with the text it came from, so that its layout and its numbers are copied and never rewritten. */
interface JsonValue {
  source: string;
  node: Node;
}

/** A member of an object or array. `textBefore` is the space and the key before its value. */
interface Member extends JsonValue {
  textBefore: string;
}

type Versions = [base: JsonValue | undefined, ours: JsonValue, theirs: JsonValue];
type Members = Map<string, Member>;

/** Of two statuses the one listed first wins, so that a disagreement never ends in a pass. */
const STATUS_PRECEDENCE: Status[] = ["blocked", "failed", "needs_review", "failing", "deprecated", "passing"];
const SETS = ["dependsOn", "tags", "supersedes", "e2eTags"];

/** Merges by id and then by field. It throws, naming the fields, if a person has to decide. */
export function mergeLists({ base, ours, theirs }: Sides, zone?: string): Merged {
  parseList(ours, "Our side of the list");
  parseList(theirs, "Their side of the list");
  const merger = new Merger(zone);
  // An ancestor that is not a valid list is ignored.
  const ancestor = base !== undefined && succeeds(() => parseList(base, "The ancestor")) ? parseValue(base) : undefined;
  const body = merger.value([ancestor, parseValue(ours), parseValue(theirs)], []);
  if (merger.conflicts.length > 0) {
    throw new Failure(
      "refused",
      `The two sides disagree on ${someOf(merger.conflicts)}.`,
      "Resolve that in the file by hand (two different features need two ids), then run `foreman doctor --fix` again.",
    );
  }
  const text = ours.slice(0, ours.indexOf("{")) + body + ours.slice(ours.trimEnd().length);
  parseList(text, "The merged list");
  return { text, disputed: merger.disputed };
}

class Merger {
  readonly conflicts: string[] = [];
  readonly disputed: string[] = [];

  constructor(private readonly zone: string | undefined) {}

  value(versions: Versions, at: string[]): string {
    const [base, ours, theirs] = versions;
    if (same(ours, theirs) || same(base, theirs)) return raw(ours);
    if (same(base, ours)) return raw(theirs);
    const inList = at[0] === "features";
    if (inList && at.length === 2) return this.feature(versions, at);
    const areObjects = ours.node.type === "object" && theirs.node.type === "object";
    if (areObjects || (inList && at.length === 1)) return this.container(versions, at);
    const merged =
      inList && at.length === 3 ? mergeField(at[2] ?? "", versions) : mergeTimestamp(at.join("."), versions);
    return merged ?? this.conflict(at);
  }

  private container([base, ours, theirs]: Versions, at: string[]): string {
    const [was, mine, other] = [membersOf(base), membersOf(ours), membersOf(theirs)];
    const entries = interleave(mine, other).flatMap(([key, member]) => {
      const [before, counterpart, place] = [was.get(key), mine.has(key) ? other.get(key) : undefined, [...at, key]];
      if (counterpart) return member.textBefore + this.value([before, member, counterpart], place);
      if (!before) return member.textBefore + raw(member);
      return same(before, member) ? [] : this.conflict(place, " (one removed it, the other changed it)");
    });
    const frame = raw(mine.size > 0 ? ours : theirs);
    return frame.charAt(0) + entries.join(",") + frame.slice(frame.slice(0, -1).trimEnd().length);
  }

  private feature(versions: Versions, at: string[]): string {
    const known = this.conflicts.length;
    const text = this.container(versions, at);
    if (this.conflicts.length > known) return text;
    const read = (json: string): StoredFeature => z.parse(featureSchema, JSON.parse(json));
    const [merged, ours, theirs] = [read(text), read(raw(versions[1])), read(raw(versions[2]))];
    const before = versions[0] && read(raw(versions[0])).status;
    const addNote = (json: string, line: string): string => {
      this.disputed.push(merged.id);
      const dated = `[${dayIn(this.zone)}] Merge: ${line}`;
      return editJson(json, ["notes"], merged.notes ? `${merged.notes}\n${dated}` : dated);
    };
    if (new Set([before, ours.status, theirs.status]).size === 3) {
      return addNote(text, `one side had it ${ours.status}, the other ${theirs.status}`);
    }
    const terms = (feature: StoredFeature): string =>
      JSON.stringify([feature.status, feature.acceptance, feature.tags.filter((tag) => tag.startsWith("tier:"))]);
    if (merged.status !== "passing" || [ours, theirs].map(terms).includes(terms(merged))) return text;
    return addNote(
      editJson(text, ["status"], "needs_review"),
      "it passed on one side, and its terms changed on the other",
    );
  }

  private conflict(at: string[], how = ""): string {
    const [top, key = "", ...field] = at;
    const feature = `"${clip(key.replace(/^\d+:/, ""), 50)}"`;
    const place = top !== "features" ? at.join(".") : field.length > 0 ? `${field.join(".")} of ${feature}` : feature;
    this.conflicts.push(place + how);
    return "";
  }
}

/** A feature's field that both sides changed; `undefined` if no rule can keep both changes. */
function mergeField(field: string, [base, ours, theirs]: Versions): string | undefined {
  const [was, mine, other] = [base, ours, theirs].map((value) => value && JSON.parse(raw(value)));
  if (field === "status")
    return JSON.stringify(STATUS_PRECEDENCE.find((status) => status === mine || status === other));
  if (field === "version") return raw(mine > other ? ours : theirs);
  if (field === "notes") {
    const lines = (notes: string): string[] => (notes ? notes.split("\n") : []);
    const known = new Set(lines(mine));
    return JSON.stringify([...lines(mine), ...lines(other).filter((line) => !known.has(line))].join("\n"));
  }
  if (![was ?? [], mine, other].every(Array.isArray)) return undefined;
  const kept = (item: unknown): boolean => mine.includes(item) && other.includes(item);
  // Two rewordings of one criterion may contradict each other, whereas additions only ask for more.
  if (!SETS.includes(field) && !(field === "acceptance" && was?.every(kept))) return undefined;
  const items = [...new Set([...mine, ...other])].filter((item) => kept(item) || !was?.includes(item));
  return editJson(ours.source, getNodePath(ours.node), items).slice(
    ours.node.offset,
    ours.node.offset + ours.node.length - ours.source.length,
  );
}

function mergeTimestamp(place: string, [, ours, theirs]: Versions): string | undefined {
  const isLater = raw(ours) > raw(theirs);
  if (place === "metadata.updatedAt") return raw(isLater ? ours : theirs);
  return place === "metadata.createdAt" ? raw(isLater ? theirs : ours) : undefined;
}

/** Our members in our order. A member that only their side has goes after the shared member that it followed there. */
function interleave(ours: Members, theirs: Members): [string, Member][] {
  const following = new Map<string | undefined, [string, Member][]>([[undefined, []]]);
  let anchor: string | undefined;
  for (const entry of theirs) {
    if (!ours.has(entry[0])) following.get(anchor)?.push(entry);
    else {
      anchor = entry[0];
      following.set(anchor, []);
    }
  }
  return [...(following.get(undefined) ?? []), ...[...ours].flatMap((own) => [own, ...(following.get(own[0]) ?? [])])];
}

/** An object's members by key, and an array's by id. Ids are numbered, since a list may hold one twice. */
function membersOf(value: JsonValue | undefined): Members {
  const members: Members = new Map();
  if (!value) return members;
  const { source } = value;
  let end = value.node.offset + 1;
  for (const child of value.node.children ?? []) {
    const [label, node = child] = child.type === "property" ? (child.children ?? []) : [];
    const member = { source, node, textBefore: source.slice(end, node.offset).replace(/^\s*,/, "") };
    const id = label ? undefined : JSON.parse(raw(member))?.id;
    let nth = 0;
    while (!label && members.has(`${nth}:${id}`)) nth++;
    members.set(label ? label.value : `${nth}:${id}`, member);
    end = child.offset + child.length;
  }
  return members;
}

function same(one: JsonValue | undefined, other: JsonValue): boolean {
  return one !== undefined && (raw(one) === raw(other) || canonical(one) === canonical(other));
}

function canonical({ source, node }: JsonValue): string {
  if (!node.children) return node.type === "string" ? JSON.stringify(node.value) : raw({ source, node });
  const inner = node.children.map((child) => canonical({ source, node: child }));
  return `${node.type}(${node.type === "object" ? inner.sort() : inner})`;
}

function raw({ source, node }: JsonValue): string {
  return source.slice(node.offset, node.offset + node.length);
}

function parseValue(source: string): JsonValue {
  return { source, node: parseTree(source) as Node };
}
