// The entry of action.yml: get the commits, install the project, and run `foreman verify` from the committed bundle.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const FOREMAN = path.join(__dirname, "../skills/foreman/scripts/foreman.cjs");
const [BAD_INPUT, COULD_NOT_VERIFY] = [2, 3];
// The project's own code runs with `env`, which lacks the token.
const { INPUT_TOKEN: token, ...env } = process.env;
const workspace = env.GITHUB_WORKSPACE ?? process.cwd();

function verify() {
  const [strict, review, checks, allowClaimed, install] = [
    isOn("strict", false),
    isOn("review", false),
    isOn("checks", true),
    isOn("allow-claimed", false),
    isOn("install", true),
  ];
  if (env.GITHUB_EVENT_NAME === "pull_request_target")
    fail(BAD_INPUT, "pull_request_target checks the base branch, not the pull request. Use `on: pull_request`.");
  if (fs.readdirSync(workspace).length === 0) checkOut();
  const cwd = path.resolve(workspace, input("working-directory"));
  if (!fs.existsSync(cwd) || git(cwd, ["rev-parse", "HEAD"]).status !== 0)
    fail(BAD_INPUT, `${cwd} is not in a git checkout. Correct working-directory, or run actions/checkout first.`);

  const name = input("base") || baseOfEvent();
  const base = name && name !== "none" ? fetchBase(cwd, name) : undefined;
  if (install) bootstrap(cwd);
  const flags = [
    base && ["--base", base, strict && "--strict", review && "--review"],
    !checks && "--no-checks",
    allowClaimed && "--allow-claimed",
  ];
  console.log(base ? `Comparing with ${base}` : "There is no base, so no commits are guarded or reviewed.");
  const args = [FOREMAN, "verify", ...flags.flat().filter(Boolean)];
  return spawnSync(process.execPath, args, { cwd, env, stdio: "inherit" }).status ?? COULD_NOT_VERIFY;
}

function baseOfEvent() {
  const event = env.GITHUB_EVENT_PATH ? JSON.parse(fs.readFileSync(env.GITHUB_EVENT_PATH, "utf8")) : {};
  // The event's `base.sha` can be older than the commit that the pull request is merged with, so the branch is used.
  if (event.pull_request) return `refs/heads/${event.pull_request.base.ref}`;
  if (event.merge_group) return event.merge_group.base_sha;
  if (env.GITHUB_EVENT_NAME !== "push") return undefined;
  // Any other branch is judged whole. Otherwise a second push would hide what the first one did.
  const trunk = `refs/heads/${event.repository.default_branch}`;
  if (event.ref !== trunk) return trunk;
  return /^0+$/.test(event.before) ? undefined : event.before;
}

function checkOut() {
  git(workspace, ["init", "--quiet"]);
  git(workspace, ["remote", "add", "origin", `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}`]);
  fetchFromOrigin(workspace, env.GITHUB_SHA);
  const { status, stderr } = git(workspace, ["checkout", "--quiet", "--detach", "FETCH_HEAD"]);
  if (status !== 0) fail(COULD_NOT_VERIFY, `The checkout failed. Run actions/checkout first.\n${stderr}`);
}

/** Returns the base's commit. Afterwards the clone has the history of both the base and HEAD. */
function fetchBase(cwd, name) {
  const commitOf = (ref) =>
    git(cwd, ["rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`]).stdout.trim();
  if (git(cwd, ["rev-parse", "--is-shallow-repository"]).stdout.trim() === "true")
    fetchFromOrigin(cwd, commitOf("HEAD"), "--unshallow");
  const known =
    commitOf(name.replace(/^refs\/heads\//, "refs/remotes/origin/")) || commitOf(`refs/remotes/origin/${name}`);
  if (known) return known;
  fetchFromOrigin(cwd, name.replace(/^origin\//, ""));
  return commitOf("FETCH_HEAD");
}

/** The token goes to this one git process, and is sent only to the workflow's own server. */
function fetchFromOrigin(cwd, ref, ...flags) {
  const key = `http.${env.GITHUB_SERVER_URL}/.extraheader`;
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  // The empty value drops a header that actions/checkout has stored. A server refuses two.
  const login = token && {
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: header,
  };
  const { status, stderr } = git(cwd, ["fetch", "--quiet", "--no-tags", ...flags, "--", "origin", ref], login);
  if (status === 0) return;
  const remedy = "Check `base` and the job's `contents: read`, or run actions/checkout first with `fetch-depth: 0`.";
  fail(COULD_NOT_VERIFY, `${ref} could not be fetched. ${remedy}\n${stderr}`);
}

function bootstrap(cwd) {
  if (!fs.existsSync(path.join(cwd, "ai/init.sh")))
    return console.log("There is no ai/init.sh, so nothing is installed.");
  if (spawnSync("bash", ["ai/init.sh", "bootstrap"], { cwd, env, stdio: "inherit" }).status === 0) return;
  const remedy = "Set up its tools in an earlier step, or install the project there and set `install: false`.";
  fail(COULD_NOT_VERIFY, `\`bash ai/init.sh bootstrap\` failed. ${remedy}`);
}

function git(cwd, args, more) {
  const result = spawnSync("git", args, { cwd, env: { ...env, GIT_TERMINAL_PROMPT: "0", ...more }, encoding: "utf8" });
  if (result.error) fail(COULD_NOT_VERIFY, `git could not run: ${result.error.message}. Install git 2.34 or later.`);
  return result;
}

function input(name) {
  return env[`INPUT_${name.toUpperCase()}`]?.trim() ?? "";
}

function isOn(name, byDefault) {
  const value = input(name).toLowerCase() || String(byDefault);
  if (value !== "true" && value !== "false") fail(BAD_INPUT, `${name} is "${input(name)}". Set it to true or false.`);
  return value === "true";
}

function fail(exitCode, message) {
  throw Object.assign(new Error(message), { exitCode });
}

let reportsOnly = false;
let exitCode;
try {
  reportsOnly = isOn("report-only", false);
  exitCode = verify();
} catch (error) {
  console.log(`::error title=foreman::${error.message.trim().replace(/[%\r\n]/g, encodeURIComponent)}`);
  exitCode = error.exitCode ?? COULD_NOT_VERIFY;
}
if (env.GITHUB_OUTPUT) fs.appendFileSync(env.GITHUB_OUTPUT, `exit-code=${exitCode}\n`);
if (reportsOnly && exitCode !== 0) console.log(`The exit code was ${exitCode}. With report-only, the job goes on.`);
process.exitCode = reportsOnly ? 0 : exitCode;
