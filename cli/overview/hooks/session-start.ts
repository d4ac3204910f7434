import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { brief, clip } from "../../system/text";
import { LAYOUTS } from "../context/layouts";
import type { Input } from "./input";

/** Claude Code turns anything longer than 10,000 characters into a file and a short preview. */
const MAX_CONTEXT = 9_900;

/** The context, or why there is none where there should be. */
export async function briefing(session: Session, { host }: Input): Promise<string | undefined> {
  const options = { host, direct: host?.direct };
  if (!LAYOUTS.some(({ detect }) => detect({ ...options, session, budget: MAX_CONTEXT }))) return undefined;
  try {
    const { context } = await import("../context/context");
    return clip((await context(session, options)).text, MAX_CONTEXT);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return `foreman: ${brief(error.message, 600)} ${brief(error.remedy, 600)}`;
  }
}
