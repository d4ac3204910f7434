import { tryGit } from "../../system/git";
import type { Defect, Rejection } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { Verdict } from "../verdict";
import { redTestsOf } from "./objections";

/** A reviewer may cite the same defect a few lines away from where it did before. */
const NEARBY_LINES = 5;

/** What to remember after a verdict. Only a rejection by a reviewer changes it. */
export function nextRejection(last: Rejection | undefined, verdict: Verdict): Rejection | undefined {
  if (verdict.stop?.code !== "review-rejected") return last;
  const red = redTestsOf(verdict.reviews);
  const older = (last?.tests ?? []).filter(({ path }) => !red.some((test) => test.path === path));
  const defects = verdict.reviews.flatMap((review) => review.defects).map((defect) => ({ ...defect, test: null }));
  return { files: verdict.files, defects, tests: [...older, ...red] };
}

/** Whether a defect is new, and lies in lines that have not changed since the last rejection. */
export function isLate(defect: Defect, last: Rejection, change: Change): boolean {
  const { path, line, kind, input } = defect;
  const hunks = hunksSince(last, change, path);
  if (!hunks || hunks.some((hunk) => line === null || covers(hunk, line))) return false;
  const isSame = (earlier: Defect): boolean => {
    if (input !== "" && earlier.input === input) return true;
    if (earlier.path !== path) return false;
    if (earlier.line === null || line === null) return earlier.kind === kind;
    return Math.abs(movedTo(earlier.line, hunks) - line) <= (earlier.kind === kind ? NEARBY_LINES : 0);
  };
  return !last.defects.some(isSame);
}

/** One changed run of lines, as in a unified diff. */
interface Hunk {
  oldStart: number;
  oldCount: number;
  start: number;
  count: number;
}

/** How a file has changed since the rejection. `undefined`: all of it counts as changed. */
function hunksSince(last: Rejection, change: Change, path: string): Hunk[] | undefined {
  const idIn = (side: "base" | "tree"): string | null =>
    change.entries(side).find((entry) => entry.path === path)?.id ?? null;
  const [before, now] = [Object.hasOwn(last.files, path) ? last.files[path] : idIn("base"), idIn("tree")];
  // The reviewer named no real file, so the defect may lie in any changed line.
  if (!now && !Object.hasOwn(last.files, path)) return undefined;
  if (before === now) return [];
  if (!before || !now) return undefined;
  const flags = ["--unified=0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv"];
  // This fails where the rejected version is gone, as for a folder outside git.
  const diff = tryGit(change.repository.top, ["diff", ...flags, before, now]);
  if (diff === undefined) return undefined;
  return [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map(
    ([, oldStart, oldCount = 1, start, count = 1]) => ({
      oldStart: Number(oldStart),
      oldCount: Number(oldCount),
      start: Number(start),
      count: Number(count),
    }),
  );
}

/** Where lines were only removed, the lines before and after the gap count as changed. */
function covers({ start, count }: Hunk, line: number): boolean {
  return line >= start && line < start + (count || 2);
}

function movedTo(oldLine: number, hunks: readonly Hunk[]): number {
  const above = hunks.filter(({ oldStart }) => oldStart < oldLine);
  return above.reduce((line, { oldCount, count }) => line + count - oldCount, oldLine);
}
