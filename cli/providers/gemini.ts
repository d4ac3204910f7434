import fs from "node:fs";
import path from "node:path";
import { formatJson } from "../system/json";
import { valueAt } from "../system/objects";
import { plain } from "../system/text";
import { entriesAt, exitError, lastJsonBlock, numberAt, textAt, total, whyFromStatus } from "./output";
import { type BuiltIn, type Output, type ProviderError, withSchema } from "./provider";

/** No approval mode is read-only: the model may enter plan mode and leave it, which approves every tool. */
const READ_ONLY_POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 950
`;

/** Our policy replaces the user's. Plan mode is denied because leaving it would approve every other tool. */
const WRITING_POLICY = `[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 900

[[rule]]
toolName = "run_shell_command"
decision = "allow"
allowRedirection = true
allowCommandSubstitution = true
priority = 1
`;

/** The text follows stdin. Without the flag, a Gemini started by another's shell counts as interactive, and exits. */
const HEADLESS = ["--prompt", "Do as the text above asks.", "--output-format", "json"];

const AUTHENTICATION_EXIT = 41;

/** Printed at start-up, in place of the JSON output. Newer versions leave out the error's name. */
const INELIGIBLE =
  /^(Error|An unexpected critical error)\b.*(IneligibleTierError|Gemini Code Assist\s+for\s+individuals)/m;
const ENDED_SIGN_IN: ProviderError = {
  why: "login",
  message: "Gemini CLI no longer serves free, Pro or Ultra accounts, so signing in again will not help",
};

// Gemini inlines a file of the copy wherever the quoted code names it as `@path`.
export const gemini: BuiltIn = {
  vendor: "google",
  markers: ["GEMINI_CLI"],
  npmPackage: "@google/gemini-cli",
  keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  signIn: () =>
    "Set GEMINI_API_KEY to a paid key, and choose it with /auth in `gemini`. Vertex AI and enterprise licences also work.",

  readOnly(question, { config, scratch }) {
    const policy = path.join(scratch, "read-only.toml");
    fs.writeFileSync(policy, READ_ONLY_POLICY);
    writeSettings(question.folder, question.timeoutSeconds);
    return {
      args: [
        ...[...HEADLESS, "--approval-mode", "default", "--policy", policy],
        ...["--extensions", "none", "--allowed-mcp-server-names", "none"],
        ...(config.model ? ["--model", config.model] : []),
      ],
      env: {
        // Our settings apply only in a trusted folder.
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
        // After an API error it leaves a report there that holds the whole prompt.
        TMPDIR: scratch,
        TEMP: scratch,
      },
      input: withSchema(question),
    };
  },

  writing({ prompt }, { config, scratch }) {
    const policy = path.join(scratch, "writing.toml");
    fs.writeFileSync(policy, WRITING_POLICY);
    return {
      args: [
        // Unlike trusting the folder, this reads GEMINI.md without starting the project's hooks and servers.
        ...[...HEADLESS, "--skip-trust", "--approval-mode", "auto_edit", "--policy", policy],
        ...(config.model ? ["--model", config.model] : []),
      ],
      env: { GEMINI_CLI_NO_RELAUNCH: "true" },
      input: prompt,
    };
  },

  read(output) {
    const result = lastJsonBlock(output.stdout);
    const error =
      valueAt(result, "error") ?? (output.exitCode === 0 ? undefined : valueAt(lastJsonBlock(output.stderr), "error"));
    const isIneligible = output.exitCode !== 0 && !result && INELIGIBLE.test(plain(output.stderr));
    const models = entriesAt(result, "stats.models");
    return {
      text: textAt(result, "response") ?? "",
      // Other listed models only routed the request, or failed before this one was used.
      model: models.findLast(([, stats]) => valueAt(stats, "roles.main"))?.[0] ?? null,
      usage: { tokens: total(models.map(([, stats]) => numberAt(stats, "tokens.total"))), costUsd: null },
      fault: isIneligible ? ENDED_SIGN_IN : error ? errorIn(error) : errorFromExit(output),
    };
  },
};

function writeSettings(folder: string, timeoutSeconds: number): void {
  const settings = {
    general: { maxAttempts: 2 },
    model: { requestTimeoutMs: Math.min(Math.ceil(timeoutSeconds * 1000), 2 ** 31 - 1) },
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    ide: { enabled: false },
    experimental: { enableAgents: false },
    // A committed .env could name another server, and an ignore file could hide the code under review.
    advanced: { ignoreLocalEnv: true },
    context: { fileFiltering: { respectGitIgnore: false, respectGeminiIgnore: false } },
  };
  // The folder is about to be trusted, so nothing may be left in it, and a link in its place must not be followed.
  const own = path.join(folder, ".gemini");
  fs.rmSync(own, { recursive: true, force: true });
  fs.mkdirSync(own);
  fs.writeFileSync(path.join(own, "settings.json"), formatJson(settings));
}

function errorIn(error: unknown): ProviderError {
  const message = textAt(error, "message") || "It reported an error";
  const code = numberAt(error, "code");
  if (valueAt(error, "type") === "INVALID_STREAM") return { why: "empty", message };
  if (code === AUTHENTICATION_EXIT || /API key (not valid|expired)/i.test(message)) return { why: "login", message };
  return { why: whyFromStatus(code) ?? (/quota/i.test(textAt(error, "type") ?? "") ? "limit" : "down"), message };
}

/** An expired browser login is reported before the JSON output is set up. */
function errorFromExit(output: Output): ProviderError | undefined {
  return output.exitCode === AUTHENTICATION_EXIT ? { why: "login", message: "Not signed in" } : exitError(output);
}
