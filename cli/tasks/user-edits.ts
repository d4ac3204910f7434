import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import type { Project } from "../project/project";
import { readJson, writeJson } from "../system/json";
import type { Feature } from "./feature";
import { parseBacklog } from "./format";

// The loop undoes an implementer's edits of the list. This file records those that a person makes in the same tree
// during the turn, so that they are kept.

const fileSchema = z.object({
  version: z.literal(1),
  edits: z.array(z.object({ id: z.string(), fields: z.record(z.string(), z.unknown()) })),
});

export function startRecordingUserEdits(project: Project): void {
  writeJson(editsFile(project), { version: 1, edits: [] });
}

export function recordUserEdits(project: Project, textBefore: string, after: readonly Feature[]): void {
  const recorded = readJson(editsFile(project), fileSchema);
  if (!recorded) return;
  const earlier = new Map(parseBacklog(project, textBefore).features.map((feature) => [feature.id, feature]));
  const edits = after.flatMap((feature) => {
    const old = earlier.get(feature.id) ?? {};
    const changed = Object.entries(feature).filter(([key, value]) => !isDeepStrictEqual(value, Reflect.get(old, key)));
    return changed.length > 0 ? { id: feature.id, fields: Object.fromEntries(changed) } : [];
  });
  writeJson(editsFile(project), { ...recorded, edits: [...recorded.edits, ...edits] });
}

/** The fields that the user has changed since the recording began, by feature. */
export function readUserEdits(project: Project): Map<string, Partial<Feature>> {
  const byFeature = new Map<string, Partial<Feature>>();
  for (const { id, fields } of readJson(editsFile(project), fileSchema)?.edits ?? [])
    byFeature.set(id, { ...byFeature.get(id), ...fields });
  return byFeature;
}

export function stopRecordingUserEdits(project: Project): void {
  fs.rmSync(editsFile(project), { force: true });
}

function editsFile(project: Project): string {
  return path.join(project.local, "user-edits.json");
}
