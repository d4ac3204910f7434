import { withScratchFolder } from "../system/files";
import { runJob } from "../system/process";
import { maskSecrets } from "../system/secrets";
import { brief } from "../system/text";
import { type Agent, locateAgent, programOf } from "./agent";
import { BUILT_INS } from "./built-ins";
import { custom } from "./custom";
import {
  type Assignment,
  type BuiltIn,
  type Fault,
  type Invocation,
  NO_USAGE,
  type Provider,
  type Question,
  type Setting,
  type Usage,
} from "./provider";

export type { Assignment, Question, Usage };

export type Reply =
  | { ok: true; text: string; model: string | null; usage: Usage }
  | {
      ok: false;
      why: "absent" | "timeout" | Fault["why"];
      /** One short line, with the remedy where there is one. */
      detail: string;
      /** Whatever answer there was before the failure. */
      text: string;
      usage: Usage;
    };

/** What differs between the roles. */
interface Task extends Pick<Question, "folder" | "timeoutSeconds" | "logFile"> {
  /** Wins over the agent's own. */
  env: Record<string, string | undefined>;
  /** The key of `timeouts` that set the deadline. */
  deadline: "review" | "implement";
  needsAnswer: boolean;
  prepare(provider: Provider, setting: Setting): Invocation;
}

const OFFLINE = "Codex's sandbox has no network. Run this command outside it, or allow it network access.";

/** Puts one question to an agent. `ok` means only that it answered: judging the text is the caller's job. */
export async function ask(agent: Agent, question: Question): Promise<Reply> {
  return start(agent, {
    ...question,
    env: { FOREMAN_ROLE: question.role, FOREMAN_FEATURE: question.feature },
    deadline: "review",
    needsAnswer: true,
    prepare: (provider, setting) => provider.readOnly(question, setting),
  });
}

/** Has an agent work in the real tree. `ok` means only that it ended by itself: the gate judges what it left. */
export async function assign(agent: Agent, assignment: Assignment): Promise<Reply> {
  const env = { ...assignment.env, FOREMAN_ROLE: "implementer", FOREMAN_FEATURE: assignment.feature };
  const reply = await start(agent, {
    ...assignment,
    env,
    deadline: "implement",
    needsAnswer: false,
    prepare: (provider, setting) => provider.writing({ ...assignment, env }, setting),
  });
  return { ...reply, text: maskSecrets(reply.text, environmentOf(agent)) };
}

export function environmentOf(agent: Agent): NodeJS.ProcessEnv {
  return { ...process.env, ...agent.config.env };
}

async function start(agent: Agent, task: Task): Promise<Reply> {
  const { config } = agent;
  const builtIn = config.command ? undefined : BUILT_INS.get(agent.name);
  const provider = builtIn ?? custom;
  const env = environmentOf(agent);
  const unasked = { ok: false, text: "", usage: NO_USAGE } as const;

  const program = locateAgent(agent, task.folder);
  if (!program) return { ...unasked, why: "absent", detail: absence(agent, builtIn) };
  if (builtIn && env.CODEX_SANDBOX_NETWORK_DISABLED === "1") return { ...unasked, why: "down", detail: OFFLINE };

  return withScratchFolder(async (scratch) => {
    const call = task.prepare(provider, { config, env, scratch });
    const result = await runJob({
      command: [program, ...call.args, ...(config.args ?? [])],
      cwd: task.folder,
      env: { ...call.env, ...config.env, ...task.env },
      input: call.input,
      timeoutSeconds: task.timeoutSeconds,
      logFile: task.logFile,
    });
    if (result.ended === "missing") return { ...unasked, why: "absent", detail: absence(agent, builtIn) };

    const { text, model, usage, fault } = provider.read(result);
    const failed = { ok: false, text, usage } as const;
    if (result.ended === "timeout") {
      const detail = `No answer in ${task.timeoutSeconds} s. If it needs longer, raise timeouts.${task.deadline}.`;
      return { ...failed, why: "timeout", detail };
    }
    if (fault && (task.needsAnswer || fault.why !== "empty"))
      return { ...failed, why: fault.why, detail: describe(fault, builtIn, env) };
    if (task.needsAnswer && text.trim() === "")
      return { ...failed, why: "empty", detail: "It ended without an answer." };
    return { ok: true, text, model: model ?? call.model ?? null, usage };
  });
}

export function absence(agent: Agent, builtIn: BuiltIn | undefined): string {
  return builtIn
    ? `Not on PATH. Install it: npm install -g ${builtIn.npmPackage}`
    : `Cannot start ${brief(programOf(agent), 100)}. Install it, or correct the agent's command.`;
}

function describe(fault: Fault, builtIn: BuiltIn | undefined, env: NodeJS.ProcessEnv): string {
  const message = brief(maskSecrets(fault.message, env), 200).replace(/(?<![.!?…])$/, ".");
  if (fault.why === "login" && builtIn) return `${message} ${builtIn.signIn}`;
  return fault.why === "limit" ? `${message} Wait for the limit to reset, or use another agent.` : message;
}
