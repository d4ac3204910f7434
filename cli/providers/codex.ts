import fs from "node:fs";
import path from "node:path";
import type { AgentConfig } from "../project/config";
import { valueAt } from "../system/objects";
import { sandboxCheck } from "./codex-sandbox";
import { hasOwnConnection, userSettings } from "./codex-settings";
import { exitError, jsonLines, numberAt, textAt, total, whyFromStatus } from "./output";
import type { BuiltIn, Output, ProviderError } from "./provider";

const UNATTENDED = ['approval_policy="never"', "features.unbounded_connection_retries=false"];

const ISOLATED = [
  'web_search="disabled"',
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
  // Unlike `--disable`, this spelling is not an error in a version that lacks the feature.
  "features.hooks=false",
  "features.plugins=false",
  "features.apps=false",
];

const CHOOSES_MODEL = /^(-[mp]|--(model|profile|oss)|(--config=)?model\s*=)/;

/** Without it the sandbox also refuses loopback servers, and the pipes that Node starts a child process with. */
const NETWORK = "sandbox_workspace_write.network_access=true";

const UNFINISHED: ProviderError = {
  why: "empty",
  message: "It stopped after a progress message, with no final answer. Try again, or choose another model",
};

export const codex: BuiltIn = {
  vendor: "openai",
  markers: ["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
  npmPackage: "@openai/codex",
  keys: ["CODEX_API_KEY"],
  signIn: () => "Run `codex login`, or set CODEX_API_KEY.",
  loginCheck: { args: ["login", "status"], isSignedIn },

  readOnly(question, { config, env, scratch }) {
    const schema = path.join(scratch, "schema.json");
    fs.writeFileSync(schema, JSON.stringify(question.schema));
    const user = userSettings(env, question.folder);
    const model = config.model ?? user.model;
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--output-schema", schema],
        // A command that the user's rules allow runs outside the sandbox.
        ...["--sandbox", "read-only", "--ignore-rules"],
        ...user.args,
        ...[...UNATTENDED, ...ISOLATED].flatMap((override) => ["-c", override]),
        ...(model ? ["-c", `model=${JSON.stringify(model)}`] : []),
        "-",
      ],
      env: {},
      input: question.prompt,
      model: unlessOverridden(model, config),
      // `codex sandbox` has no flag to ignore the user's config.
      sandboxCheck: sandboxCheck(config, ['sandbox_mode="read-only"'], user.isLoaded ? {} : { CODEX_HOME: scratch }),
    };
  },

  writing(assignment, { config }) {
    const overrides = [
      ...UNATTENDED,
      NETWORK,
      // A login shell may reset PATH, and the user's policy may filter the environment.
      "allow_login_shell=false",
      ...Object.entries(assignment.env).map(
        ([name, value]) => `shell_environment_policy.set.${name}=${JSON.stringify(value)}`,
      ),
      ...(config.model ? [`model=${JSON.stringify(config.model)}`] : []),
    ];
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--sandbox", "workspace-write"],
        ...assignment.writable.flatMap((folder) => ["--add-dir", folder]),
        ...overrides.flatMap((override) => ["-c", override]),
        "-",
      ],
      env: {},
      input: assignment.prompt,
      model: unlessOverridden(config.model, config),
      sandboxCheck: sandboxCheck(config, ['sandbox_mode="workspace-write"', NETWORK]),
    };
  },

  read(output) {
    const events = jsonLines(output.stdout);
    const last = (type: string): unknown => events.findLast((event) => valueAt(event, "type") === type);
    const at = events.findLastIndex(
      (event) => valueAt(event, "type") === "item.completed" && valueAt(event, "item.type") === "agent_message",
    );
    const isUnfinished = at !== -1 && isProgressMessage(events[at], events.slice(at + 1));
    const usage = valueAt(last("turn.completed"), "usage");
    // `error` events are ignored: they also announce retries that go on to succeed.
    const failure = last("turn.failed");
    const error = failure ? errorFrom(textAt(failure, "error.message") || "The turn failed") : exitError(output);
    return {
      text: isUnfinished ? "" : (textAt(events[at], "item.text") ?? ""),
      model: null,
      usage: { tokens: total([numberAt(usage, "input_tokens"), numberAt(usage, "output_tokens")]), costUsd: null },
      fault: error ?? (isUnfinished ? UNFINISHED : undefined),
    };
  },
};

/**
 * A progress message has to fit the answer's schema too, so "not checked yet" reads as "not met". Some versions and
 * models give no phase. There, a message is not the answer if the model went on working after it.
 * A progress message that the model itself marks as its final answer cannot be recognised.
 */
function isProgressMessage(message: unknown, later: readonly unknown[]): boolean {
  const phase = textAt(message, "item.phase");
  return phase ? phase === "commentary" : later.some((event) => valueAt(event, "type") === "item.started");
}

function unlessOverridden(model: string | undefined, { args }: AgentConfig): string | undefined {
  return args?.some((arg) => CHOOSES_MODEL.test(arg)) ? undefined : model;
}

/** `login status` sees only a stored login: neither a key in the environment, nor a provider that needs none. */
function isSignedIn({ exitCode, stderr }: Output, env: NodeJS.ProcessEnv): boolean | undefined {
  if (exitCode === 0) return true;
  return /^Not logged in/m.test(stderr) && !env.CODEX_API_KEY && !hasOwnConnection(env) ? false : undefined;
}

function errorFrom(message: string): ProviderError {
  const why = whyFromStatus(Number(/\bstatus:? (\d{3})\b/.exec(message)?.[1]));
  if (why) return { why, message };
  if (/usage limit|rate limit|quota exceeded|out of credits/i.test(message)) return { why: "limit", message };
  return { why: /(sign|log) in again/i.test(message) ? "login" : "down", message };
}
