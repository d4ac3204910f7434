import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { takeSnapshot } from "../gate/change/snapshot";
import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { digest } from "../system/digest";
import { inCodexSandbox } from "../system/environment";
import { readJson, writeJson } from "../system/json";
import { isAlive, thisProcess } from "../system/owner";
import { readWorktreeState } from "../tasks/worktree-state";
import type { DoneOptions, DoneResult } from "./done";
import { done } from "./routed";

const POLL_MS = 200;

const runningSchema = z.object({ version: z.literal(1), owner: z.string(), doing: z.string() });
const endedSchema = z.object({
  version: z.literal(1),
  owner: z.string(),
  request: z.string(),
  result: z.custom<DoneResult>(),
});

/** Runs `done`, or waits for the one already running in this tree: an agent repeats it after a shell timeout. */
export async function doneOrAttach(session: Session, options: DoneOptions): Promise<DoneResult> {
  const project = session.requireProject();
  // Codex's sandbox hides other processes, and may forbid writing here, which `done` itself explains.
  if (session.isImplementer || inCodexSandbox() || !project.repository) return done(session, options);
  const [running = "", ended = ""] = ["done.json", "done-result.json"].map((name) => path.join(project.local, name));
  const request = digest([
    session.agent,
    options.explain,
    options.include,
    options.exclude,
    options.message,
    options.commit,
  ]);
  const announce = (doing: string): void => writeJson(running, { version: 1, owner: thisProcess(), doing });
  const runningNow = () => [readJson(running, runningSchema)].find((other) => other && isAlive(other.owner));

  for (;;) {
    const other = withProjectLock(project, () => runningNow() ?? announce("Starting"));
    if (!other) break;
    session.progress("A `done` is running here already: attaching to it");
    for (let [now, shown] = [runningNow(), ""]; now?.owner === other.owner; now = runningNow()) {
      if (now.doing !== shown) session.progress(now.doing);
      shown = now.doing;
      await sleep(POLL_MS);
    }
    const last = readJson(ended, endedSchema);
    if (last?.owner === other.owner && last.request === request && isReusable(project, last.result, options.id))
      return last.result;
  }
  try {
    const progress = (message: string): void => {
      announce(message);
      session.progress(message);
    };
    const result = await done(session.with({ progress }), options);
    writeJson(ended, { version: 1, owner: thisProcess(), request, result });
    return result;
  } finally {
    fs.rmSync(running, { force: true });
  }
}

/** The other process's result must be for the same feature. A refusal must also be for the files as they are now. */
function isReusable(project: Project, result: DoneResult, id: string | undefined): boolean {
  if (id !== undefined && id !== result.feature.id) return false;
  return (
    result.kind !== "stopped" || result.verdict.tree === takeSnapshot(project, readWorktreeState(project).work).tree
  );
}
