import path from "node:path";
import * as z from "zod/mini";
import type { Session } from "../../project/session";
import { realPath } from "../../system/paths";
import { inputSchema } from "./input";
import { refusal } from "./pre-tool-use";
import { briefing } from "./session-start";
import { reminder } from "./stop";

/** The answer to one of Claude Code's hooks, in its own JSON. `undefined` where there is nothing to say. */
export async function answerHook(
  event: string | undefined,
  given: unknown,
  from: Session,
): Promise<object | undefined> {
  const input = z.parse(inputSchema, given);
  const session = from.with({ cwd: realPath(path.resolve(from.cwd, input.cwd)) });
  if (event === "session-start") {
    const additionalContext = await briefing(session, input);
    return additionalContext ? { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } } : undefined;
  }
  if (event === "pre-tool-use") {
    const permissionDecisionReason = refusal(session, input);
    const denial = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason };
    return permissionDecisionReason ? { hookSpecificOutput: denial } : undefined;
  }
  if (event !== "stop") throw new Error("The event must be session-start, pre-tool-use or stop.");
  const reason = reminder(session, input);
  return reason ? { decision: "block", reason } : undefined;
}
