import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { environmentFor } from "../project/environment";
import type { Project } from "../project/project";
import type { Agent } from "../providers/agent";
import { assign, type Reply } from "../providers/ask";
import { entryFile } from "../system/bundle";
import { asFailure, Failure } from "../system/errors";
import { writeFile } from "../system/files";
import { withFreePort } from "../system/port";
import { shellWord } from "../system/text";
import { batchFileFor } from "../system/windows";
import type { Attempt } from "./attempts";
import type { Protection } from "./protect/protect";
import { backOff, mustStop, type RunContext, type WorkerContext } from "./run";

/** Some errors look like an outage but never end, such as a wrong model name. By default these rounds take over two hours. */
const OUTAGE_ROUNDS = 14;

/** Where an implementer works. */
export interface WorkArea {
  folder: string;
  logFolder: string;
  /** Other folders that must be writable, because foreman commands write there when the implementer runs them. */
  writable: string[];
  protect: () => Protection;
}

/**
 * Runs the implementer once, and again after a usage limit or an outage. Returns remarks on what went wrong, for its next
 * prompt, or `undefined` if the run must stop. What the implementer prints is never trusted, so it is not read.
 */
export async function takeTurn(
  run: RunContext,
  context: WorkerContext,
  prompt: string,
  attempt: Attempt,
  workArea: WorkArea,
): Promise<string[] | undefined> {
  const { emit } = run;
  const { implementer } = attempt;
  const remarks: string[] = [];
  for (let round = 0, outages = 0; !mustStop(run); round++) {
    const protection = workArea.protect();
    const endTurn = (): void => {
      for (const remark of protection.end()) {
        remarks.push(`${implementer.name} ${remark}`);
        emit({ type: "warning", message: `${implementer.name} ${remark}` });
      }
    };
    const onExit = (): void => {
      try {
        endTurn();
      } catch (error) {
        emit({ type: "warning", message: asFailure(error).message });
      }
    };
    process.once("exit", onExit);
    const reply = await withFreePort((port) =>
      callImplementer(run, context, workArea, prompt, attempt, { ...protection.env, FOREMAN_PORT: String(port) }),
    ).finally(() => process.off("exit", onExit));
    run.budget.charge(context.feature, [
      { id: randomUUID(), role: "implementer", agent: implementer.name, ...reply.usage },
    ]);
    endTurn();
    if (reply.ok && run.budget.shouldWarnOfUnknownCost(reply.usage))
      emit({ type: "warning", message: `${implementer.name} reports no cost, so --max-cost does not limit it.` });
    if (reply.ok || reply.why === "empty") return remarks;
    if (reply.why === "login" || reply.why === "absent")
      throw new Failure(
        "unavailable",
        `${implementer.name} cannot work: it is ${reply.why === "login" ? "not logged in" : "not installed"}.`,
        reply.detail,
      );
    if (reply.why === "sandbox" || reply.why === "outdated")
      throw new Failure("unavailable", `${implementer.name} cannot work.`, reply.detail);
    // A custom command can report a usage limit, but not an outage. Any other failure of it counts as its turn.
    const isOutage = reply.why === "limit" || (reply.why === "down" && !implementer.config.command);
    if (!isOutage)
      return run.budget.secondsLeft > 0
        ? [...remarks, `${implementer.name} ${reply.why === "timeout" ? "timed out" : "failed"}: ${reply.detail}`]
        : undefined;
    outages = reply.why === "down" ? outages + 1 : 0;
    if (outages > OUTAGE_ROUNDS)
      throw new Failure(
        "unavailable",
        `${implementer.name} failed ${outages} times in a row: ${reply.detail}`,
        "Check by hand that it works, then run again. The work in progress is kept.",
      );
    await backOff(run, context, round, `${implementer.name}: ${reply.detail}`);
  }
  return undefined;
}

function callImplementer(
  { config, budget, home }: RunContext,
  { project, feature, session }: WorkerContext,
  workArea: WorkArea,
  prompt: string,
  { number, implementer }: Attempt,
  turnEnv: Record<string, string>,
): Promise<Reply> {
  const { maxCostUsd } = budget.caps;
  const searchPath = implementer.config.env?.PATH ?? process.env.PATH;
  const env = environmentFor(project.root, searchPath);
  return assign(withFullPaths(implementer, home.root, project.root), {
    prompt,
    folder: workArea.folder,
    feature,
    timeoutSeconds: Math.max(0.1, Math.min(config.timeouts.implement, budget.secondsLeft + 0.01)),
    logFile: path.join(workArea.logFolder, `implement-${number}.log`),
    env: {
      ...env,
      PATH: [writeShimFolder(project), env.PATH ?? searchPath].join(path.delimiter),
      ...turnEnv,
      FOREMAN_IMPLEMENTER: implementer.name,
      FOREMAN_AGENT: session.agent ?? "",
    },
    writable: workArea.writable,
    maxCostUsd: maxCostUsd === null ? undefined : maxCostUsd - (budget.spent.costUsd ?? 0),
  });
}

/** A custom command is written for the user's tree. A file that only resolves from there is named by its full path. */
function withFullPaths(agent: Agent, home: string, folder: string): Agent {
  const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();
  const command = agent.config.command?.map((word) =>
    isFile(path.resolve(home, word)) && !isFile(path.resolve(folder, word)) ? path.resolve(home, word) : word,
  );
  return { ...agent, config: { ...agent.config, command } };
}

/** A folder for PATH, so that `foreman` means this same program for the implementer. */
function writeShimFolder(project: Project): string {
  const file = path.join(project.local, "bin", "foreman");
  writeFile(file, `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(entryFile())} "$@"\n`, 0o755);
  if (process.platform === "win32") writeFile(`${file}.cmd`, batchFileFor([process.execPath, entryFile()]));
  return path.dirname(file);
}
