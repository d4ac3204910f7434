import fs from "node:fs";
import path from "node:path";
import { entryFile } from "../system/bundle";
import { findProgram } from "../system/environment";
import { shellWord } from "../system/text";

/** The shell line that gives a person's terminal this very foreman; `null` where it evidently has one. */
export function pathLine(): string | null {
  const bundle = entryFile();
  const bin = path.resolve(bundle, "../../../../bin");
  const found = findProgram("foreman", ".");
  // Claude Code puts a plugin's bin folder on the PATH of its own shell only.
  if (found && !(process.env.CLAUDECODE && path.dirname(found) === bin)) return null;
  return fs.existsSync(path.join(bin, "foreman"))
    ? `export PATH=${shellWord(bin)}:"$PATH"`
    : `alias foreman=${shellWord(`node ${shellWord(bundle)}`)}`;
}
