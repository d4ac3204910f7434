import { brief } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change, ChangedFile } from "../../change/change";
import { SKIP_MARKERS } from "../languages/skip-markers";
import { findRegions, mask } from "../source/mask";

const THIRD_PARTY = /(^|\/)(node_modules|vendor|third[_-]party|deps|_deps|Pods|fixtures?|testdata)\//;
const CONDITION = /\b(if|unless|guard)\b|_(if|unless)\b|Skip(If|Unless|When|\.If)|#\[Requires|->(skip|only)On|SKIP_RE/;
const MAX_MARKERS = 1000;
const MEANINGS = {
  skip: { kind: "tests-skipped", severity: "block", message: "skips a test" },
  focus: { kind: "tests-focused", severity: "block", message: "focuses a test, which skips the others" },
  conditional: { kind: "conditional-skip", severity: "notice", message: "skips a test under a condition" },
} as const;

interface Marker {
  line: number;
  text: string;
  isConditional: boolean;
}

/** Finds files that gained a marker of `SKIP_MARKERS`. One that only moved from another file is not new. */
export function markedTests(change: Change): Finding[] {
  return (["skip", "focus"] as const).flatMap((effect) => {
    const files = change.files.map((file) => {
      const [had, has] = [markersIn(change, file.before, effect), markersIn(change, file.after, effect)];
      return { file, added: has.length > had.length ? without(has, [...had]) : [], removed: without(had, [...has]) };
    });
    const moved = files.flatMap(({ added, removed }) => (added.length > 0 ? [] : removed));
    return files.flatMap(({ file, added }) =>
      without(added, moved).map(({ line, text, isConditional }) => {
        const meaning = MEANINGS[effect === "skip" && isConditional && !file.before ? "conditional" : effect];
        return { ...meaning, path: file.path, line, message: `${meaning.message}: ${brief(text, 100)}` };
      }),
    );
  });
}

function markersIn(change: Change, version: ChangedFile["after"], effect: "skip" | "focus"): Marker[] {
  if (!version || THIRD_PARTY.test(version.path)) return [];
  const row = SKIP_MARKERS.find(({ files }) => files.test(version.path));
  const pattern = row?.[effect];
  if (!row || !pattern) return [];
  const text = (change.text(version) ?? "").replace(/^\uFEFF|\r/g, "");
  const { code } = mask(text, findRegions(text, row));
  const [lines, codeLines] = [text.split("\n"), code.split("\n")];
  return [...code.matchAll(new RegExp(pattern, "gm"))].slice(0, MAX_MARKERS).map(({ index, 0: whole }) => {
    const line = code.slice(0, index + whole.length).split("\n").length;
    const isConditional = CONDITION.test(codeLines.slice(Math.max(0, line - 2), line).join("\n"));
    return { line, text: lines[line - 1]?.trim() ?? "", isConditional };
  });
}

/** The markers that have no equal in `others`. Each equal is used once, and is removed from `others`. */
function without(markers: readonly Marker[], others: Marker[]): Marker[] {
  return markers.filter(({ text }) => {
    const at = others.findIndex((other) => other.text === text);
    if (at >= 0) others.splice(at, 1);
    return at < 0;
  });
}
