import type { Agent } from "./agent";
import { BUILT_INS } from "./built-ins";

/** The name of a variable whose API key the agent's calls would be billed to, in place of a subscription. */
export function billedKey({ name, config }: Agent, env: NodeJS.ProcessEnv = process.env): string | undefined {
  if (config.command) return undefined;
  const inherited = { ...env, ...config.env };
  return BUILT_INS.get(name)?.keys.find((key) => inherited[key]?.trim());
}
