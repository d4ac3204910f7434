import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { inject } from "vitest";
import { WINDOWS } from "./platform";

export const ROOT = path.resolve(__dirname, "../..");
export const CLI = path.join(inject("scratch"), "cli/foreman.cjs");

/** The only programs that a sandbox finds. An AI CLI installed on this machine is never among them. */
const PROGRAMS =
  `node npm npx git sh bash env cat cp mv rm mkdir ls ln chmod touch sleep sed grep awk tr cut head tail wc
  sort dirname basename readlink uname test true false echo printf find xargs make ps setsid`.split(/\s+/);

/** On Windows, git and its `sh` and tools work only from their own folders, so those are on every sandbox's PATH. */
export const SYSTEM_FOLDERS = WINDOWS ? windowsFolders() : [];

function windowsFolders() {
  const git = path.resolve(execFileSync("git", ["--exec-path"], { encoding: "utf8" }).trim(), "../../..");
  return [path.join(git, "cmd"), path.join(git, "usr/bin"), path.join(process.env.SystemRoot, "System32")];
}

export function which(name, folders = [...SYSTEM_FOLDERS, ...process.env.PATH.split(path.delimiter)]) {
  const names = WINDOWS ? [`${name}.exe`, name] : [name];
  return folders.flatMap((folder) => names.map((each) => path.join(folder, each))).find((file) => fs.existsSync(file));
}

/** On Windows a linked program would look for its libraries beside the link, so a script starts it. Node has none. */
function linkProgram(file, link) {
  if (!WINDOWS) fs.symlinkSync(file, link);
  else if (file === process.execPath) fs.symlinkSync(file, `${link}.exe`);
  else fs.writeFileSync(link, `#!/bin/sh\nexec '${withSlashes(file)}' "$@"\n`);
}

export const withSlashes = (file) => file.replaceAll(path.sep, "/");

function sharedPrograms() {
  const folder = fs.mkdtempSync(path.join(inject("scratch"), "bin-"));
  for (const name of PROGRAMS.filter((each) => !which(each, SYSTEM_FOLDERS))) {
    const file = name === "node" ? process.execPath : which(name);
    if (file) linkProgram(file, path.join(folder, name));
  }
  linkProgram(CLI, path.join(folder, "foreman"));
  return folder;
}

function windowsVariables(home, tmp) {
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  return {
    SystemRoot,
    ComSpec,
    PATHEXT,
    USERPROFILE: home,
    APPDATA: path.join(home, ".config"),
    LOCALAPPDATA: path.join(home, ".cache"),
    TEMP: tmp,
    TMP: tmp,
    // Stand-in programs are scripts with a `#!` line. `sh`, foreman and `start` can run them, and cmd.exe cannot.
    npm_config_script_shell: which("sh"),
  };
}
let programs;

/** A folder with its own HOME and PATH. Nothing of the caller's environment reaches what runs in it. */
export class Sandbox {
  constructor(name = "work") {
    programs ??= sharedPrograms();
    this.outside = fs.mkdtempSync(path.join(inject("scratch"), "box-"));
    this.dir = path.join(this.outside, name);
    this.home = path.join(this.outside, "home");
    this.bin = path.join(this.outside, "bin");
    const tmp = path.join(this.outside, "tmp");
    for (const folder of [this.dir, this.home, this.bin, tmp]) fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(
      path.join(this.home, ".gitconfig"),
      "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n" +
        (WINDOWS ? "[core]\nsymlinks = true\nlongpaths = true\n" : ""),
    );
    this.env = {
      HOME: this.home,
      TMPDIR: tmp,
      PATH: [this.bin, programs, ...SYSTEM_FOLDERS].join(path.delimiter),
      GIT_CONFIG_NOSYSTEM: "1",
      npm_config_update_notifier: "false",
      npm_config_offline: "true",
      ...(WINDOWS && windowsVariables(this.home, tmp)),
    };
  }

  /** The same sandbox, seen from another folder. */
  at(folder) {
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this, { dir: this.path(folder) });
  }

  path(file) {
    return path.resolve(this.dir, file);
  }

  /** Writes each file: an object as JSON, and `null` removes it. Scripts become executable. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      if (content === null) {
        fs.rmSync(this.path(file), { recursive: true, force: true });
        continue;
      }
      const data =
        typeof content === "string" || Buffer.isBuffer(content) ? content : `${JSON.stringify(content, null, 2)}\n`;
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), data);
      if (data.slice(0, 2).toString() === "#!") fs.chmodSync(this.path(file), 0o755);
    }
    return this;
  }

  /** Replaces text in a file, and fails where there is nothing to replace. */
  edit(file, from, to) {
    const edited = this.read(file).replace(from, to);
    if (edited === this.read(file)) throw new Error(`${file} does not hold ${from}`);
    return this.write({ [file]: edited });
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  json(file) {
    return JSON.parse(this.read(file));
  }

  exists(file) {
    return fs.existsSync(this.path(file));
  }

  /** Every file and folder in here, sorted, with `/` on every system. */
  names() {
    return fs.readdirSync(this.dir, { recursive: true }).map(withSlashes).sort();
  }

  /** Puts a program on the sandbox's PATH. */
  link(name, file = which(name)) {
    if (!file) throw new Error(`This test needs ${name} on PATH. Install it, or run .ci/run, which does.`);
    linkProgram(file, path.join(this.bin, name));
    return this;
  }

  /** Starts a program. The promise also carries the `child`, for signals. */
  start(program, args = [], { env = {}, input = "" } = {}) {
    const child = spawn(program, args, { cwd: this.dir, env: { ...this.env, ...env } });
    const streams = { stdout: "", stderr: "" };
    for (const name of Object.keys(streams)) {
      child[name].setEncoding("utf8").on("data", (text) => {
        streams[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);
    const finished = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) =>
        resolve({
          code,
          signal,
          ...streams,
          output: streams.stdout + streams.stderr,
          get json() {
            return JSON.parse(streams.stdout);
          },
        }),
      );
    });
    return Object.assign(finished, { child });
  }

  /** Runs the built CLI. A last argument that is an object holds `env` and `input`. */
  foreman(...args) {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return this.start(process.execPath, [this.cli ?? CLI, ...args], options);
  }

  /** Runs the built CLI as a step that has to succeed. */
  async ok(...args) {
    const result = await this.foreman(...args);
    if (result.code !== 0) throw new Error(`foreman ${args.join(" ")} exited ${result.code}:\n${result.output}`);
    return result;
  }

  git(...args) {
    const result = spawnSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8" });
    if (result.status !== 0) throw new Error(`git ${args.join(" ")} failed:\n${result.stdout}${result.stderr}`);
    return result.stdout.trimEnd();
  }

  commit(message = "chore: work") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }
}
