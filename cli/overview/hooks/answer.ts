import path from "node:path";
import * as z from "zod/mini";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { realPath } from "../../system/paths";
import { brief, clip } from "../../system/text";
import { contextLayouts } from "../layouts";
import { type Input, inputSchema } from "./input";
import { whyToolCallIsDenied } from "./pre-tool-use";
import { stopReminder } from "./stop";

/** Claude Code turns anything longer than 10,000 characters into a file and a short preview. */
const MAX_CONTEXT = 9_900;

/** The answer to one of Claude Code's hooks, in its own JSON. `undefined` if there is nothing to say. */
export async function answerHook(
  event: string | undefined,
  given: unknown,
  from: Session,
): Promise<object | undefined> {
  const input = z.parse(inputSchema, given);
  const session = from.with({ cwd: realPath(path.resolve(from.cwd, input.cwd)) });
  if (event === "session-start") {
    const additionalContext = await startContext(session, input);
    return additionalContext ? { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } } : undefined;
  }
  if (event === "pre-tool-use") {
    const permissionDecisionReason = whyToolCallIsDenied(session, input);
    const denial = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason };
    return permissionDecisionReason ? { hookSpecificOutput: denial } : undefined;
  }
  if (event !== "stop") throw new Error("The event must be session-start, pre-tool-use or stop.");
  const reason = stopReminder(session, input);
  return reason ? { decision: "block", reason } : undefined;
}

/** The context, or the error that prevented it. `undefined` in a folder that has no layout. */
async function startContext(session: Session, { host }: Input): Promise<string | undefined> {
  const options = { host, direct: host?.direct };
  if (contextLayouts({ ...options, session, budget: MAX_CONTEXT }).next().done) return undefined;
  try {
    const { context } = await import("../context");
    return clip((await context(session, options)).text, MAX_CONTEXT);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return `foreman: ${brief(error.message, 600)} ${brief(error.remedy, 600)}`;
  }
}
