// Claude Code starts this before every edit and shell command. Loading the CLI costs more than starting Node, so
// these tests only rule out the calls that clearly do not concern foreman. `foreman hook` decides the rest.
const fs = require("node:fs");
const path = require("node:path");
const filter = require("./quick-filter.cjs");
const MARKERS = require("./layouts.json");

const { WRITING_PROGRAM, ancestors, contents, has } = filter;
const STATE = /(^|[\\/])ai[\\/](feature_list\.json|progress|receipts)/;
const STATE_WORD = /feature_list|progress\.log|receipts|(^|[\s"'/])ai(\/?($|[\s"';&|)])|\/\S*\*)/;
const IN_WORKSTREAM = /[\\/](active-)?workstreams[\\/]/;
const ALL_MARKERS = Object.values(MARKERS).flatMap(Object.values);

const MAY_MATTER = {
  "session-start": ({ cwd }) =>
    ancestors(cwd).some((folder) => ALL_MARKERS.some((name) => has(folder, name))) ||
    agentIn(cwd) ||
    nearWorkstreams(cwd) ||
    has(sharedFolder(cwd), "projects"),

  "pre-tool-use": ({ cwd, tool_name: tool, tool_input: input }) => {
    const { command, file_path: given = input.notebook_path } = input;
    if (tool === "Bash" && STATE_WORD.test(filter.writingPart(command))) return true;
    const named = tool === "Bash" ? filter.filesNamedIn(command, cwd) : [filter.from(cwd, given)];
    const agent = agentIn(cwd);
    return named
      .flatMap(filter.pathsOf)
      .some((file) => STATE.test(file) || (agent && filter.mayBeAnothers(file, agent)));
  },

  stop: (input) => input.session_id && !input.stop_hook_active && (mayOweCheckpoint(input) || holdsClaim(input)),
};

try {
  const event = process.argv[2];
  const text = fs.readFileSync(0, "utf8");
  if (MAY_MATTER[event](JSON.parse(text))) {
    process.argv.splice(2, Number.POSITIVE_INFINITY, "hook", event, "--input", text);
    require("../skills/foreman/scripts/foreman.cjs");
  }
} catch {
  // No input, no repository or no claims: a hook that cannot tell has nothing to say.
}

function holdsClaim({ cwd, session_id: id }) {
  const { claims } = JSON.parse(contents(path.join(sharedFolder(cwd), "claims.json")));
  return claims.some((claim) => claim.conversation === id && claim.reminded !== id && !claim.noted);
}

function mayOweCheckpoint({ cwd, transcript_path: file, prompt_id: prompt }) {
  if (!prompt || !nearWorkstreams(cwd) || !fs.existsSync(file)) return false;
  // Left as bytes: a transcript runs to megabytes, and only this turn's part is worth decoding.
  const transcript = fs.readFileSync(file);
  const start = transcript.indexOf(prompt);
  return (
    start >= 0 &&
    mayHaveWritten(transcript.toString("utf8", start)) &&
    (IN_WORKSTREAM.test(cwd) || transcript.includes("--thread")) &&
    !transcript.includes("[foreman:checkpoint-requested]")
  );
}

function mayHaveWritten(turn) {
  const commands = [...turn.matchAll(/"command":("(?:[^"\\]|\\.)*")/g)].map(([, quoted]) => JSON.parse(quoted));
  return (
    /"name":"(Write|\w*Edit)"/.test(turn) ||
    commands.some((command) => WRITING_PROGRAM.test(command) || />(?!&|\s*\/dev\/null)/.test(command))
  );
}

function nearWorkstreams(cwd) {
  const inside = (parent) =>
    fs.statSync(parent, { throwIfNoEntry: false })?.isDirectory()
      ? fs.readdirSync(parent).map((name) => path.join(parent, name))
      : [];
  const above = ancestors(cwd);
  const parents = [path.join(cwd, "projects"), ...above.map((folder) => path.join(folder, MARKERS.board.projects))];
  const folders = [...above, ...parents.flatMap(inside)];
  return folders.some((folder) => Object.values(MARKERS.workstreams).some((name) => has(folder, name)));
}

/** The name of the agent that makes the call. `undefined` means the user. */
function agentIn(cwd) {
  const { FOREMAN_AGENT: name, CLAUDE_PROJECT_DIR: start = cwd } = process.env;
  return name || ancestors(start).map(filter.memberAt).find(Boolean);
}

/** Where foreman keeps what all of a repository's worktrees share. */
function sharedFolder(cwd) {
  const top = ancestors(cwd).find((folder) => has(folder, ".git"));
  let git = path.join(top, ".git");
  if (fs.statSync(git).isFile()) git = path.resolve(top, contents(git).replace(/^gitdir: /, ""));
  if (has(git, "commondir")) git = path.resolve(git, contents(path.join(git, "commondir")));
  return path.join(git, "foreman");
}
