import path from "node:path";
import { buffer } from "node:stream/consumers";
import { openProject } from "../../features/loaded-list";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { decodeText, readText } from "../../system/files";
import { parseJson } from "../../system/json";
import { draft } from "./draft";
import { type Merged, merge, readTarget, unusable } from "./merge";
import { readProposal } from "./proposal";

/** Adds the features of a plan that the caller wrote. */
export async function addFrom(
  session: Session,
  { from, ...options }: { from: string; split?: string; dryRun?: boolean },
): Promise<Merged> {
  if (!options.dryRun) await openProject(session);
  const { text, name } = await readFileOrStdin(session, from);
  const value = parseJson(text, name);
  const { proposed, faults } = readProposal(Array.isArray(value) ? value : Object(value).features);
  if (faults.length > 0) throw unusable([...faults, ...draft(proposed, readTarget(session, options).context).faults]);
  if (proposed.length === 0) throw unusable(["the plan is empty"]);
  return merge(session, proposed, options);
}

/** The text that `--from` names: a file, or standard input for `-`. */
export async function readFileOrStdin(session: Session, from: string): Promise<{ text: string; name: string }> {
  const name = from === "-" ? "Standard input" : from;
  if (from === "-" && process.stdin.isTTY) {
    throw new Failure("invalid", "--from - reads a pipe, and this is a terminal.", "Pipe the text in, or name a file.");
  }
  const content =
    from === "-" ? decodeText(await buffer(process.stdin), name) : readText(path.resolve(session.cwd, from), name);
  if (content?.text.trim()) return { text: content.text, name };
  throw new Failure("invalid", `${name} ${content ? "is empty" : "does not exist"}.`, "Check what --from is given.");
}
