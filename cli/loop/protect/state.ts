import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { acceptNewTerms } from "../../features/worktrees/users-edits";
import type { Place, Project } from "../../project/project";
import { unlessFailure } from "../../system/errors";
import { listFolder, readText, writeFile } from "../../system/files";
import { git, gitList, tryGit } from "../../system/git";
import { someOf } from "../../system/text";
import { isBranchLog } from "../../tasks/branch-logs";
import { changeList } from "../../tasks/change-list";
import type { Feature } from "../../tasks/feature";
import { type Editor, parseBacklog } from "../../tasks/format";
import { featuresIfReadable, readList } from "../../tasks/read-list";
import { isReceiptOf } from "../../tasks/receipts";
import { readUserEdits } from "../../tasks/user-edits";
import type { TurnStart } from "./turn-start";

/** Puts back the files in ai/ that the implementer should not have changed. */
export function restoreState(project: Project, turn: TurnStart): string[] {
  return restoredRemarks([
    ...restoreSetup(project, turn),
    ...restoreList(project, turn),
    ...restoreReceipts(project, turn),
    ...restoreLogs(project, turn),
  ]);
}

export function restoredRemarks(files: readonly string[]): string[] {
  return files.length > 0 ? [`changed or removed foreman's own files, which were put back: ${someOf(files)}.`] : [];
}

/** Restores only deleted files. An edit is left for the gate to judge. */
function restoreSetup({ root }: Project, { setup }: TurnStart): string[] {
  return setup.flatMap(({ name, content }) => {
    const file = path.join(root, name);
    if (!content || fs.existsSync(file)) return [];
    writeFile(file, content, name.endsWith(".sh") ? 0o755 : undefined);
    return name;
  });
}

function restoreList(project: Project, { feature: own, list: source }: TurnStart): string[] {
  const list = parseBacklog(project, source.text);
  const byUser = readUserEdits(project);
  const now = featuresIfReadable(project);
  const present = new Map(now?.map((feature) => [feature.id, feature]));
  const known = new Set(list.features.map(({ id }) => id));
  const kept = list.features.map((before) => {
    const feature = { ...before, ...byUser.get(before.id) };
    if (feature.id === own && byUser.has(own)) acceptNewTerms(project, feature);
    return { ...feature, ...permittedChanges(feature, present.get(feature.id), own) };
  });
  const added = (now ?? [])
    .filter(({ id }) => !known.has(id))
    .map((feature) => ({ ...feature, status: byUser.get(feature.id)?.status ?? "failing" }));
  const found = now?.toSorted((a, b) => Number(known.has(b.id)) - Number(known.has(a.id)));
  const sameMode = now && readList(project).metadata.tddMode === list.metadata.tddMode;
  const asJson = (features: unknown): unknown => JSON.parse(JSON.stringify(features));
  if (sameMode && isDeepStrictEqual(asJson(found), asJson([...kept, ...added]))) return [];

  const applyKeptChanges = (editor: Editor): void => {
    for (const [at, { id, notes, status }] of kept.entries()) {
      const { claimedBy: _, ...edited } = byUser.get(id) ?? {};
      const before = list.features[at];
      if (byUser.has(id) || notes !== before?.notes || status !== before.status)
        editor.set(id, { ...edited, notes, status });
    }
    editor.addAll(added);
  };
  changeList(project, applyKeptChanges, {}, { ...list, source });
  return [project.list.name];
}

function permittedChanges(before: Feature, now: Feature | undefined, own: string): Partial<Feature> {
  const gaveUp = before.id === own && (now?.status === "blocked" || now?.status === "failed");
  return {
    notes: now?.notes.startsWith(before.notes.trimEnd()) ? now.notes : before.notes,
    status: gaveUp ? now.status : before.status,
    claimedBy: gaveUp ? now.claimedBy : before.claimedBy,
  };
}

/** All receipts were committed before the turn. One is not restored if the user has since changed its status. */
function restoreReceipts(project: Project, { start, receipts: onDisk }: TurnStart): string[] {
  const { root, receipts } = project;
  const committed = gitList(root, ["ls-tree", "-r", "-z", "--name-only", start, "--", receipts.name]);
  const forged = listFolder(receipts.file)
    .filter((name) => !onDisk.includes(name))
    .map((name) => `${receipts.name}/${name}`)
    .filter((name) => !committed.includes(name));
  for (const name of forged) fs.rmSync(path.join(root, name), { recursive: true, force: true });
  const reopened = [...readUserEdits(project)].flatMap(([id, { status }]) => (status ? id : []));
  const damaged = gitList(root, ["diff", "--name-only", "--relative", "-z", start, "--", receipts.name]).filter(
    (name) => committed.includes(name) && !reopened.some((id) => isReceiptOf(path.posix.basename(name), id)),
  );
  if (damaged.length > 0)
    git(root, ["restore", `--source=${start}`, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: damaged.join("\0"),
    });
  return [...forged, ...damaged];
}

function restoreLogs({ root, log, branchLogs }: Project, { start }: TurnStart): string[] {
  const changed = gitList(root, [
    "diff",
    "--name-only",
    "--no-renames",
    "--relative",
    "-z",
    start,
    "--",
    branchLogs.name,
  ]);
  return [log.name, ...changed.filter(isBranchLog)].flatMap((name) =>
    restoreLog(root, { name, file: path.join(root, name) }, start),
  );
}

/** A log only grows, so each committed line must still be there. */
function restoreLog(root: string, log: Place, start: string): string[] {
  const linesOf = (text: string | undefined): string[] => (text ?? "").split(/\r?\n/).filter(Boolean);
  const committed = linesOf(tryGit(root, ["show", `${start}:./${log.name}`]));
  const now = new Set(linesOf(unlessFailure(() => readText(log.file))?.text));
  if (committed.every((line) => now.has(line))) return [];
  for (const line of committed) now.delete(line);
  writeFile(log.file, `${[...committed, ...now].join("\n")}\n`);
  return [log.name];
}
