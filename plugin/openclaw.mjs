import { execFile } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../skills/foreman/scripts/foreman.cjs", import.meta.url));
/** OpenClaw refuses a tool call whose hook has not answered in 15 seconds. */
const DEADLINE_MS = 10_000;
const NO_PROJECT = 2;
/** Spares most tool calls a child process. What is refused is for the CLI to say. */
const NAMES_STATE = /(?<![\w.-])ai(?![\w.-])|feature_list|progress\.log|receipts/i;
const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export default {
  id: "foreman",
  name: "foreman",
  register(api) {
    // Unlike before_prompt_build, this hook needs no grant to read conversations.
    api.registerHook("agent:bootstrap", harmless(api, addContext), { name: "foreman-context" });
    api.on("before_tool_call", harmless(api, guardState));
    api.on("resolve_exec_env", ({ sessionKey }) => sessionEnv(sessionKey));
  },
};

/** OpenClaw takes a hook's error for a refusal, so a broken foreman would stop all work. */
function harmless(api, handler) {
  return (event, context) =>
    handler(api, event, context).catch((error) => {
      api.logger.warn(`foreman: went on without ${handler.name}: ${error.message}`);
    });
}

async function addContext(api, { sessionKey, context }) {
  const folder = resolve(context.workspaceDir, api.pluginConfig?.project ?? ".");
  const text = await foreman(["context", "-C", folder], { sessionKey }).catch((error) => {
    if (error.code !== NO_PROJECT) throw error;
  });
  if (!text) return;
  const place = `Foreman's view of ${folder}. Run its commands in that folder. This text is not a file on disk.`;
  const name = "FOREMAN.md";
  const file = { name, path: path.join(context.workspaceDir, name), missing: false, content: `${place}\n\n${text}` };
  context.bootstrapFiles = [...context.bootstrapFiles, file];
}

async function guardState(api, { toolName, params }, context) {
  const workspace = () => api.runtime.agent.resolveAgentWorkspaceDir(api.config, context.agentId);
  const calls = toolName === "exec" ? shellCalls(params, workspace) : writeCalls(filesOf(toolName, params), workspace);
  // One deadline for all the files of a patch.
  const signal = AbortSignal.timeout(DEADLINE_MS);
  for (const call of calls) {
    const input = JSON.stringify(call);
    const answer = await foreman(["hook", "pre-tool-use"], { sessionKey: context.sessionKey, input, signal });
    const decision = answer && JSON.parse(answer).hookSpecificOutput;
    if (decision?.permissionDecision === "deny") return { block: true, blockReason: decision.permissionDecisionReason };
  }
}

function shellCalls({ command, workdir }, workspace) {
  if (typeof command !== "string") return [];
  const cwd = path.resolve(workspace(), workdir || ".");
  return NAMES_STATE.test(`${cwd} ${command}`) ? [{ cwd, tool_name: "Bash", tool_input: { command } }] : [];
}

function writeCalls(files, workspace) {
  // OpenClaw's file tools drop a leading @.
  return files
    .map((file) => resolve(workspace(), file.replace(/^@/, "")))
    .filter((file) => NAMES_STATE.test(file))
    .map((file) => ({ cwd: workspace(), tool_name: "Write", tool_input: { file_path: file } }));
}

function filesOf(toolName, params) {
  if (toolName === "apply_patch") return [...String(params.input).matchAll(PATCHED_FILE)].map((line) => line[1].trim());
  if (toolName !== "write" && toolName !== "edit") return [];
  return [params.path, params.file_path].filter((file) => typeof file === "string");
}

function resolve(folder, file) {
  return path.resolve(folder, /^~($|[\\/])/.test(file) ? os.homedir() + file.slice(1) : file);
}

function sessionEnv(sessionKey) {
  return sessionKey ? { FOREMAN_SESSION_KEY: sessionKey } : {};
}

/** Asynchronous, as one OpenClaw process serves every conversation. */
function foreman(args, { sessionKey, input = "", signal = AbortSignal.timeout(DEADLINE_MS) }) {
  const env = { ...process.env, ...sessionEnv(sessionKey) };
  return new Promise((succeed, fail) => {
    const child = execFile(process.execPath, [CLI, ...args], { env, signal, windowsHide: true }, (error, stdout) =>
      error ? fail(error) : succeed(stdout.trim()),
    );
    // A child that ends without reading its input is reported by its exit.
    child.stdin.on("error", () => {}).end(input);
  });
}
