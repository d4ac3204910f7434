import fs from "node:fs";
import path from "node:path";
import { readDossier, updateDossier } from "../backlog/dossier";
import type { Feature } from "../backlog/feature";
import { changeList } from "../backlog/feature-list/edit";
import { readList } from "../backlog/feature-list/read";
import { readLedger, updateLedger } from "../backlog/ledger";
import { type Project, withProjectLock } from "../project/project";
import { SETUP_FILES } from "../project/state";
import { Failure } from "../system/errors";
import { listFolder, readText, writeFile } from "../system/files";
import { git, gitList } from "../system/git";

/**
 * Notes the state before an implementer's turn, and returns the function that puts back whatever it had no business
 * changing. Notes, new features and giving up on its own feature stand. That function names what it undid.
 */
export function protectState(project: Project, id: string): () => string[] {
  const list = readList(project);
  const setup = SETUP_FILES.map((name) => path.join(project.root, "ai", name)).map((file) => ({
    file,
    content: readText(file),
  }));
  const { terms, approval, implementers } = readDossier(project, id);
  const { work, route, choices } = readLedger(project);
  const start = work?.origin ?? git(project.root, ["rev-parse", "HEAD"]);

  return () =>
    withProjectLock(project, () => {
      updateDossier(project, id, () => ({ terms, approval, implementers }));
      // The loop renews the lease meanwhile.
      updateLedger(project, (now) => ({
        work,
        choices,
        route: route && { ...route, lease: now.route?.lease ?? route.lease },
      }));
      const lost = setup.filter(({ file, content }) => content && !fs.existsSync(file));
      for (const { file, content } of lost)
        if (content) writeFile(file, content, file.endsWith(".sh") ? 0o755 : undefined);
      const undone = [...restoreCommitted(project, start), ...lost.map(({ file }) => `ai/${path.basename(file)}`)];

      const now = featuresNow(project);
      const allowed = now && new Map(now.map((feature) => [feature.id, feature]));
      const expected = list.features.map((feature) => ({
        ...feature,
        ...permitted(feature, allowed?.get(feature.id), id),
      }));
      const known = new Set(list.features.map((feature) => feature.id));
      const added = now?.filter((feature) => !known.has(feature.id)) ?? [];
      const kept = now?.filter((feature) => known.has(feature.id));
      const sameMode = now && readList(project).metadata.tddMode === list.metadata.tddMode;
      if (
        sameMode &&
        JSON.stringify(kept) === JSON.stringify(expected) &&
        added.every(({ status }) => status === "failing")
      )
        return undone;

      writeFile(project.list.file, list.source);
      changeList(project, (editor) => {
        for (const [at, { id: each, notes, status }] of expected.entries()) {
          if (notes !== list.features[at]?.notes || status !== list.features[at]?.status)
            editor.set(each, { notes, status });
        }
        editor.addAll(added.map((feature) => ({ ...feature, status: "failing" })));
      });
      return [project.list.name, ...undone];
    });
}

function permitted(before: Feature, now: Feature | undefined, own: string): Partial<Feature> {
  const gaveUp = before.id === own && (now?.status === "blocked" || now?.status === "failed");
  return {
    notes: now?.notes.startsWith(before.notes.trimEnd()) ? now.notes : before.notes,
    status: gaveUp ? now.status : before.status,
  };
}

function featuresNow(project: Project): Feature[] | undefined {
  try {
    return readList(project).features;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** The receipts were all committed before the turn, and so was the log up to then. */
function restoreCommitted(project: Project, start: string): string[] {
  const { root, receipts, log } = project;
  const committed = new Set(
    gitList(root, ["ls-tree", "-r", "-z", "--name-only", start, "--", receipts.name, log.name]),
  );
  const forged = listFolder(receipts.file)
    .map((name) => `${receipts.name}/${name}`)
    .filter((name) => !committed.has(name));
  for (const name of forged) fs.rmSync(path.join(root, name), { recursive: true, force: true });
  const edited = gitList(root, ["diff", "--name-only", "--relative", "-z", start, "--", receipts.name]).filter((name) =>
    committed.has(name),
  );
  const damaged = [...edited, ...(committed.has(log.name) && !fs.existsSync(log.file) ? [log.name] : [])];
  if (damaged.length > 0)
    git(root, ["restore", `--source=${start}`, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: damaged.join("\0"),
    });
  return [...forged, ...damaged];
}
