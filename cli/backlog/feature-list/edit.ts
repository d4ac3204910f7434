import type { JSONPath } from "jsonc-parser";
import { type Project, withProjectLock } from "../../project/project";
import { Failure } from "../../system/errors";
import { removeLeftovers, writeFile } from "../../system/files";
import { editJson } from "../../system/json";
import { oneLine } from "../../system/text";
import { type Feature, requireFeature } from "../feature";
import { Receipts } from "../receipts";
import { keepLastGood } from "./last-good";
import { type ListFile, parseList, readList } from "./read";
import type { FeatureList, StoredFeature } from "./schema";

/** The one way the list is changed: lock, read, change, write. If `change` throws, nothing is written. */
export function changeList<T>(project: Project, change: (editor: ListEditor) => T): T {
  return withProjectLock(project, () => {
    const before = readList(project);
    const editor = new ListEditor(before);
    const result = change(editor);
    if (editor.text === before.source.text) return result;
    editor.confirm(project.list.name);
    // The receipts go first: a crash in between leaves a feature claimed, never one wrongly verified.
    new Receipts(project).voidUnlessPassing(editor.features);
    removeLeftovers(project.list.file);
    writeFile(project.list.file, { ...before.source, text: editor.text });
    keepLastGood(project);
    return result;
  });
}

/** Edits the list's text in place, so that only the lines concerned differ and two branches merge cleanly. */
export class ListEditor {
  text: string;
  readonly features: StoredFeature[];
  readonly metadata: FeatureList["metadata"];

  constructor(list: ListFile) {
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
    const line = `[${new Date().toISOString().slice(0, 10)}] ${oneLine(text)}`;
    this.set(id, { notes: `${this.get(id).notes.trimEnd()}\n${line}`.replace(/^\n/, "") });
  }

  add(feature: Feature): void {
    const { id, description, module, priority, status, acceptance, dependsOn, tags, notes } = feature;
    const stored = { id, description, module, priority, status, acceptance, dependsOn, tags, notes, version: 1 };
    this.edit(["features", this.features.length], { ...stored, origin: "manual", supersedes: [] }, true);
    this.features.push(stored);
  }

  setMetadata(fields: Partial<FeatureList["metadata"]>): void {
    for (const [key, value] of Object.entries(fields)) this.edit(["metadata", key], value);
    Object.assign(this.metadata, fields);
  }

  /** A key that appears twice is edited in its first place but read from its last. */
  confirm(name: string): void {
    const { features, metadata } = parseList(this.text, name);
    if (
      JSON.stringify([features, metadata.projectGoal]) === JSON.stringify([this.features, this.metadata.projectGoal])
    ) {
      return;
    }
    throw new Failure("invalid", `${name} repeats a key in the entry being changed.`, "Remove one of the two.");
  }

  private edit(at: JSONPath, value: unknown, insert = false): void {
    this.text = editJson(this.text, at, value, insert);
  }
}
