import { getNodePath, type Node, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import { dayOf } from "../../../system/dates";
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
interface Piece {
  source: string;
  node: Node;
}

/** A member of an object or array. `lead` is the space and the key before its value. */
interface Member extends Piece {
  lead: string;
}

type Pieces = [base: Piece | undefined, ours: Piece, theirs: Piece];
type Members = Map<string, Member>;

/** Of two statuses the one listed first wins, so that a disagreement never ends in a pass. */
const STATUS_PRECEDENCE: Status[] = ["blocked", "failed", "needs_review", "failing", "deprecated", "passing"];
const SETS = ["dependsOn", "tags", "supersedes", "e2eTags"];

/** Merges by id and then by field. Where only a person can choose, it throws and names the places. */
export function mergeLists({ base, ours, theirs }: Sides): Merged {
  parseList(ours, "Our side of the list");
  parseList(theirs, "Their side of the list");
  const merger = new Merger();
  // An ancestor that is not a valid list is ignored.
  const ancestor = base !== undefined && succeeds(() => parseList(base, "The ancestor")) ? pieceOf(base) : undefined;
  const body = merger.value([ancestor, pieceOf(ours), pieceOf(theirs)], []);
  if (merger.clashes.length > 0) {
    throw new Failure(
      "refused",
      `The two sides disagree on ${someOf(merger.clashes)}.`,
      "Settle that in the file by hand (two different features need two ids), then run `foreman doctor --fix` again.",
    );
  }
  const text = ours.slice(0, ours.indexOf("{")) + body + ours.slice(ours.trimEnd().length);
  parseList(text, "The merged list");
  return { text, disputed: merger.disputed };
}

class Merger {
  readonly clashes: string[] = [];
  readonly disputed: string[] = [];

  value(pieces: Pieces, at: string[]): string {
    const [base, ours, theirs] = pieces;
    if (same(ours, theirs) || same(base, theirs)) return raw(ours);
    if (same(base, ours)) return raw(theirs);
    const inList = at[0] === "features";
    if (inList && at.length === 2) return this.feature(pieces, at);
    const areObjects = ours.node.type === "object" && theirs.node.type === "object";
    if (areObjects || (inList && at.length === 1)) return this.container(pieces, at);
    const settled = inList && at.length === 3 ? mergeField(at[2] ?? "", pieces) : mergeStamp(at.join("."), pieces);
    return settled ?? this.clash(at);
  }

  private container([base, ours, theirs]: Pieces, at: string[]): string {
    const [was, mine, other] = [membersOf(base), membersOf(ours), membersOf(theirs)];
    const entries = interleave(mine, other).flatMap(([key, member]) => {
      const [before, twin, place] = [was.get(key), mine.has(key) ? other.get(key) : undefined, [...at, key]];
      if (twin) return member.lead + this.value([before, member, twin], place);
      if (!before) return member.lead + raw(member);
      return same(before, member) ? [] : this.clash(place, " (one removed it, the other changed it)");
    });
    const frame = raw(mine.size > 0 ? ours : theirs);
    return frame.charAt(0) + entries.join(",") + frame.slice(frame.slice(0, -1).trimEnd().length);
  }

  private feature(pieces: Pieces, at: string[]): string {
    const known = this.clashes.length;
    const text = this.container(pieces, at);
    if (this.clashes.length > known) return text;
    const read = (json: string): StoredFeature => z.parse(featureSchema, JSON.parse(json));
    const [merged, ours, theirs] = [read(text), read(raw(pieces[1])), read(raw(pieces[2]))];
    const before = pieces[0] && read(raw(pieces[0])).status;
    const remark = (json: string, line: string): string => {
      this.disputed.push(merged.id);
      const dated = `[${dayOf(new Date())}] Merge: ${line}`;
      return editJson(json, ["notes"], merged.notes ? `${merged.notes}\n${dated}` : dated);
    };
    if (new Set([before, ours.status, theirs.status]).size === 3) {
      return remark(text, `one side had it ${ours.status}, the other ${theirs.status}`);
    }
    const terms = (feature: StoredFeature): string =>
      JSON.stringify([feature.status, feature.acceptance, feature.tags.filter((tag) => tag.startsWith("tier:"))]);
    if (merged.status !== "passing" || [ours, theirs].map(terms).includes(terms(merged))) return text;
    return remark(
      editJson(text, ["status"], "needs_review"),
      "it passed on one side, and its terms changed on the other",
    );
  }

  private clash(at: string[], how = ""): string {
    const [top, key = "", ...field] = at;
    const feature = `"${clip(key.replace(/^\d+:/, ""), 50)}"`;
    const place = top !== "features" ? at.join(".") : field.length > 0 ? `${field.join(".")} of ${feature}` : feature;
    this.clashes.push(place + how);
    return "";
  }
}

/** A feature's field that both sides changed; `undefined` where no rule keeps what both meant. */
function mergeField(field: string, [base, ours, theirs]: Pieces): string | undefined {
  const [was, mine, other] = [base, ours, theirs].map((piece) => piece && JSON.parse(raw(piece)));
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

function mergeStamp(place: string, [, ours, theirs]: Pieces): string | undefined {
  const isLater = raw(ours) > raw(theirs);
  if (place === "metadata.updatedAt") return raw(isLater ? ours : theirs);
  return place === "metadata.createdAt" ? raw(isLater ? theirs : ours) : undefined;
}

/** Our members in our order, with each that only they have after the shared one that it followed. */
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
function membersOf(piece: Piece | undefined): Members {
  const members: Members = new Map();
  if (!piece) return members;
  const { source } = piece;
  let end = piece.node.offset + 1;
  for (const child of piece.node.children ?? []) {
    const [label, node = child] = child.type === "property" ? (child.children ?? []) : [];
    const member = { source, node, lead: source.slice(end, node.offset).replace(/^\s*,/, "") };
    const id = label ? undefined : JSON.parse(raw(member))?.id;
    let nth = 0;
    while (!label && members.has(`${nth}:${id}`)) nth++;
    members.set(label ? label.value : `${nth}:${id}`, member);
    end = child.offset + child.length;
  }
  return members;
}

function same(one: Piece | undefined, other: Piece): boolean {
  return one !== undefined && (raw(one) === raw(other) || canonical(one) === canonical(other));
}

function canonical({ source, node }: Piece): string {
  if (!node.children) return node.type === "string" ? JSON.stringify(node.value) : raw({ source, node });
  const inner = node.children.map((child) => canonical({ source, node: child }));
  return `${node.type}(${node.type === "object" ? inner.sort() : inner})`;
}

function raw({ source, node }: Piece): string {
  return source.slice(node.offset, node.offset + node.length);
}

function pieceOf(source: string): Piece {
  return { source, node: parseTree(source) as Node };
}
