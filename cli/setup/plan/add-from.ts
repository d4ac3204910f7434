import { openProject } from "../../features/workspace";
import type { Session } from "../../project/session";
import { parseJson } from "../../system/json";
import { draft } from "./draft";
import { lookAround, type Merged, merge, unusable } from "./merge";
import { readProposal } from "./proposal";
import { readSource } from "./source";

/** Takes a plan that the caller made. */
export async function addFrom(
  session: Session,
  { from, ...options }: { from: string; split?: string; dryRun?: boolean },
): Promise<Merged> {
  if (!options.dryRun) await openProject(session);
  const { text, name } = await readSource(session, from);
  const value = parseJson(text, name);
  const { proposed, faults } = readProposal(Array.isArray(value) ? value : Object(value).features);
  if (faults.length > 0) throw unusable([...faults, ...draft(proposed, lookAround(session, options).setting).faults]);
  if (proposed.length === 0) throw unusable(["the plan is empty"]);
  return merge(session, proposed, options);
}
