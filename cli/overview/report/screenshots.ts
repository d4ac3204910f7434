import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { isImage } from "../../gate/work/folder-contents";
import { rethrowIfBug } from "../../system/errors";
import { staysWithin } from "../../system/paths";
import type { Item, Screenshots } from "../../tasks/report-model";

const MAX_BYTES_EACH = 300 * 1024;
const MAX_BYTES_IN_ALL = 4 * 1024 * 1024;
/** No SVG, which can hold scripts. */
const TYPES: Record<string, string> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp" };

/** The pictures among the evidence, newest receipt first, until the size limit is reached. */
export function screenshotsOf(items: readonly Item[]): Screenshots {
  const screenshots: Screenshots = new Map();
  const time = ({ receipt }: Item): number => Date.parse(receipt?.verifiedAt ?? "") || 0;
  let room = MAX_BYTES_IN_ALL;
  for (const { receipt, evidenceBase } of items.toSorted((a, b) => time(b) - time(a))) {
    for (const file of receipt?.checks.flatMap(({ evidence = [] }) => evidence) ?? []) {
      const type = TYPES[path.extname(file.name).toLowerCase()];
      if (!type || "url" in (screenshots.get(file.sha256) ?? {})) continue;
      const found = readPicture(evidenceBase, file, room);
      if (typeof found === "string") screenshots.set(file.sha256, { absent: found });
      else {
        room -= found.length;
        screenshots.set(file.sha256, { url: `data:image/${type};base64,${found.toString("base64")}` });
      }
    }
  }
  return screenshots;
}

/** Anyone can write a receipt, so the file must be inside `base` and have the hash that the receipt gives. */
function readPicture(base: string, evidence: { path: string; sha256: string }, room: number) {
  const file = path.resolve(base, evidence.path);
  try {
    const stats = staysWithin(base, file) ? fs.statSync(file) : undefined;
    if (!stats?.isFile()) return "missing";
    if (stats.size > MAX_BYTES_EACH) return "too-large";
    if (stats.size > room) return "no-room";
    const bytes = fs.readFileSync(file);
    if (createHash("sha256").update(bytes).digest("hex") !== evidence.sha256) return "changed";
    return isImage(bytes) ? bytes : "not-a-picture";
  } catch (error) {
    rethrowIfBug(error);
    return "missing";
  }
}
