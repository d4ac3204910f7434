import type { Project } from "../../../project/project";
import { userZone } from "../../../project/zone";
import { Failure, unlessFailure } from "../../../system/errors";
import type { TextFile } from "../../../system/files";
import { tryGit } from "../../../system/git";
import { type Merged, mergeLists, type Sides } from "./merge";

const MARKER = /^([<|=>])\1{6,}(?:\s|$)/;
const SIDE_AFTER: Record<string, keyof Sides> = { "<": "ours", "|": "base", "=": "theirs" };

/** What a list with conflict markers should become. Writes nothing. */
export function resolveConflict(project: Project, source: TextFile): Merged & TextFile {
  const merged = fromStages(project, source.text) ?? mergeLists(markedSides(source.text), userZone(project.root));
  return {
    disputed: merged.disputed,
    // The index may hold other line endings than the working tree.
    text: merged.text.replace(/\r?\n/g, source.text.includes("\r\n") ? "\r\n" : "\n"),
    // If the first line is in conflict, the byte order mark comes after a conflict marker.
    bom: source.bom || /^\ufeff/m.test(source.text),
  };
}

/** Merges the versions in git's index, which include the ancestor. They are not used if the file was edited by hand. */
function fromStages({ root, list }: Project, text: string): Merged | undefined {
  const [base, ours, theirs] = [1, 2, 3].map((stage) => {
    const blob = tryGit(root, ["cat-file", "blob", `:${stage}:./${list.name}`]);
    return blob && blob.replace(/^\ufeff/, "") + (text.endsWith("\n") ? "\n" : "");
  });
  if (!ours || !theirs) return undefined;
  const staged = new Set([base ?? "", ours, theirs].flatMap(linesOf).map((line) => line.trim()));
  if (linesOf(text).some((line) => !MARKER.test(line) && !staged.has(line.trim()))) return undefined;
  // A person may have resolved the conflict by deleting lines. So if this fails, the caller uses the markers.
  return unlessFailure(() => mergeLists({ base, ours, theirs }, userZone(root)));
}

/** Only the diff3 style has the ancestor. Without it, every difference counts as a change on both sides. */
function markedSides(text: string): Sides {
  const lines: Record<keyof Sides, string[]> = { base: [], ours: [], theirs: [] };
  let markers = "";
  for (const line of linesOf(text)) {
    const marker = MARKER.exec(line)?.[1];
    const side = SIDE_AFTER[markers.slice(-1)];
    if (marker) markers += marker;
    else for (const own of side ? [lines[side]] : Object.values(lines)) own.push(line);
  }
  if (!/^(<\|?=>)+$/.test(markers)) {
    throw new Failure("invalid", "The markers are incomplete or nested.", "Resolve the conflict by hand.");
  }
  const base = /^(<\|=>)+$/.test(markers) ? lines.base.join("\n") : undefined;
  return { base, ours: lines.ours.join("\n"), theirs: lines.theirs.join("\n") };
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n\ufeff?/);
}
