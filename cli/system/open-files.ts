import fs from "node:fs";
import { fromProc } from "./owner";

/** The real paths of the files that running programs hold open, as far as Linux's /proc shows them to this user. */
export function openFiles(): Set<string> {
  const namesIn = (folder: string): string[] => fromProc(() => fs.readdirSync(folder).join("/")).split("/");
  const folders = namesIn("/proc").flatMap((name) => (/^\d+$/.test(name) ? `/proc/${name}/fd` : []));
  return new Set(
    folders.flatMap((folder) => namesIn(folder).map((name) => fromProc(() => fs.readlinkSync(`${folder}/${name}`)))),
  );
}
