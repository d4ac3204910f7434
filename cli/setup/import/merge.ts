import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { count, someOf } from "../../system/text";
import { type Feature, isFinished } from "../../tasks/feature";
import type { NewFeature } from "../../tasks/format";
import { linkOf } from "../../tasks/plans/link";
import { linkDependencies } from "./dependencies";
import { importNote, isImported, type Placed, placeItems } from "./identity";
import type { Item } from "./item";
import { isWithdrawn, refreshed } from "./refresh";
import type { Source } from "./source";

const strings = z.array(z.string());
const requirement = z.strictObject({ required: z.boolean(), pattern: z.optional(z.string()) });
/** The fields of a task file that the list has too. */
const NATIVE = {
  origin: z.enum(["init-auto", "init-from-routes", "init-from-tests", "manual", "replan"]),
  tags: strings,
  supersedes: strings,
  e2eTags: strings,
  testRequirements: z.object({
    unit: z.optional(z.strictObject({ ...requirement.shape, cases: z.optional(strings) })),
    e2e: z.optional(
      z.strictObject({ ...requirement.shape, tags: z.optional(strings), scenarios: z.optional(strings) }),
    ),
  }),
};

export interface Merge {
  added: NewFeature[];
  /** Features as their plan, or the task files of a stale list, now have them. */
  updated: NewFeature[];
  /** Ids of those whose description is used in place of criteria. */
  withoutCriteria: string[];
  /** The source's keys, by the foreman field that they were mapped to. */
  mapping: Record<string, string[]>;
  warnings: string[];
}

/** Computes what a source adds to a list, and changes nothing. */
export function mergeSource(source: Source, features: readonly Feature[], hasReceipt: (id: string) => boolean): Merge {
  const placed = placeItems(source, features);
  const paired = new Set(placed.map(({ present }) => present));
  const others = source.native ? [] : features.filter((feature) => !paired.has(feature));
  const priorityOf = priorities(source, others);
  const changes = placed.flatMap((each, at) => {
    if (each.present && (source.isPlan || isImported(each.present) || hasReceipt(each.id))) return [];
    return [{ ...each, feature: toFeature(source, each, priorityOf(each.item, at)) }];
  });
  const incoming = new Map(changes.map(({ id, feature }) => [id, feature]));
  const left = placed.filter(({ id }) => !incoming.has(id));
  const linked = new Map<string, Feature>();
  for (const { id, item, present } of left) {
    if (!present || !item.unit || !linkOf(present)) continue;
    const feature = refreshed(item.plan ?? source.name, item, present);
    linked.set(id, { ...feature, status: isWithdrawn(item, feature, hasReceipt(id)) ? "failing" : feature.status });
  }
  const kept = features.filter(({ id }) => !incoming.has(id) && !linked.has(id));
  const parts = { incoming: [...incoming.values()], linked: [...linked.values()], kept };
  const dropped = linkDependencies(placed, parts, source.native === true);
  for (const { id, on, why } of dropped) {
    const feature = incoming.get(id);
    if (feature) feature.notes += `\nDependency left out: ${on} (${why})`;
  }
  const before = new Map(features.map((feature) => [feature.id, feature]));
  const fromPlan = parts.linked.filter((feature) => !isDeepStrictEqual(feature, before.get(feature.id)));
  const setTo = (wanted: Feature["status"]): string[] =>
    fromPlan.flatMap(({ id, status }) => (status === wanted && before.get(id)?.status !== wanted ? id : []));
  const ids = (chosen: Placed[]): string[] => chosen.map(({ id }) => id);
  return {
    added: changes.filter(({ present }) => !present).map(({ feature }) => feature),
    updated: [...changes.filter(({ present }) => present).map(({ feature }) => feature), ...fromPlan],
    withoutCriteria: ids(changes.filter(({ item, present }) => item.acceptance.length === 0 && !present)),
    mapping: mappingOf(source),
    warnings: [
      warning(
        "given another id, since theirs is taken or unusable",
        changes.filter(({ item, id }) => (item.id ?? id) !== id).map(({ item, id }) => `${item.id} → ${id}`),
      ),
      warning(
        "with a status that foreman does not know, taken as not done",
        changes.flatMap(({ item, id }) => (item.unknownStatus ? `${id} (${item.unknownStatus})` : [])),
      ),
      warning(
        "left out, since it could never be met",
        dropped.map(({ id, on, why }) => `${id} on ${on} (${why})`),
        "dependency",
        "dependencies",
      ),
      warning(
        "ticked in the source but not here, and left unchanged",
        ids(left.filter(({ item, present }) => item.status === "passing" && present?.status !== "passing")),
      ),
      warning(
        "worded differently in the source, and left unchanged",
        ids(left.filter((each) => !each.item.unit && isReworded(each))),
      ),
      warning(
        "reworded in the plan, and taken as the same work",
        fromPlan.flatMap(({ id, description }) => (before.get(id)?.description === description ? [] : id)),
        "feature",
      ),
      warning("passing, but with new open rows, and so set to needs_review", setTo("needs_review"), "feature"),
      warning("unverified and no longer ticked, and so set to failing", setTo("failing"), "feature"),
      warning(
        "no longer in the plan, and left unchanged",
        others.flatMap((feature) => (linkOf(feature)?.plan === source.name && !isFinished(feature) ? feature.id : [])),
        "feature",
      ),
    ].flat(),
  };
}

function toFeature(source: Source, { item, id, present }: Placed, priority: number): NewFeature {
  const native = nativeFields(source, item);
  const notes = item.notes.filter((note) => !Object.keys(native).some((key) => note.startsWith(`${key}: `)));
  const earlier = present?.notes.trim() ?? "";
  return {
    id,
    description: item.description,
    module:
      item.module ?? ((source.native && id.split(".")[0]) || (source.tag !== "master" && source.tag?.trim()) || "app"),
    priority,
    status: item.status,
    acceptance: item.acceptance.length > 0 ? item.acceptance : (present?.acceptance ?? [item.summary]),
    dependsOn: item.dependsOn,
    notes: [earlier, importNote(source, item), ...notes.filter((note) => !earlier.includes(note))]
      .filter(Boolean)
      .join("\n"),
    ...native,
    tags: [...new Set([...(present?.tags ?? []), ...(native.tags ?? item.tags ?? [])])],
  };
}

function nativeFields({ native }: Source, { fields }: Item): Partial<NewFeature> {
  const valid = Object.entries(native ? NATIVE : {}).flatMap(([key, schema]) => {
    const result = z.safeParse(schema, fields[key]);
    return result.success ? [[key, result.data]] : [];
  });
  return Object.fromEntries(valid);
}

/** Whole numbers from 1 in the source's order of urgency, after whatever else the list holds. */
function priorities({ items }: Source, others: readonly Feature[]): (item: Item, at: number) => number {
  const base = Math.floor(others.reduce((last, { priority }) => Math.max(last, priority), 0));
  const scale = [...new Set(items.flatMap(({ priority }) => priority ?? []))].sort((a, b) => a - b);
  const whole = scale.every((value) => Number.isInteger(value) && value >= 1);
  const ranks = new Map(scale.map((value, at) => [value, whole ? value : at + 1]));
  const last = [...ranks.values()].at(-1) ?? 0;
  return ({ priority }, at) => base + (ranks.get(priority ?? Number.NaN) ?? last + at + 1);
}

function mappingOf(source: Source): Record<string, string[]> {
  const mapping = new Map<string, Set<string>>();
  for (const item of source.items) {
    const native = nativeFields(source, item);
    for (const [from, to] of item.mapped) {
      const field = Object.hasOwn(native, from) ? from : to;
      mapping.set(field, (mapping.get(field) ?? new Set<string>()).add(from));
    }
  }
  return Object.fromEntries([...mapping].map(([to, from]) => [to, [...from]]));
}

function isReworded({ item, present }: Placed): boolean {
  const sameCriteria = item.acceptance.length === 0 || item.acceptance.join("\n") === present?.acceptance.join("\n");
  return item.description !== present?.description || !sameCriteria;
}

function warning(what: string, which: string[], noun = "item", plural?: string): string[] {
  return which.length > 0 ? [`${count(which.length, noun, plural)} ${what}: ${someOf(which)}.`] : [];
}
