import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { errorCode } from "../system/errors";

/** Keys without which Codex would reach another server than the user's, or not find their login. */
const CONNECTION = /^(model_providers?|oss_provider|profile|\w+_base_url|cli_auth_credentials_store|forced_\w+)$/;

const KEY_PART = /[\w-]+|"[^"\n]*"|'[^'\n]*'/g;
const KEY = `(?:${KEY_PART.source})(?:[ \\t]*\\.[ \\t]*(?:${KEY_PART.source}))*`;
const STATEMENT = new RegExp(`^[ \\t]*(?:\\[+[ \\t]*(${KEY})[ \\t]*\\]+[ \\t]*(?:#.*)?$|(${KEY})[ \\t]*=(.*))`, "gm");

export interface UserSettings {
  args: string[];
  model?: string;
}

/**
 * Decides how much of the user's config.toml a read-only call loads. None is safest, since its MCP servers run
 * outside the sandbox. Where it says how to reach the model it has to load, so each server is turned off by name.
 * Copying those keys to the command line instead would show their tokens to every process on the machine.
 */
export function userSettings(env: NodeJS.ProcessEnv, folder: string): UserSettings {
  const entries = userEntries(env);
  if (!entries.some(({ key }) => CONNECTION.test(key[0] ?? ""))) {
    return { args: ["--ignore-user-config"], model: modelIn(entries) };
  }
  const servers = new Set(entries.flatMap(({ key }) => (key[0] === "mcp_servers" ? (key[1] ?? []) : [])));
  const overrides = [
    `projects={${JSON.stringify(folder)}={trust_level="untrusted"}}`,
    `mcp_servers={${[...servers].map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
    "notify=[]",
  ];
  const hasProfile = entries.some(({ key }) => key[0] === "profile");
  return { args: overrides.flatMap((override) => ["-c", override]), model: hasProfile ? undefined : modelIn(entries) };
}

/** Does the user's config send Codex to a server that may need no OpenAI login? */
export function hasOwnConnection(env: NodeJS.ProcessEnv): boolean {
  return userEntries(env).some(({ key }) =>
    /^(model_provider|oss_provider|profile|openai_base_url)$/.test(key[0] ?? ""),
  );
}

function userEntries(env: NodeJS.ProcessEnv): Entry[] {
  const file = path.join(env.CODEX_HOME || path.join(env.HOME || os.homedir(), ".codex"), "config.toml");
  return tomlEntries(readIfPossible(file));
}

/** A file that we cannot read is one that Codex cannot read either, so it is as well ignored. */
function readIfPossible(file: string): string {
  try {
    return fs.readFileSync(file, "utf8");
  } catch (error) {
    if (errorCode(error)) return "";
    throw error;
  }
}

interface Entry {
  key: string[];
  value: string;
}

/** Each assignment's full key and the rest of its line. That is all the TOML needed here. */
function tomlEntries(toml: string): Entry[] {
  const parts = (key: string): string[] => (key.match(KEY_PART) ?? []).map((part) => part.replace(/^["']|["']$/g, ""));
  const entries: Entry[] = [];
  let table: string[] = [];
  const text = toml.replace(/^\ufeff/, "").replace(/=[ \t]*("""|''')[\s\S]*?\1/g, '= ""');
  for (const [, header, key = "", value = ""] of text.matchAll(STATEMENT)) {
    if (header) table = parts(header);
    else entries.push({ key: [...table, ...parts(key)], value: value.trim() });
  }
  return entries;
}

function modelIn(entries: readonly Entry[]): string | undefined {
  return entries.find(({ key }) => key.join(".") === "model")?.value.match(/^["']([^"']+)/)?.[1];
}
