import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import type { Project } from "../project/project";
import { resolveCommit } from "../system/git";
import { readJson, writeJson } from "../system/json";
import type { Feature } from "./feature";
import { parseBacklog } from "./format";

// Records what a person's commands change in one tree's list. The loop needs this to keep those edits when it undoes
// an implementer's, and to follow them while the person's tree is not on the branch that it builds on.

const fileSchema = z.object({
  version: z.literal(1),
  /** The local branch that a run in worktrees lands on. An edit's `tip` is that branch's commit at the time. */
  branch: z.optional(z.string()),
  edits: z.array(z.object({ id: z.string(), fields: z.record(z.string(), z.unknown()), tip: z.optional(z.string()) })),
});

export interface UserEdit {
  id: string;
  fields: Partial<Feature>;
  tip?: string;
}

export function startRecordingUserEdits(project: Project, branch?: string): void {
  writeJson(editsFile(project), { version: 1, branch, edits: [] });
}

export function recordUserEdits(project: Project, textBefore: string, after: readonly Feature[]): void {
  const recorded = readJson(editsFile(project), fileSchema);
  if (!recorded) return;
  const earlier = new Map(parseBacklog(project, textBefore).features.map((feature) => [feature.id, feature]));
  const tip = recorded.branch && resolveCommit(project.root, `refs/heads/${recorded.branch}`);
  const edits = after.flatMap((feature) => {
    const old = earlier.get(feature.id) ?? {};
    const changed = Object.entries(feature).filter(([key, value]) => !isDeepStrictEqual(value, Reflect.get(old, key)));
    return changed.length > 0 ? { id: feature.id, fields: Object.fromEntries(changed), tip } : [];
  });
  writeJson(editsFile(project), { ...recorded, edits: [...recorded.edits, ...edits] });
}

/** Each edit since the recording began, oldest first. */
export function listUserEdits(project: Project): UserEdit[] {
  return readJson(editsFile(project), fileSchema)?.edits ?? [];
}

/** The fields that the user has changed since the recording began, by feature. */
export function readUserEdits(project: Project): Map<string, Partial<Feature>> {
  const byFeature = new Map<string, Partial<Feature>>();
  for (const { id, fields } of listUserEdits(project)) byFeature.set(id, { ...byFeature.get(id), ...fields });
  return byFeature;
}

export function stopRecordingUserEdits(project: Project): void {
  fs.rmSync(editsFile(project), { force: true });
}

function editsFile(project: Project): string {
  return path.join(project.local, "user-edits.json");
}
