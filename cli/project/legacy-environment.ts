import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { unlessSystemError } from "../system/errors";
import type { Project } from "./project";

interface LegacyValue {
  value: string;
  /** The variable's name, or the file that set it. */
  source: string;
}

const AGENTS = "AGENT_FOREMAN_AGENTS";

/** The reviewers in AGENT_FOREMAN_AGENTS. As in agent-foreman, the .env files have priority over the environment. */
export function legacyReviewers(project: Project): { names: string[]; source: string } | undefined {
  const found = fromFiles(project, AGENTS) ?? fromEnvironment(AGENTS);
  const names = found?.value.split(",").flatMap((name) => name.trim().toLowerCase() || []) ?? [];
  return found && names.length > 0 ? { names: [...new Set(names)], source: found.source } : undefined;
}

/** The first of agent-foreman's timeouts that is set, in seconds. */
export function legacyTimeout(project: Project, ...kinds: string[]): number | undefined {
  const names = [...kinds, "DEFAULT"].map((kind) => `AGENT_FOREMAN_TIMEOUT_${kind}`);
  const values = names.map((name) => Number((fromEnvironment(name) ?? fromFiles(project, name))?.value) / 1000);
  return values.find((seconds) => seconds > 0 && Number.isFinite(seconds));
}

function fromEnvironment(name: string): LegacyValue | undefined {
  const value = process.env[name];
  return value ? { value, source: name } : undefined;
}

/** Only the one key is taken from these files, which may hold secrets. */
function fromFiles(project: Project, name: string): LegacyValue | undefined {
  const files = {
    ".env": path.join(project.root, ".env"),
    "~/.agent-foreman.env": path.join(os.homedir(), ".agent-foreman.env"),
  };
  for (const [label, file] of Object.entries(files)) {
    const content = readIfAllowed(file);
    const value = new RegExp(`^\\W*(?:export +)?${name} *= *["']?([^"'#\\r\\n]*)`, "gm");
    const text = content.replace(/^\s*#.*$/gm, "");
    const found = value.exec(text)?.[1]?.trim();
    if (found) return { value: found, source: `${name} in ${label}` };
  }
  return undefined;
}

/** Reads only a regular file: `.env` can also be a Python venv, or a pipe from a secrets manager. */
function readIfAllowed(file: string): string {
  return unlessSystemError(() => (fs.statSync(file).isFile() ? fs.readFileSync(file, "utf8") : "")) ?? "";
}
