import fs from "node:fs";
import path from "node:path";

/** The file that starts this copy of foreman. The rest of the bundle is in the same folder. */
export function entryFile(): string {
  return fs.realpathSync.native(path.join(__dirname, "foreman.cjs"));
}
