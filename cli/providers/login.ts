import { withScratchFolder } from "../system/files";
import { runJob } from "../system/process";
import { type Agent, locateAgent } from "./agent";
import { absence } from "./ask";
import { BUILT_INS } from "./built-ins";

export interface LoginState {
  /** `in`: a credential exists, which may yet be refused. `out`: not signed in, or not installed. */
  state: "in" | "out" | "unknown";
  remedy?: string;
}

const DEADLINE_SECONDS = 5;

/** Calls no model. What the CLI prints may hold a key, so none of it is logged or passed on. */
export async function loginState(agent: Agent, cwd: string): Promise<LoginState> {
  const { config } = agent;
  const builtIn = config.command ? undefined : BUILT_INS.get(agent.name);
  const program = locateAgent(agent, cwd);
  if (!program) return { state: "out", remedy: absence(agent, builtIn) };
  if (!builtIn) return { state: "unknown" };
  const { loginCheck, signIn: remedy } = builtIn;
  if (!loginCheck) return { state: "unknown", remedy };

  // In the project's folder the CLI would obey the project's settings, which can name commands to run.
  const result = await withScratchFolder((folder) =>
    runJob({ command: [program, ...loginCheck.args], cwd: folder, env: config.env, timeoutSeconds: DEADLINE_SECONDS }),
  );
  const signedIn = loginCheck.isSignedIn(result, { ...process.env, ...config.env });
  if (signedIn) return { state: "in" };
  // The user's own arguments may name another provider or other settings.
  return { state: signedIn === false && !config.args?.length ? "out" : "unknown", remedy };
}
