import type { AgentConfig } from "../project/config";
import type { JobResult } from "../system/process";

export interface Question {
  role: "reviewer" | "planner";
  prompt: string;
  /** The agent's working folder: a temporary copy, which a provider may add its own settings to. */
  folder: string;
  feature?: string;
  /** The answer's JSON Schema. Every CLI takes one with no `$schema`, closed objects and all fields required. */
  schema: object;
  timeoutSeconds: number;
  logFile: string;
}

export interface Assignment {
  prompt: string;
  /** The real working tree, so a provider writes nothing of its own in it. */
  folder: string;
  feature: string;
  timeoutSeconds: number;
  logFile: string;
  /** What the agent's commands need in order to run `foreman`. Not secret: it may show on a command line. */
  env: Record<string, string>;
  /** Other folders that `foreman note`, `check` and `block` write to. */
  writable: string[];
  /** What this call may spend, for a CLI that can stop itself. */
  maxCostUsd?: number;
}

/** Only what the CLI reports; nothing is estimated. */
export interface Usage {
  tokens: number | null;
  costUsd: number | null;
}

export const NO_USAGE: Usage = { tokens: null, costUsd: null };

export interface CallContext {
  config: AgentConfig;
  /** What the CLI will inherit: the caller's environment, then the agent's own. */
  env: NodeJS.ProcessEnv;
  /** A private folder outside the agent's own, removed when the call ends. */
  scratch: string;
}

/** How to start a CLI. The user's `args` follow `args`, and their `env` overrides `env`. */
export interface Invocation {
  args: string[];
  env: Record<string, string>;
  /** Variables that are built from the user's own values, and so replace them. */
  forcedEnv?: Record<string, string>;
  input: string;
  /** A file that the CLI writes as it ends. `read` gets its text as `report`. */
  reportFile?: string;
  /** The model that was asked for, for a CLI that does not say which one answered. */
  model?: string;
  sandboxCheck?: SandboxCheck;
}

/** A call of the same CLI that tries its sandbox first. It runs in an empty folder, and asks no model. */
export interface SandboxCheck {
  args: string[];
  env: Record<string, string>;
  /** The cause and the remedy, if the output shows that the sandbox cannot start. */
  read(output: Output): string | undefined;
}

/** An error that the CLI itself reported. Text that a tool or the model printed never counts as one. */
export interface ProviderError {
  why: "login" | "limit" | "down" | "empty" | "outdated";
  message: string;
}

export interface ParsedOutput {
  text: string;
  model: string | null;
  usage: Usage;
  fault?: ProviderError;
}

export type Output = Pick<JobResult, "exitCode" | "stdout" | "stderr"> & { report?: string };

/** How to call one AI CLI and read its output. */
export interface Provider {
  /** Prepares a call in which the model may read the folder and change nothing. */
  readOnly(question: Question, context: CallContext): Invocation;
  /** Prepares a call in which the model may edit the folder and run commands. */
  writing(assignment: Assignment, context: CallContext): Invocation;
  /** Parses the program's output. It never throws, even if the output is broken. */
  read(output: Output): ParsedOutput;
}

export interface BuiltIn extends Provider {
  /** Absent for a CLI that serves the models of many vendors. There, the model decides. */
  vendor?: string;
  /** Variables that the CLI sets for the commands it runs. */
  markers: readonly string[];
  npmPackage: string;
  /** Variables whose API key the CLI pays with, the one it prefers first. */
  keys: readonly string[];
  /** What to do when it is not signed in. */
  signIn(env: NodeJS.ProcessEnv): string;
  /** A command that reports the login without calling a model, where the CLI has one. */
  loginCheck?: {
    args: string[];
    /** `undefined` if the output does not tell. */
    isSignedIn(output: Output, env: NodeJS.ProcessEnv): boolean | undefined;
  };
}

/** The prompt for a CLI that has no flag for the answer's schema. */
export function withSchema({ prompt, schema }: Question): string {
  return `${prompt}\n\nAnswer with one JSON object that fits this schema:\n${JSON.stringify(schema)}\n`;
}

/** Hosts load a file in agents/ as a subagent, and foreman uses it as a prompt: the text after its front matter. */
export function roleText(file: string): string {
  return file.replace(/^---\n.*?\n---\n/s, "").trim();
}

/** The JSON Schema of an object, in the form that every CLI accepts: all these fields, and no others. */
export function closedObject(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
