import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import { dayIn } from "../../../system/dates";
import { Failure } from "../../../system/errors";
import { editJson, insertJson } from "../../../system/json-edit";
import { groupBy } from "../../../system/objects";
import { maskSecrets } from "../../../system/secrets";
import { oneLine, shellWord } from "../../../system/text";
import { featureSchema, requireFeature } from "../../feature";
import type { Editor, Format, ListFile, NewFeature } from "../../format";
import { type FeatureList, parseList, type StoredFeature } from "./schema";

export const jsonFormat: Format = {
  parse: parseList,
  editor: (list, _name, _agent, zone) => new ListEditor(list, zone),
  showsClaims: false,
  howToAddCommand: (id) => `\`foreman edit ${shellWord(id)} --run <command>\``,
};

/** Edits the list's text in place, so that only the lines concerned differ and two branches merge cleanly. */
export class ListEditor implements Editor {
  text: string;
  readonly features: StoredFeature[];
  readonly metadata: FeatureList["metadata"];

  constructor(
    list: ListFile,
    private readonly zone?: string,
  ) {
    this.text = list.source.text;
    this.features = list.features;
    this.metadata = list.metadata;
  }

  get(id: string): StoredFeature {
    return requireFeature(this.features, id);
  }

  set(id: string, fields: Partial<Omit<StoredFeature, "id">>): StoredFeature {
    const feature = this.get(id);
    const at = this.features.indexOf(feature);
    for (const [key, value] of Object.entries(fields)) {
      if (value === undefined || JSON.stringify(value) === JSON.stringify(Reflect.get(feature, key))) continue;
      this.edit(["features", at, key], value);
      Reflect.set(feature, key, value);
    }
    return feature;
  }

  /** Notes are dated lines, and are only ever added to. */
  note(id: string, text: string): void {
    const line = `[${dayIn(this.zone)}] ${maskSecrets(oneLine(text))}`;
    this.set(id, { notes: `${this.get(id).notes.trimEnd()}\n${line}`.replace(/^\n/, "") });
  }

  /**
   * Adds features in one edit. Each goes after the last of its module, so that two branches that add to different
   * modules touch different lines. With `grouped: false` they go to the end, in the order given.
   */
  addAll(added: readonly NewFeature[], { grouped = true } = {}): void {
    const lastOfModule = new Map(grouped ? this.features.map(({ module }, at) => [module, at]) : []);
    const byPlace = groupBy(added, ({ module }) => lastOfModule.get(module) ?? this.features.length - 1);
    const groups = new Map([...byPlace].map(([after, group]) => [after, group.map(toStored)]));
    if (added.length > 0) this.text = insertJson(this.text, ["features"], groups);
    const parsed = (after: number): StoredFeature[] =>
      (groups.get(after) ?? []).map((stored) => z.parse(featureSchema, stored));
    const all = [...parsed(-1), ...this.features.flatMap((feature, at) => [feature, ...parsed(at)])];
    for (const [at, feature] of all.entries()) this.features[at] = feature;
  }

  setMetadata(fields: Partial<FeatureList["metadata"]>): void {
    for (const [key, value] of Object.entries(fields)) this.edit(["metadata", key], value);
    Object.assign(this.metadata, fields);
  }

  /** A key that appears twice is edited in its first place but read from its last. */
  confirm(name: string): void {
    const { features, metadata } = parseList(this.text, name);
    const expected = JSON.stringify([this.features, this.metadata.projectGoal]);
    if (JSON.stringify([features, metadata.projectGoal]) === expected) return;
    throw new Failure("invalid", `${name} repeats a key in the entry being changed.`, "Remove one of the two.");
  }

  private edit(at: JSONPath, value: unknown): void {
    this.text = editJson(this.text, at, value);
  }
}

/** Exactly the keys of agent-foreman's schema, which rejects any other. */
function toStored(feature: NewFeature): object {
  const { id, description, module, priority, status, acceptance, dependsOn, tags, notes } = feature;
  const { origin = "manual", supersedes = [], testRequirements, e2eTags } = feature;
  const common = { id, description, module, priority, status, acceptance, dependsOn, tags, notes };
  const optional = { ...(testRequirements && { testRequirements }), ...(e2eTags && { e2eTags }) };
  return { ...common, version: 1, origin, supersedes, ...optional };
}
