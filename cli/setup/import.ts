import { atFeatureList, openProject } from "../features/loaded-list";
import { staleListWarning } from "../features/stale-list";
import { findListProject, listProjectAt, type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { changeList } from "../tasks/change-list";
import { weakCriteria } from "../tasks/criteria";
import { commandOf, type Feature } from "../tasks/feature";
import { record } from "../tasks/log";
import { readList } from "../tasks/read-list";
import { Receipts } from "../tasks/receipts";
import { readIssues } from "./import/github";
import { makeRoomForList } from "./import/in-place";
import { type Merge, mergeSource } from "./import/merge";
import { readSources, type Source } from "./import/source";
import { init } from "./init";

export interface ImportOptions {
  /** With none, the usual places are searched. */
  files?: string[];
  tag?: string;
  dryRun?: boolean;
  /** Take GitHub's issues, and no file: those with these numbers or this label, or else all that are open. */
  issues?: { numbers: string[]; label?: string };
}

export interface Imported {
  source: string;
  tag: string | null;
  dryRun: boolean;
  /** Whether the project was set up first, or in a dry run would be. */
  initialized: boolean;
  /** Where the source was moved to, if it was in the place of foreman's list. */
  backup: string | null;
  items: number;
  added: Feature[];
  updated: Feature[];
  /** How many of the added and updated are passing, but unverified. */
  claimed: number;
  mapping: Merge["mapping"];
  /** Features whose criteria are missing or filler. */
  weak: { id: string; reasons: string[] }[];
  /** Imported criteria that the gate will run. */
  commands: { id: string; command: string }[];
  warnings: string[];
}

/** Imports other tools' lists, in order. Nothing is written until all of them have been read. */
export async function importLists(session: Session, options: ImportOptions): Promise<Imported[]> {
  const { files = [], tag, issues, dryRun = false } = options;
  const found = findListProject(session.cwd);
  const place = found ?? listProjectAt(session.cwd);
  const sources = issues
    ? [await readIssues(place.root, issues.numbers, issues.label)]
    : readSources(place, session.cwd, files, tag);
  const inPlace = sources.find(({ name }) => name === place.list.name);
  // The title of one plan among several is not the project's goal.
  const goal = sources.length === 1 ? sources[0]?.goal : inPlace?.goal;
  const backup = inPlace && !dryRun ? await makeRoomForList(session, place, goal) : undefined;
  if (!found && !dryRun) await init(session, { goal });
  const project = dryRun ? undefined : await openProject(atFeatureList(session));
  let planned: readonly Feature[] = dryRun && found && !inPlace ? readList(found).features : [];
  return sources.map((source, at) => {
    const merge = project ? writeMerge(session, project, source) : mergeInto(place, source, planned);
    const updated = new Map(merge.updated.map((feature) => [feature.id, feature]));
    planned = [...planned.map((feature) => updated.get(feature.id) ?? feature), ...merge.added];
    const initialized = at === 0 && (!found || inPlace !== undefined);
    return describe(place, source, merge, { dryRun, initialized, backup: (source === inPlace && backup) || null });
  });
}

function describe(
  project: Project,
  source: Source,
  merge: Merge,
  setup: Pick<Imported, "dryRun" | "initialized" | "backup">,
): Imported {
  const { added, updated, mapping } = merge;
  const changed = [...added, ...updated];
  const receipts = new Receipts(project);
  const bare = new Set(merge.withoutCriteria);
  return {
    source: source.name,
    tag: source.tag ?? null,
    ...setup,
    items: source.items.length,
    added,
    updated,
    claimed: changed.filter((feature) => feature.status === "passing" && !receipts.isVerified(feature)).length,
    mapping,
    weak: changed
      .map((feature) => ({
        id: feature.id,
        reasons: weakCriteria(bare.has(feature.id) ? { ...feature, acceptance: [] } : feature),
      }))
      .filter(({ reasons }) => reasons.length > 0),
    commands: changed.flatMap(({ id, acceptance }) =>
      acceptance.flatMap((text) => commandOf(text) ?? []).map((command) => ({ id, command })),
    ),
    warnings: [...source.warnings, ...merge.warnings],
  };
}

function mergeInto(project: Project, source: Source, features: readonly Feature[]): Merge {
  const receipts = new Receipts(project);
  return mergeSource(source, features, (id) => receipts.namesFor(id).length > 0);
}

function writeMerge(session: Session, project: Project, source: Source): Merge {
  return withProjectLock(project, () => {
    const merge = changeList(
      project,
      (editor) => {
        const planned = mergeInto(project, source, editor.features);
        for (const { id, origin: _origin, supersedes: _supersedes, testRequirements, ...fields } of planned.updated) {
          editor.set(id, { ...fields, testRequirements: editor.get(id).testRequirements ?? testRequirements });
        }
        editor.addAll(planned.added, { grouped: false });
        return planned;
      },
      session,
    );
    const { added, updated } = merge;
    // The entry is also what ends the warning about a stale list.
    if (added.length + updated.length > 0 || (source.native && staleListWarning(project))) {
      const summary = `Imported ${source.name}: ${added.length} added, ${updated.length} updated`;
      record(project, "CHANGE", { action: "import", note: source.name, summary });
    }
    return merge;
  });
}
