import fs from "node:fs";
import path from "node:path";
import { FEEDBACK_LOG } from "../../project/layouts/team";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";
import { brief } from "../../system/text";
import { correctionsIn } from "./feedback";
import { findMemoryRoot } from "./home";
import { hiddenFrom } from "./visibility";

const MAX_CHARACTERS = 6000;

/** The newest corrections that hold in a folder, oldest first. A log that cannot be read stops no work, and says so. */
export function standingCorrections(folder: string): string[] {
  const root = findMemoryRoot(folder);
  if (!root || !fs.existsSync(path.join(root, FEEDBACK_LOG))) return [];
  const objection = hiddenFrom({ root, members: [] }, { member: undefined, direct: false })(FEEDBACK_LOG);
  if (objection) return [`(${FEEDBACK_LOG} is not loaded: it ${objection}.)`];
  try {
    const log = readMarkdown(path.join(root, FEEDBACK_LOG), FEEDBACK_LOG);
    const all = (log ? correctionsIn(log) : []).map(({ topics, text }) => brief([...topics, text].join(": "), 2200));
    let room = MAX_CHARACTERS;
    const older = all.findLastIndex((text) => {
      room -= text.length;
      return room < 0;
    });
    return older < 0 ? all : [`(${older + 1} older ones are in ${FEEDBACK_LOG}.)`, ...all.slice(older + 1)];
  } catch (error) {
    if (error instanceof Failure) return [`(${error.message})`];
    throw error;
  }
}
