import type { AgentConfig } from "../project/config";
import { brief } from "../system/text";
import type { Output, SandboxCheck } from "./provider";

/** Arguments with which the user turns the sandbox off, or chooses one that needs no bubblewrap. */
const CHOOSES_SANDBOX = /danger-full-access|bypass-approvals-and-sandbox|^--yolo$|landlock/;

/** Bubblewrap's own error, or the one that Codex gives inside another program's sandbox. */
const CANNOT_START = /^(bwrap: |error building bubblewrap command: Read-only file system).*/m;

const REMEDY =
  "Install bubblewrap and let it create user namespaces, or use another agent. " +
  "Ubuntu 24.04 needs an AppArmor profile for that: https://developers.openai.com/codex/concepts/sandboxing";

/**
 * Where bubblewrap cannot start, every command of the model fails, but Codex exits 0 and may report no failed command.
 * A separate call finds this out, so nothing that the project's files hold can imitate it.
 */
export function sandboxCheck(
  config: AgentConfig,
  overrides: readonly string[],
  env: Record<string, string> = {},
): SandboxCheck | undefined {
  if (process.platform !== "linux" || config.args?.some((arg) => CHOOSES_SANDBOX.test(arg))) return undefined;
  return { args: ["sandbox", ...overrides.flatMap((override) => ["-c", override]), "--", "true"], env, read };
}

/** Any other failure proves nothing: older versions spell this command differently. */
function read({ exitCode, stderr }: Output): string | undefined {
  const cause = exitCode === 0 ? undefined : CANNOT_START.exec(stderr)?.[0];
  return cause && `Its sandbox cannot start, so it can read no file (${brief(cause, 120)}). ${REMEDY}`;
}
