import { inClaudesSandbox, installCommand, LEAVE_CLAUDES_SANDBOX } from "../system/environment";
import { withScratchFolder } from "../system/files";
import { runJob } from "../system/process";
import { maskSecrets } from "../system/secrets";
import { brief } from "../system/text";
import { type Agent, builtInOf, locateAgent, programOf } from "./agent";
import { custom } from "./custom";
import {
  type Assignment,
  type BuiltIn,
  type CallContext,
  type Invocation,
  NO_USAGE,
  type Provider,
  type ProviderError,
  type Question,
  type Usage,
} from "./provider";
import { readIfPossible } from "./user-settings";

export type { Usage };

export type Reply =
  | { ok: true; text: string; model: string | null; usage: Usage }
  | {
      ok: false;
      why: "absent" | "sandbox" | "timeout" | ProviderError["why"];
      /** One short line, with the remedy where there is one. */
      detail: string;
      /** Whatever answer there was before the failure. */
      text: string;
      usage: Usage;
    };

/** What differs between the roles. */
interface Request extends Pick<Question, "folder" | "timeoutSeconds" | "logFile"> {
  /** Overrides the agent's own `env`. */
  env: Record<string, string | undefined>;
  /** The key of `timeouts` that set the deadline. */
  deadline: "review" | "implement";
  needsAnswer: boolean;
  prepare(provider: Provider, context: CallContext): Invocation;
}

const OFFLINE = "Codex's sandbox has no network. Run this command outside it, or allow it network access.";

const NESTED = "Its own sandbox cannot start inside another.";

const SANDBOX_CHECK_SECONDS = 20;

/** Asks an agent one question. `ok` means only that it answered: judging the text is the caller's job. */
export async function ask(agent: Agent, question: Question): Promise<Reply> {
  return start(agent, {
    ...question,
    env: { FOREMAN_ROLE: question.role, FOREMAN_FEATURE: question.feature },
    deadline: "review",
    needsAnswer: true,
    prepare: (provider, context) => provider.readOnly(question, context),
  });
}

/** Lets an agent work in the real working tree. `ok` means only that it finished: the gate judges the result. */
export async function assign(agent: Agent, assignment: Assignment): Promise<Reply> {
  const env = { ...assignment.env, FOREMAN_ROLE: "implementer", FOREMAN_FEATURE: assignment.feature };
  const reply = await start(agent, {
    ...assignment,
    env,
    deadline: "implement",
    needsAnswer: false,
    prepare: (provider, context) => provider.writing({ ...assignment, env }, context),
  });
  return { ...reply, text: maskSecrets(reply.text, environmentOf(agent)) };
}

export function environmentOf(agent: Agent): NodeJS.ProcessEnv {
  return { ...process.env, ...agent.config.env };
}

async function start(agent: Agent, request: Request): Promise<Reply> {
  const { config } = agent;
  const builtIn = builtInOf(agent);
  const provider = builtIn ?? custom;
  const env = environmentOf(agent);
  const isConfined = builtIn !== undefined && inClaudesSandbox(env);
  const notStarted = { ok: false, text: "", usage: NO_USAGE } as const;

  const program = locateAgent(agent, request.folder);
  if (!program) return { ...notStarted, why: "absent", detail: notInstalledMessage(agent) };
  if (builtIn && env.CODEX_SANDBOX_NETWORK_DISABLED === "1") return { ...notStarted, why: "down", detail: OFFLINE };

  return withScratchFolder(async (scratch) => {
    const call = request.prepare(provider, { config, env, scratch });
    const broken = await whySandboxFails(program, call, config.env, request.timeoutSeconds);
    if (broken)
      return { ...notStarted, why: "sandbox", detail: isConfined ? `${NESTED} ${LEAVE_CLAUDES_SANDBOX}` : broken };
    const result = await runJob({
      command: [program, ...call.args, ...(config.args ?? [])],
      cwd: request.folder,
      // Some CLIs take PWD for their working folder, and the inherited one names the caller's.
      env: { PWD: request.folder, ...call.env, ...config.env, ...call.forcedEnv, ...request.env },
      input: call.input,
      timeoutSeconds: request.timeoutSeconds,
      logFile: request.logFile,
    });
    if (result.ended === "missing") return { ...notStarted, why: "absent", detail: notInstalledMessage(agent) };

    const report = call.reportFile && readIfPossible(call.reportFile);
    const { text, model, usage, fault } = provider.read({ ...result, report });
    const failed = { ok: false, text, usage } as const;
    if (result.ended === "timeout") {
      const detail = `No answer in ${request.timeoutSeconds} s. If it needs longer, raise timeouts.${request.deadline}.`;
      return { ...failed, why: "timeout", detail };
    }
    // That sandbox closes the network and the home folder, which looks like an outage or a refused login.
    if (isConfined && (fault?.why === "down" || fault?.why === "login"))
      return { ...failed, why: "sandbox", detail: `${LEAVE_CLAUDES_SANDBOX} ${describe(fault, builtIn, env)}` };
    if (fault && (request.needsAnswer || fault.why !== "empty"))
      return { ...failed, why: fault.why, detail: describe(fault, builtIn, env) };
    if (request.needsAnswer && text.trim() === "")
      return { ...failed, why: "empty", detail: "It ended without an answer." };
    return { ok: true, text, model: model ?? call.model ?? null, usage };
  });
}

/** Whether the agent's own sandbox is certain to fail here, so that it could read no file. Asks no model. */
export async function cannotStartSandbox(agent: Agent, cwd: string): Promise<boolean> {
  const builtIn = builtInOf(agent);
  const program = locateAgent(agent, cwd);
  if (!builtIn || !program) return false;
  return withScratchFolder(async (scratch) => {
    const timeoutSeconds = SANDBOX_CHECK_SECONDS;
    const blank: Question = { role: "reviewer", prompt: "", folder: scratch, schema: {}, timeoutSeconds, logFile: "" };
    const call = builtIn.readOnly(blank, { config: agent.config, env: environmentOf(agent), scratch });
    return (await whySandboxFails(program, call, agent.config.env, timeoutSeconds)) !== undefined;
  });
}

async function whySandboxFails(
  program: string,
  { sandboxCheck: check }: Invocation,
  env: Agent["config"]["env"],
  limitSeconds: number,
): Promise<string | undefined> {
  if (!check) return undefined;
  const timeoutSeconds = Math.min(limitSeconds, SANDBOX_CHECK_SECONDS);
  const result = await withScratchFolder((cwd) =>
    runJob({ command: [program, ...check.args], cwd, env: { ...env, ...check.env }, timeoutSeconds }),
  );
  return check.read(result);
}

function notInstalledMessage(agent: Agent): string {
  const builtIn = builtInOf(agent);
  return builtIn
    ? `Not on PATH. Install it: ${installCommand(builtIn.npmPackage)}`
    : `Cannot start ${brief(programOf(agent), 100)}. Install it, or correct the agent's command.`;
}

function describe(fault: ProviderError, builtIn: BuiltIn | undefined, env: NodeJS.ProcessEnv): string {
  const message = brief(maskSecrets(fault.message, env), 200).replace(/(?<![.!?…])$/, ".");
  if (fault.why === "login" && builtIn) return `${message} ${builtIn.signIn(env)}`;
  return fault.why === "limit" ? `${message} Wait for the limit to reset, or use another agent.` : message;
}

interface LoginState {
  /** `in`: a credential exists, though the server may still refuse it. `out`: not signed in, or not installed. */
  state: "in" | "out" | "unknown";
  remedy?: string;
}

const DEADLINE_SECONDS = 5;

/** Calls no model. What the CLI prints may hold a key, so none of it is logged or passed on. */
export async function loginState(agent: Agent, cwd: string): Promise<LoginState> {
  const { config } = agent;
  const builtIn = builtInOf(agent);
  const program = locateAgent(agent, cwd);
  if (!program) return { state: "out", remedy: notInstalledMessage(agent) };
  if (!builtIn) return { state: "unknown" };
  const { loginCheck } = builtIn;
  const remedy = builtIn.signIn(environmentOf(agent));
  if (!loginCheck) return { state: "unknown", remedy };

  // Use an empty folder: in the project, the CLI would load its settings, which can run commands.
  const result = await withScratchFolder((folder) =>
    runJob({ command: [program, ...loginCheck.args], cwd: folder, env: config.env, timeoutSeconds: DEADLINE_SECONDS }),
  );
  const signedIn = loginCheck.isSignedIn(result, environmentOf(agent));
  if (signedIn) return { state: "in" };
  // The user's own arguments may name another provider or other contexts.
  return { state: signedIn === false && !config.args?.length ? "out" : "unknown", remedy };
}
