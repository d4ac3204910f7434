import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { AgentConfig } from "../project/config";
import { git } from "../system/git";
import { valueAt } from "../system/objects";
import { entriesAt, exitError, jsonLines, numberAt, textAt, total, whyFromStatus } from "./output";
import { type BuiltIn, type Output, type ProviderError, withSchema } from "./provider";
import { parseSettings, readSettings } from "./user-settings";
import { chosenModel } from "./vendors";

/** An agent's own permissions come last, so they win over whatever the user has allowed. */
const REVIEWER = "foreman-read-only";
const READ_ONLY = { "*": "deny", read: "allow", grep: "allow", glob: "allow" };

const CONFIG_FILES = ["opencode.json", "opencode.jsonc"];
const TOKEN_KINDS = ["input", "output", "reasoning", "cache.read", "cache.write"];

// Its `grep` and `glob` tools need `rg`, which a user who works offline must install.
export const opencode: BuiltIn = {
  markers: ["OPENCODE_PID"],
  npmPackage: "opencode-ai",
  keys: [],
  signIn: () => "Run `opencode auth login`, and set agents.opencode.model to one that `opencode models` lists.",

  readOnly(question, { config, env }) {
    isolate(question.folder);
    return {
      args: [...runArgs(config), "--pure", "--agent", REVIEWER],
      env: { OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" },
      forcedEnv: { OPENCODE_CONFIG_CONTENT: JSON.stringify(readOnlyConfig(env)) },
      input: withSchema(question),
      model: chosenModel(config),
    };
  },

  writing({ prompt }, { config }) {
    // The user's default agent may be one that only plans.
    const agent = config.args?.some((arg) => arg.startsWith("--agent")) ? [] : ["--agent", "build"];
    return {
      args: [...runArgs(config), "--auto", ...agent],
      env: { OPENCODE_DISABLE_AUTOUPDATE: "1" },
      input: prompt,
      model: chosenModel(config),
    };
  },

  read(output) {
    const events = jsonLines(output.stdout);
    const isA = (type: string) => (event: unknown) => valueAt(event, "type") === type;
    const lastStep = events.slice(events.findLastIndex(isA("step_start")) + 1);
    const steps = events.filter(isA("step_finish"));
    const error = valueAt(events.findLast(isA("error")), "error");
    return {
      text: lastStep.flatMap((event) => (isA("text")(event) ? (textAt(event, "part.text") ?? []) : [])).join("\n"),
      model: null,
      usage: {
        tokens: total(steps.flatMap((step) => TOKEN_KINDS.map((kind) => numberAt(step, `part.tokens.${kind}`)))),
        // It reports 0 for a model whose price it does not know.
        costUsd: total(steps.map((step) => numberAt(step, "part.cost"))) || null,
      },
      fault: error ? errorIn(error, output) : exitError(output),
    };
  },
};

function runArgs(config: AgentConfig): string[] {
  const model = chosenModel(config);
  return [
    // Without a title it asks a model for one.
    ...["run", "--format", "json", "--title", "foreman"],
    ...["--print-logs", "--log-level", "ERROR"],
    ...(model ? ["--model", model] : []),
  ];
}

/**
 * No flag stops it from running the plugins of the folder and of those above it, up to the top of a repository. Nor
 * does one stop it from obeying a CONTEXT.md beside a file that it reads.
 */
function isolate(folder: string): void {
  const beside = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /[\\/]context\.md$/i.test(file))
    .map((file) => path.join(path.dirname(file), "CONTEXT.md"));
  for (const file of [".opencode", ...CONFIG_FILES, ...beside])
    fs.rmSync(path.join(folder, file), { recursive: true, force: true });
  git(folder, ["init", "--quiet", "--template="]);
}

/** Laid over the user's config, which says how to reach the model. Its MCP servers can only be turned off by name. */
function readOnlyConfig(env: NodeJS.ProcessEnv): object {
  const inline = parseSettings(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
  const servers = [inline, ...configFiles(env).map(readSettings)].flatMap((each) => entriesAt(each, "mcp"));
  return {
    ...inline,
    agent: { [REVIEWER]: { mode: "primary", permission: READ_ONLY } },
    mcp: Object.fromEntries(servers.map(([name]) => [name, { enabled: false }])),
    // A language server may run the project's own code, such as its linter's config.
    lsp: false,
    share: "disabled",
    snapshot: false,
  };
}

function configFiles(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || os.homedir();
  const global = path.join(env.XDG_CONFIG_HOME || path.join(home, ".config"), "opencode");
  const folders = [global, path.join(home, ".opencode"), env.OPENCODE_CONFIG_DIR || []].flat();
  const files = folders.flatMap((folder) => CONFIG_FILES.map((name) => path.join(folder, name)));
  return [path.join(global, "config.json"), files, env.OPENCODE_CONFIG || []].flat();
}

function errorIn(error: unknown, { stderr }: Output): ProviderError {
  // For an error of its own, the event holds only a reference to a line of the log.
  const ref = textAt(error, "data.ref");
  const line = ref && stderr.split("\n").find((each) => each.includes(` ref=${ref} `));
  const logged = line && / error="((?:[^"\\]|\\.)*)"/.exec(line)?.[1];
  // It knows only the models of providers that it is signed in to.
  const missing = logged && /^ProviderModelNotFoundError: Model not found: (\S+?)\.?( |$)/.exec(logged)?.[1];
  if (missing) return { why: "login", message: `There is no model ${missing}, or no sign-in for its provider` };
  const name = textAt(error, "name");
  const message = logged || textAt(error, "data.message") || name || "It reported an error";
  if (name === "ProviderAuthError") return { why: "login", message };
  return { why: whyFromStatus(numberAt(error, "data.statusCode")) ?? "down", message };
}
