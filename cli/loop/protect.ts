import fs from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { changeList } from "../backlog/change-list";
import { readDossier, updateDossier } from "../backlog/dossier";
import type { Feature } from "../backlog/feature";
import { parseBacklog } from "../backlog/format";
import { readLedger, updateLedger } from "../backlog/ledger";
import { featuresIfSound, readList } from "../backlog/read-list";
import { type Project, requireRepository, withProjectLock } from "../project/project";
import { SETUP_FILES } from "../project/state";
import { listFolder, readText, writeFile } from "../system/files";
import { currentBranch, git, gitList, headOf } from "../system/git";
import { readJson, writeJson } from "../system/json";

const textSchema = v.object({ text: v.string(), bom: v.boolean() });

/** Kept on disk while a turn lasts, or a crash would let the implementer's edits stand. */
const turnSchema = v.object({
  version: v.literal(1),
  feature: v.string(),
  start: v.string(),
  branch: v.optional(v.string()),
  setup: v.array(v.object({ name: v.string(), content: v.optional(textSchema) })),
  list: textSchema,
});
type Turn = v.InferOutput<typeof turnSchema>;

/**
 * Notes the state before an implementer's turn, and returns the function that puts back whatever it had no business
 * changing. Notes, new features and giving up on its own feature stand. That function names what it undid.
 */
export function protectState(project: Project, id: string): () => string[] {
  const { terms, approval, implementers } = readDossier(project, id);
  const { work, route, choices } = readLedger(project);
  const start = work?.origin ?? headOf(project.root);
  const setup = SETUP_FILES.map((name) => ({
    name: `ai/${name}`,
    content: readText(path.join(project.root, "ai", name)),
  }));
  const branch = currentBranch(requireRepository(project)) ?? undefined;
  const turn: Turn = { version: 1, feature: id, start, branch, setup, list: readList(project).source };
  writeJson(turnFile(project), turn);

  return () =>
    withProjectLock(project, () => {
      updateDossier(project, id, () => ({ terms, approval, implementers }));
      // The loop renews the lease meanwhile.
      updateLedger(project, (now) => ({
        work,
        choices,
        route: route && { ...route, lease: now.route?.lease ?? route.lease },
      }));
      return restoreTurn(project, turn);
    });
}

/** Does for a turn that a crash cut short what its own end would have done. Names what it undid. */
export function restoreAfterCrash(project: Project): string[] {
  return withProjectLock(project, () => {
    const turn = readJson(turnFile(project), turnSchema);
    const { work } = readLedger(project);
    // Once a person has finished that work, the state is theirs.
    if (turn && work?.byLoop && work.origin === turn.start) return restoreTurn(project, turn);
    fs.rmSync(turnFile(project), { force: true });
    return [];
  });
}

function turnFile(project: Project): string {
  return path.join(project.local, "turn.json");
}

function restoreTurn(project: Project, turn: Turn): string[] {
  const undone = [
    ...restoreBranch(project, turn),
    ...restoreSetup(project, turn),
    ...restoreList(project, turn),
    ...restoreCommitted(project, turn.start),
  ];
  fs.rmSync(turnFile(project), { force: true });
  return undone;
}

/** Otherwise the rest of the run would land on the implementer's branch. The files stay as they are. */
function restoreBranch(project: Project, { branch }: Turn): string[] {
  if (!branch || branch === currentBranch(requireRepository(project))) return [];
  git(project.root, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  git(project.root, ["reset", "--quiet"]);
  return ["the current branch"];
}

/** Only what is gone: an edit is for the gate to judge. */
function restoreSetup({ root }: Project, { setup }: Turn): string[] {
  return setup.flatMap(({ name, content }) => {
    const file = path.join(root, name);
    if (!content || fs.existsSync(file)) return [];
    writeFile(file, content, name.endsWith(".sh") ? 0o755 : undefined);
    return name;
  });
}

function restoreList(project: Project, { feature: own, list: source }: Turn): string[] {
  const list = parseBacklog(project, source.text);
  const now = featuresIfSound(project);
  const allowed = now && new Map(now.map((feature) => [feature.id, feature]));
  const expected = list.features.map((feature) => ({
    ...feature,
    ...permitted(feature, allowed?.get(feature.id), own),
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
    return [];

  writeFile(project.list.file, source);
  changeList(project, (editor) => {
    for (const [at, { id, notes, status }] of expected.entries()) {
      if (notes !== list.features[at]?.notes || status !== list.features[at]?.status) editor.set(id, { notes, status });
    }
    editor.addAll(added.map((feature) => ({ ...feature, status: "failing" })));
  });
  return [project.list.name];
}

function permitted(before: Feature, now: Feature | undefined, own: string): Partial<Feature> {
  const gaveUp = before.id === own && (now?.status === "blocked" || now?.status === "failed");
  return {
    notes: now?.notes.startsWith(before.notes.trimEnd()) ? now.notes : before.notes,
    status: gaveUp ? now.status : before.status,
    claimedBy: gaveUp ? now.claimedBy : before.claimedBy,
  };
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
