import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { decodeText, readText } from "../../system/files";

/** The text that `--from` names: a file, or standard input for `-`. */
export async function readSource(session: Session, from: string): Promise<{ text: string; name: string }> {
  const name = from === "-" ? "Standard input" : from;
  if (from === "-" && process.stdin.isTTY) {
    throw new Failure("invalid", "--from - reads a pipe, and this is a terminal.", "Pipe the text in, or name a file.");
  }
  const content =
    from === "-" ? decodeText(await buffer(process.stdin), name) : readText(path.resolve(session.cwd, from), name);
  if (content?.text.trim()) return { text: content.text, name };
  throw new Failure("invalid", `${name} ${content ? "is empty" : "does not exist"}.`, "Check what --from is given.");
}
