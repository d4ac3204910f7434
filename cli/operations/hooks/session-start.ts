import { findOcwsRoot } from "../../project/layouts/ocws";
import { findStreamsRoot } from "../../project/layouts/workstreams";
import { findProject } from "../../project/project";
import { Failure } from "../../system/errors";
import { clip, oneLine } from "../../system/text";
import type { Caller } from "../workspace";

/** Claude Code turns anything longer than 10,000 characters into a file and a short preview. */
const MAX_CONTEXT = 9_900;

/** The context, or why there is none where there should be. */
export async function briefing(caller: Caller): Promise<string | undefined> {
  if (!findProject(caller.cwd) && !findStreamsRoot(caller.cwd) && !findOcwsRoot(caller.cwd)) return undefined;
  try {
    const { context } = await import("../context/context");
    return clip((await context(caller, {})).text, MAX_CONTEXT);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return `foreman: ${clip(oneLine(error.message), 600)} ${clip(oneLine(error.remedy), 600)}`;
  }
}
