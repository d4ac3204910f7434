import { withScratchFolder } from "../system/files";
import { runJob } from "../system/process";
import { clip, oneLine } from "../system/text";
import { type Agent, locateAgent, programOf } from "./agent";
import { BUILT_INS } from "./built-ins";
import { custom } from "./custom";
import { type BuiltIn, type Fault, NO_USAGE, type Question, type Usage } from "./provider";
import { redact } from "./redact";

export type { Question, Usage };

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

const OFFLINE = "Codex's sandbox has no network. Run this command outside it, or allow it network access.";

/** Puts one question to an agent. `ok` means only that it answered: judging the text is the caller's job. */
export async function ask(agent: Agent, question: Question): Promise<Reply> {
  const { config } = agent;
  const builtIn = config.command ? undefined : BUILT_INS.get(agent.name);
  const provider = builtIn ?? custom;
  const env = { ...process.env, ...config.env };
  const unasked = { ok: false, text: "", usage: NO_USAGE } as const;

  const program = locateAgent(agent, question.folder);
  if (!program) return { ...unasked, why: "absent", detail: absence(agent, builtIn) };
  if (builtIn && env.CODEX_SANDBOX_NETWORK_DISABLED === "1") return { ...unasked, why: "down", detail: OFFLINE };

  return withScratchFolder(async (scratch) => {
    const call = provider.readOnly({ question, config, env, scratch });
    const result = await runJob({
      command: [program, ...call.args, ...(config.args ?? [])],
      cwd: question.folder,
      env: { ...call.env, ...config.env, FOREMAN_ROLE: question.role, FOREMAN_FEATURE: question.feature },
      input: call.input,
      timeoutSeconds: question.timeoutSeconds,
      logFile: question.logFile,
    });
    if (result.ended === "missing") return { ...unasked, why: "absent", detail: absence(agent, builtIn) };

    const { text, model, usage, fault } = provider.read(result);
    const failed = { ok: false, text, usage } as const;
    if (result.ended === "timeout") {
      const detail = `No answer in ${question.timeoutSeconds} s. If it needs longer, raise timeouts.review.`;
      return { ...failed, why: "timeout", detail };
    }
    if (fault) return { ...failed, why: fault.why, detail: describe(fault, builtIn, env) };
    if (text.trim() === "") return { ...failed, why: "empty", detail: "It ended without an answer." };
    return { ok: true, text, model: model ?? call.model ?? null, usage };
  });
}

export function absence(agent: Agent, builtIn: BuiltIn | undefined): string {
  return builtIn
    ? `Not on PATH. Install it: npm install -g ${builtIn.npmPackage}`
    : `Cannot start ${clip(oneLine(programOf(agent)), 100)}. Install it, or correct the agent's command.`;
}

function describe(fault: Fault, builtIn: BuiltIn | undefined, env: NodeJS.ProcessEnv): string {
  const message = clip(oneLine(redact(fault.message, env)), 200).replace(/(?<![.!?…])$/, ".");
  if (fault.why === "login" && builtIn) return `${message} ${builtIn.signIn}`;
  return fault.why === "limit" ? `${message} Wait for the limit to reset, or use another agent.` : message;
}
