import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { AgentConfig } from "../project/config";
import { formatJson, tryParseJson } from "../system/json";
import { valueAt } from "../system/objects";
import { entriesAt, exitError, jsonLines, numberAt, textAt, total, whyFromStatus } from "./output";
import { type BuiltIn, type Invocation, type Output, type ProviderError, withSchema } from "./provider";
import { readSettings } from "./user-settings";
import { chosenModel } from "./vendors";

/** Settings that start a program, or that allow more than reading the folder. */
const UNSAFE_SETTING = /hook|plugin|marketplace|extension|mcp|lsp|trusted|permission|allow|statusLine/i;

/** Each of these, if "true", loads hooks, servers or extensions from the folder. */
const TRUSTS_THE_FOLDER = [
  "COPILOT_ALLOW_ALL",
  ...["REPO_HOOKS", "WORKSPACE_MCP", "EXTENSIONS"].map((name) => `GITHUB_COPILOT_PROMPT_MODE_${name}`),
];

const SIGNED_OUT =
  /^Error: (No authentication information.*|Authentication failed.*|Classic Personal Access Tokens.*|Authentication token found.*\s+.*\(40[13]\).*)/m;

const FAULTS: Record<string, ProviderError["why"]> = { authentication: "login", quota: "limit", rate_limit: "limit" };

export const copilot: BuiltIn = {
  markers: ["COPILOT_CLI"],
  npmPackage: "@github/copilot",
  keys: ["COPILOT_PROVIDER_API_KEY"],
  signIn: (env) =>
    env.COPILOT_PROVIDER_BASE_URL
      ? "Set COPILOT_PROVIDER_API_KEY to a key for the server in COPILOT_PROVIDER_BASE_URL."
      : "Run `copilot login`, or set COPILOT_GITHUB_TOKEN. A token in GH_TOKEN or GITHUB_TOKEN wins over the login.",

  readOnly(question, { config, env, scratch }) {
    const flags = [
      // Some models get `rg` in place of `grep`.
      ...["--available-tools", "view", "grep", "rg", "glob", "--disallow-temp-dir"],
      ...["--no-custom-instructions", "--disable-builtin-mcps", "--no-remote-export"],
    ];
    return {
      ...call(flags, config, scratch),
      env: Object.fromEntries(TRUSTS_THE_FOLDER.map((name) => [name, "false"])),
      forcedEnv: { COPILOT_HOME: writeHome(path.join(scratch, "home"), env) },
      input: withSchema(question),
    };
  },

  writing({ prompt, writable }, { config, scratch }) {
    const flags = ["--allow-all-tools", "--allow-all-urls", ...writable.flatMap((folder) => ["--add-dir", folder])];
    return { ...call(flags, config, scratch), env: {}, input: prompt };
  },

  read(output) {
    const events = jsonLines(output.stdout);
    const last = (type: string): unknown =>
      valueAt(
        events.findLast((event) => valueAt(event, "type") === type),
        "data",
      );
    const message = last("assistant.message");
    const error = output.exitCode === 0 ? undefined : last("session.error");
    const models = entriesAt(tryParseJson(output.report ?? ""), "modelMetrics");
    const tokens = models.flatMap(([, each]) =>
      ["input", "output"].map((kind) => numberAt(each, `usage.${kind}Tokens`)),
    );
    return {
      text: textAt(message, "content") ?? "",
      model: textAt(message, "model") ?? null,
      usage: { tokens: total(tokens), costUsd: null },
      fault: error ? errorIn(error) : errorFromExit(output),
    };
  },
};

function call(
  flags: string[],
  config: AgentConfig,
  scratch: string,
): Pick<Invocation, "args" | "model" | "reportFile"> {
  const [model, reportFile] = [chosenModel(config), path.join(scratch, "usage.json")];
  const args = [...flags, "--output-format", "json", "--no-ask-user", "--usage-output-file", reportFile];
  return { args: model ? [...args, "--model", model] : args, model, reportFile };
}

/** No flag turns off the user's hooks and plugins. So it gets a home of its own, with their login and safe settings. */
function writeHome(home: string, env: NodeJS.ProcessEnv): string {
  const own = env.COPILOT_HOME || path.join(env.HOME || os.homedir(), ".copilot");
  const safe = (name: string): object =>
    Object.fromEntries(Object.entries(readSettings(path.join(own, name))).filter(([key]) => !UNSAFE_SETTING.test(key)));
  const files = {
    "config.json": safe("config.json"),
    "settings.json": { ...safe("settings.json"), disableAllHooks: true, ide: { autoConnect: false } },
  };
  fs.mkdirSync(home);
  for (const [name, settings] of Object.entries(files))
    fs.writeFileSync(path.join(home, name), formatJson(settings), { mode: 0o600 });
  const providers = path.join(own, "providers.json");
  if (fs.existsSync(providers)) fs.copyFileSync(providers, path.join(home, "providers.json"));
  return home;
}

function errorIn(error: unknown): ProviderError {
  const named = Object.entries(FAULTS).find(([type]) => type === textAt(error, "errorType"))?.[1];
  const message = textAt(error, "message")?.split("\n")[0] || "It reported an error";
  return { why: named ?? whyFromStatus(numberAt(error, "statusCode")) ?? "down", message };
}

/** Trouble with GitHub's login is reported only on stderr. A token also cannot be validated in an outage. */
function errorFromExit(output: Output): ProviderError | undefined {
  const refusal = output.exitCode === 0 ? undefined : SIGNED_OUT.exec(output.stderr)?.[1];
  return refusal ? { why: "login", message: refusal } : exitError(output);
}
