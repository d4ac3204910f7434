import os from "node:os";
import path from "node:path";
import { Failure } from "../system/errors";
import { parseToml } from "../system/toml";
import { readIfPossible } from "./user-settings";

/** Keys without which Codex would reach another server than the user's, or not find their login. */
const CONNECTION = /^(model_providers?|oss_provider|profile|\w+_base_url|cli_auth_credentials_store|forced_\w+)$/;

interface UserSettings {
  args: string[];
  model?: string;
  isLoaded: boolean;
}

/**
 * Decides how much of the user's config.toml a read-only call loads. Loading none is safest, since its MCP servers
 * run outside the sandbox. If it says how to reach the model, it must be loaded, and each server is turned off by name.
 * Copying those keys to the command line instead would show their tokens to every process on the machine.
 * Servers in a profile's file or a system-wide file are not seen, and so stay on.
 */
export function userSettings(env: NodeJS.ProcessEnv, folder: string): UserSettings {
  const file = configFile(env);
  const { table, error } = parseToml(readIfPossible(file));
  // Ignoring the file could send the code to a different server from the one that the user chose.
  if (error)
    throw new Failure("invalid", `${file} is not valid TOML: ${error}.`, "Correct it. Codex cannot read it either.");
  const model = typeof table.model === "string" && table.model ? table.model : undefined;
  if (!Object.keys(table).some((key) => CONNECTION.test(key))) {
    const effort = table.model_reasoning_effort;
    const kept = typeof effort === "string" ? ["-c", `model_reasoning_effort=${JSON.stringify(effort)}`] : [];
    return { args: ["--ignore-user-config", ...kept], model, isLoaded: false };
  }
  const servers = Object.keys(table.mcp_servers ?? {});
  const overrides = [
    `projects={${JSON.stringify(folder)}={trust_level="untrusted"}}`,
    `mcp_servers={${servers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
    "notify=[]",
  ];
  const args = overrides.flatMap((override) => ["-c", override]);
  return { args, model: "profile" in table ? undefined : model, isLoaded: true };
}

/** Does the user's config send Codex to a server that may need no OpenAI login? */
export function hasOwnConnection(env: NodeJS.ProcessEnv): boolean {
  const { table } = parseToml(readIfPossible(configFile(env)));
  return ["model_provider", "oss_provider", "profile", "openai_base_url"].some((key) => key in table);
}

function configFile(env: NodeJS.ProcessEnv): string {
  return path.join(env.CODEX_HOME || path.join(env.HOME || os.homedir(), ".codex"), "config.toml");
}
