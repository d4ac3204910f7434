// An older foreman took a robot's SOUL.md for the root of a team, and wrote that robot's corrections beside it.
import fs from "node:fs";
import path from "node:path";
import feedbackLog from "../../ai-template/team/feedback-log.md?raw";
import { about, type FixableFinding } from "../project/findings";
import { ROBOTS, robotsIn } from "../project/layouts/ocws";
import { FEEDBACK_LOG } from "../project/layouts/team";
import { requireWithin, writeMissing } from "../project/workspace";
import { userDay } from "../project/zone";
import { rename } from "../system/files";
import { withFileLock } from "../system/lock";
import { editMarkdown, readMarkdown } from "../system/markdown/file";
import type { Markdown } from "../system/markdown/markdown";
import { pathFrom, realPath } from "../system/paths";
import { count } from "../system/text";
import { correctionsIn } from "./files/corrections";
import { findRepeat, withCorrection } from "./files/entries";

/** A link is not stray: it may lead to the team's log. */
export function strayLogs(root: string): FixableFinding[] {
  const remedy = `Merge it into ${FEEDBACK_LOG}: foreman doctor --fix`;
  return robotsIn(root)
    .map((robot) => `${ROBOTS}/${robot}/${FEEDBACK_LOG}`)
    .filter((name) => fs.existsSync(path.join(root, name)))
    .filter((name) => realPath(path.join(root, name)) === path.join(realPath(root), name))
    .filter((name) => path.join(realPath(root), name) !== realPath(path.join(root, FEEDBACK_LOG)))
    .map((name) => ({
      ...about(name)("stray-log", "warning", "holds corrections that nobody loads", remedy),
      fix: () => merge(root, name),
    }));
}

/** The old file is kept under another name, with its comments and its layout. It is safe to repeat after a crash. */
function merge(root: string, name: string): string {
  const [stray, log] = [path.join(root, name), path.join(root, FEEDBACK_LOG)];
  requireWithin(root, log);
  writeMissing(root, root, { [FEEDBACK_LOG]: feedbackLog });
  return withFileLock(stray, () => {
    const file = readMarkdown(stray, name);
    const corrections = file ? correctionsIn(file) : [];
    const written = userDay(root, fs.statSync(stray).mtime.toISOString());
    const addAll = (before: Markdown): Markdown =>
      corrections.reduce((merged, { topics, text, day }) => {
        const entry = [...topics, text].join(": ");
        return findRepeat(merged, entry) ? merged : withCorrection(merged, entry, day ?? written, undefined);
      }, before);
    editMarkdown(log, addAll, FEEDBACK_LOG);
    let kept = `${stray}.merged`;
    for (let number = 2; fs.existsSync(kept); number++) kept = `${stray}.merged-${number}`;
    rename(stray, kept);
    return `Merged ${count(corrections.length, "correction")} into ${FEEDBACK_LOG}, and kept the file as ${pathFrom(root, kept)}.`;
  });
}
