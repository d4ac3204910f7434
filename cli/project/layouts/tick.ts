import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { existsIn, listFolder } from "../../system/files";

const NAMES = [MARKERS.features.tick, MARKERS.features.upperCaseTick];
/** A task's heading, a check box, tick-md's front matter, or an empty checklist's "To do" heading (also in Chinese). */
const BOARD_SIGN =
  /^\ufeff?(#{2,6}\s+[A-Z][A-Z\d]*-\d|[-*+]\s+\[[\sxX-]\]\s|next_id:|schema_version:|#{2,6}\s+\P{L}{0,4}([Tt][Oo] ?[Dd][Oo]|待办))/mu;

/** The path of a folder's tick.md, in upper or lower case as it is on disk. */
export function tickFilePath({ folder }: { folder: string }): string | undefined {
  const name = listFolder(folder).find((each) => each.toLowerCase() === MARKERS.features.tick);
  return name && path.join(folder, name);
}

/** The name of a folder's tick.md, if it is a task board. An ordinary page with that name does not count. */
export function findTickFile(folder: string): string | undefined {
  const file = NAMES.some((name) => existsIn(folder, name)) && tickFilePath({ folder });
  const isBoard = file && fs.statSync(file).isFile() && BOARD_SIGN.test(fs.readFileSync(file, "utf8"));
  return isBoard ? path.basename(file) : undefined;
}
