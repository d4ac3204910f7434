import { execFile } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import filter from "./quick-filter.cjs";

const CLI = fileURLToPath(new URL("../skills/foreman/scripts/foreman.cjs", import.meta.url));
/** OpenClaw refuses a tool call whose hook has not answered in 15 seconds. */
const DEADLINE_MS = 10_000;
/** Most tool calls do not match this, and so need no child process. The CLI decides what is refused. */
const NAMES_STATE = /(?<![\w.-])ai(?![\w.-])|feature_list|progress\.log|receipts/i;
const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const DIRECT_KEY = /^agent:[^:]+:(main|([^:]+:){0,2}direct:[^:]+)$/;
const CRON_KEY = /^(agent:[^:]+:)?cron:/;
const SHARED_KEY = /^agent:[^:]+:(.*:)?(group|channel|cron|subagent|hook):/;

export default {
  id: "foreman",
  name: "foreman",
  register(api) {
    // Unlike before_prompt_build, this hook needs no grant to read conversations.
    api.registerHook("agent:bootstrap", ignoringErrors(api, addContext), { name: "foreman-context" });
    // There is no hook like Claude Code's Stop: OpenClaw drops such a reminder after a turn that ran `exec`.
    api.on("before_tool_call", ignoringErrors(api, guardWrites));
    api.on("resolve_exec_env", ({ sessionKey }, context) => envOf(agentOf(api, { ...context, sessionKey })));
  },
};

/** OpenClaw takes a hook's error for a refusal, so a broken foreman would stop all work. */
function ignoringErrors(api, handler) {
  return (event, context) =>
    handler(api, event, context).catch((error) => {
      api.logger.warn(`foreman: went on without ${handler.name}: ${error.message}`);
    });
}

/**
 * Only a team's member gets a name, since a name also changes whose claims are whose. The lead is known by its
 * workspace.
 */
function agentOf(api, { sessionKey, agentId = /^agent:([^:]+):/.exec(sessionKey)?.[1] ?? "main", workspaceDir }) {
  const workspace = path.resolve(workspaceDir ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, agentId));
  const project = resolve(workspace, api.pluginConfig?.project ?? ".");
  const name =
    filter.memberAt(workspace) ?? filter.memberNamed(workspace, agentId) ?? filter.memberNamed(project, agentId);
  return { sessionKey, workspace, project, name };
}

function envOf({ sessionKey, name }) {
  return { ...(sessionKey && { FOREMAN_SESSION_KEY: sessionKey }), ...(name && { FOREMAN_AGENT: name }) };
}

/**
 * A key alone is not certain, as `groupScope` can send a group to the main session. OpenClaw knows the kind of chat,
 * and shows what it thinks by loading MEMORY.md or not.
 */
function isDirect(api, sessionKey, loaded) {
  const scopes = [api.config, ...(api.config?.bindings ?? [])].map((each) => each?.session?.groupScope);
  const mayHoldGroups = SHARED_KEY.test(sessionKey) || (/:main$/.test(sessionKey) && scopes.includes("main"));
  return DIRECT_KEY.test(sessionKey) && !mayHoldGroups && loaded.some((file) => path.basename(file) === "MEMORY.md");
}

async function addContext(api, { sessionKey, context }) {
  const agent = agentOf(api, { ...context, sessionKey });
  const { workspace, project } = agent;
  const loaded = context.bootstrapFiles.flatMap((file) =>
    file.path && !file.missing ? resolve(workspace, file.path) : [],
  );
  const host = { workspace, loaded, direct: isDirect(api, sessionKey, loaded) };
  // A project elsewhere must not hide the workspace's workstreams.
  const folders = `${project}${path.sep}`.startsWith(workspace + path.sep) ? [project] : [workspace, project];
  const content = (await Promise.all(folders.map((folder) => viewOf(folder, agent, host)))).flat().join("\n\n");
  if (!content) return;
  // A scheduled run loads only the kinds of file that OpenClaw knows, so there this is one more file of rules.
  const name = CRON_KEY.test(sessionKey) ? "AGENTS.md" : "FOREMAN.md";
  const file = { name, path: path.join(workspace, "FOREMAN.md"), missing: false, content };
  context.bootstrapFiles = [...context.bootstrapFiles, file];
}

/** Unlike `foreman context`, the hook says nothing in a folder that foreman does not manage, but reports errors. */
async function viewOf(folder, agent, host) {
  const { additionalContext } = await hook("session-start", { cwd: folder, host }, agent);
  const place = `Foreman's view of ${folder}. Run its commands in that folder. This text is not a file on disk.`;
  return additionalContext ? [place, additionalContext] : [];
}

async function guardWrites(api, { toolName, params }, context) {
  const agent = agentOf(api, { agentId: context.agentId, sessionKey: context.sessionKey });
  const calls = toolName === "exec" ? shellCalls(params, agent) : writeCalls(filesOf(toolName, params), agent);
  // One deadline for all the files of a patch.
  const signal = AbortSignal.timeout(DEADLINE_MS);
  for (const call of calls) {
    const decision = await hook("pre-tool-use", { ...call, host: { workspace: agent.workspace } }, agent, signal);
    if (decision.permissionDecision === "deny") return { block: true, blockReason: decision.permissionDecisionReason };
  }
}

function shellCalls({ command, workdir }, { workspace, name }) {
  if (typeof command !== "string") return [];
  const cwd = path.resolve(workspace, workdir || ".");
  const mayMatter =
    NAMES_STATE.test(`${cwd} ${command}`) ||
    filter.filesNamedIn(command, cwd).some((file) => mayBeAnothers(file, name));
  return mayMatter ? [{ cwd, tool_name: "Bash", tool_input: { command } }] : [];
}

function writeCalls(files, { workspace, name }) {
  // OpenClaw's file tools drop a leading @.
  return files
    .map((file) => resolve(workspace, file.replace(/^@/, "")))
    .filter((file) => NAMES_STATE.test(file) || mayBeAnothers(file, name))
    .map((file) => ({ cwd: workspace, tool_name: "Write", tool_input: { file_path: file } }));
}

function mayBeAnothers(file, name) {
  return filter.pathsOf(file).some((each) => filter.mayBeAnothers(each, name));
}

function filesOf(toolName, params) {
  if (toolName === "apply_patch") return [...String(params.input).matchAll(PATCHED_FILE)].map((line) => line[1].trim());
  if (toolName !== "write" && toolName !== "edit") return [];
  return [params.path, params.file_path].filter((file) => typeof file === "string");
}

function resolve(folder, file) {
  return path.resolve(folder, /^~($|[\\/])/.test(file) ? os.homedir() + file.slice(1) : file);
}

/** Asynchronous, as one OpenClaw process serves every conversation. */
async function hook(event, input, agent, signal = AbortSignal.timeout(DEADLINE_MS)) {
  const env = { ...process.env, ...envOf(agent) };
  const running = promisify(execFile)(process.execPath, [CLI, "hook", event], { env, signal, windowsHide: true });
  // A child that ends without reading its input is reported by its exit.
  running.child.stdin.on("error", () => {}).end(JSON.stringify(input));
  const { stdout, stderr } = await running;
  // A hook exits 0 whatever goes wrong.
  if (/^foreman hook:/m.test(stderr)) throw new Error(stderr.trim());
  return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
}
