import fs from "node:fs";
import path from "node:path";
import { environmentFor } from "../project/environment";
import { logFolder, type Project, requireRepository } from "../project/project";
import { assign, type Reply } from "../providers/ask";
import { Failure } from "../system/errors";
import { writeFile } from "../system/files";
import { withFreePort } from "../system/port";
import { shellWord, someOf } from "../system/text";
import { protectState } from "./protect";
import { backOff, mustStop, type Post, type Shift } from "./shift";

/** Some errors that pass for an outage never end, such as a model's name misspelt. By default this is over two hours. */
const OUTAGE_ROUNDS = 14;

/** Where an implementer works. */
export interface Desk {
  folder: string;
  logFolder: string;
  /** Folders outside its own that foreman writes to on its behalf. */
  writable: string[];
  /** Returns what puts foreman's own files back, and names those that had changed. */
  protect: () => () => string[];
}

/**
 * One turn of the implementer, with limits and outages waited out. Returns what went wrong in it, for the next turn to
 * be told, or `undefined` where the run has to stop. Nothing that the implementer says is read.
 */
export async function takeTurn(
  shift: Shift,
  post: Post,
  prompt: string,
  attempt: number,
  desk: Desk = deskInRepository(post),
): Promise<string[] | undefined> {
  const { implementer, emit } = shift;
  const remarks: string[] = [];
  for (let round = 0, outages = 0; !mustStop(shift); round++) {
    const restore = desk.protect();
    process.once("exit", restore);
    const reply = await withFreePort((port) => call(shift, post, desk, prompt, attempt, port)).finally(() =>
      process.off("exit", restore),
    );
    const undone = restore();
    shift.budget.charge(reply.usage);
    if (reply.ok && shift.budget.isFirstUncounted(reply.usage))
      emit({ type: "warning", message: `${implementer.name} reports no cost, so --max-cost does not limit it.` });
    if (undone.length > 0) {
      const message = `${implementer.name} changed or removed foreman's own files, which were put back: ${someOf(undone)}.`;
      emit({ type: "warning", message });
      remarks.push(message);
    }
    if (reply.ok || reply.why === "empty") return remarks;
    if (reply.why === "login" || reply.why === "absent")
      throw new Failure(
        "unavailable",
        `${implementer.name} cannot work: it is ${reply.why === "login" ? "not logged in" : "not installed"}.`,
        reply.detail,
      );
    // A custom command that fails has no way to say that a server is down, but for the exit code that means a limit.
    const isOutage = reply.why === "limit" || (reply.why === "down" && !implementer.config.command);
    if (!isOutage)
      return shift.budget.secondsLeft > 0
        ? [...remarks, `${implementer.name} ${reply.why === "timeout" ? "timed out" : "failed"}: ${reply.detail}`]
        : undefined;
    outages = reply.why === "down" ? outages + 1 : 0;
    if (outages > OUTAGE_ROUNDS)
      throw new Failure(
        "unavailable",
        `${implementer.name} failed ${outages} times in a row: ${reply.detail}`,
        "See that it works by hand, then run again. The feature in hand is kept.",
      );
    await backOff(shift, post, round, `${implementer.name}: ${reply.detail}`);
  }
  return undefined;
}

function deskInRepository({ project, feature }: Post): Desk {
  const { gitDir, commonDir } = requireRepository(project);
  return {
    folder: project.root,
    logFolder: logFolder(project, feature),
    writable: [...new Set([project.shared, path.join(gitDir, "foreman"), path.join(commonDir, "objects")])],
    protect: () => protectState(project, feature),
  };
}

function call(
  { implementer, config, budget }: Shift,
  { project, feature, caller }: Post,
  desk: Desk,
  prompt: string,
  attempt: number,
  port: number,
): Promise<Reply> {
  const { maxCostUsd } = budget.caps;
  const searchPath = implementer.config.env?.PATH ?? process.env.PATH;
  const env = environmentFor(project.root, searchPath);
  return assign(implementer, {
    prompt,
    folder: desk.folder,
    feature,
    timeoutSeconds: Math.max(0.1, Math.min(config.timeouts.implement, budget.secondsLeft + 0.01)),
    logFile: path.join(desk.logFolder, `implement-${attempt}.log`),
    env: {
      ...env,
      PATH: [shimFolder(project), env.PATH ?? searchPath].join(path.delimiter),
      FOREMAN_PORT: String(port),
      FOREMAN_AGENT: caller.agent ?? "",
    },
    writable: desk.writable,
    maxCostUsd: maxCostUsd === null ? undefined : maxCostUsd - (budget.spent.costUsd ?? 0),
  });
}

/** The implementer gets this very foreman, whatever else goes by that name. */
function shimFolder(project: Project): string {
  const file = path.join(project.local, "bin", "foreman");
  writeFile(
    file,
    `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(fs.realpathSync(__filename))} "$@"\n`,
    0o755,
  );
  return path.dirname(file);
}
