import { valueAt } from "../system/objects";
import { entriesAt, exitError, jsonLines, lastJsonBlock, numberAt, textAt, total, whyFromStatus } from "./output";
import type { BuiltIn, Output, ProviderError } from "./provider";

const TOKEN_KINDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

/** It refuses to start on a budget of zero. */
const LEAST_BUDGET_USD = 0.0001;

const NEWER_FLAGS = [
  ...["--safe-mode", "--json-schema", "--tools", "--setting-sources"],
  ...["--disable-slash-commands", "--no-session-persistence", "--max-budget-usd"],
];

const SIGN_IN = "Run `claude auth login`, or set ANTHROPIC_API_KEY.";
const HIDDEN_TOKEN =
  "Claude Code hides CLAUDE_CODE_OAUTH_TOKEN from its commands: to use that token, run foreman in a terminal.";

// An ignore file in the copy can hide a file from Claude's `Grep`, though not from `Glob`.
export const claude: BuiltIn = {
  vendor: "anthropic",
  markers: ["CLAUDECODE"],
  npmPackage: "@anthropic-ai/claude-code",
  keys: ["ANTHROPIC_API_KEY"],
  signIn: (env) => (env.CLAUDECODE && !env.CLAUDE_CODE_OAUTH_TOKEN ? `${SIGN_IN} ${HIDDEN_TOKEN}` : SIGN_IN),
  loginCheck: { args: ["auth", "status"], isSignedIn },

  readOnly(question, { config, env }) {
    return {
      args: [
        ...["-p", "--output-format", "json", "--json-schema", JSON.stringify(question.schema)],
        // The user's allow rules override a permission mode, so also limit which tools exist.
        ...["--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"],
        // Safe mode still applies a project's `env`, which could send the user's token to another server.
        ...["--safe-mode", "--setting-sources", "user", "--strict-mcp-config"],
        ...["--disable-slash-commands", "--no-session-persistence"],
        ...(config.model ? ["--model", config.model] : []),
      ],
      env: {
        // Otherwise an @path in the quoted code pulls in that file, from anywhere on the disk.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
        CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "2",
      },
      input: question.prompt,
    };
  },

  writing({ prompt, writable, maxCostUsd }, { config, env }) {
    return {
      args: [
        ...["-p", "--output-format", "json", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
        // For users who have turned its sandbox on.
        ...writable.flatMap((folder) => ["--add-dir", folder]),
        "--no-session-persistence",
        ...(maxCostUsd === undefined ? [] : ["--max-budget-usd", Math.max(maxCostUsd, LEAST_BUDGET_USD).toFixed(4)]),
        ...(config.model ? ["--model", config.model] : []),
      ],
      env: { CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "4" },
      input: prompt,
    };
  },

  read(output) {
    const result = jsonLines(output.stdout).findLast((event) => valueAt(event, "type") === "result");
    const failed = valueAt(result, "is_error") === true;
    const structured = valueAt(result, "structured_output");
    const models = entriesAt(result, "modelUsage");
    // A smaller model may be listed too, for background tasks. The main one wrote the most tokens.
    const written = ([, usage]: [string, unknown]): number => numberAt(usage, "outputTokens") ?? 0;
    return {
      text: structured ? JSON.stringify(structured) : failed ? "" : (textAt(result, "result") ?? ""),
      model: models.toSorted((a, b) => written(b) - written(a))[0]?.[0] ?? null,
      usage: {
        tokens: total(models.flatMap(([, usage]) => TOKEN_KINDS.map((kind) => numberAt(usage, kind)))),
        costUsd: numberAt(result, "total_cost_usd"),
      },
      fault: failed ? errorIn(result) : errorFromExit(output),
    };
  },
};

function isSignedIn({ stdout }: Output): boolean | undefined {
  const answer = valueAt(lastJsonBlock(stdout), "loggedIn");
  return typeof answer === "boolean" ? answer : undefined;
}

/** An unknown flag is reported before anything else runs. A flag from the user's own `args` is not ours to explain. */
function errorFromExit(output: Output): ProviderError | undefined {
  const flag = /^error: unknown option '(--[a-z-]+)'/.exec(output.stderr)?.[1];
  if (output.exitCode === 0 || !flag || !NEWER_FLAGS.includes(flag)) return exitError(output);
  const message = `This Claude Code has no ${flag}, and foreman needs 2.1.169 or later. Run \`claude update\``;
  return { why: "outdated", message };
}

function errorIn(result: unknown): ProviderError {
  const firstError = [valueAt(result, "errors")].flat().find((error) => typeof error === "string");
  const message = textAt(result, "result") || firstError || "It reported an error";
  // It reached a limit on turns, cost or retries. Waiting would not help.
  if (textAt(result, "subtype")?.startsWith("error_max_")) return { why: "empty", message };
  const why = whyFromStatus(numberAt(result, "api_error_status"));
  if (why) return { why, message };
  if (/^(not logged in|invalid api key)|run \/login/i.test(message)) return { why: "login", message };
  return { why: /^credit balance/i.test(message) ? "limit" : "down", message };
}
