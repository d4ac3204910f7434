import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const BUNDLER = fileURLToPath(new URL("../../scripts/bundle.mjs", import.meta.url));

/** A scratch folder with a HOME of its own and the CLI built from today's source. It is removed on exit. */
export class Workbench {
  /** The Node that runs the CLI. */
  node = process.execPath;
  /** What the last program wrote to stderr. */
  lastErrors = "";

  constructor() {
    this.outside = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "foreman-bench-")));
    process.on("exit", () => fs.rmSync(this.outside, { recursive: true, force: true }));
    const [dir, home, bin, tmp, cli] = ["work", "home", "bin", "tmp", "cli"].map((name) =>
      path.join(this.outside, name),
    );
    for (const folder of [dir, home, bin, tmp]) fs.mkdirSync(folder);
    execFileSync(process.execPath, [BUNDLER, cli], { stdio: "inherit" });
    Object.assign(this, { dir, bin, cli: path.join(cli, "foreman.cjs"), spanFile: path.join(this.outside, "spans") });
    this.env = {
      HOME: home,
      TMPDIR: tmp,
      PATH: [bin, process.env.PATH].join(path.delimiter),
      GIT_CONFIG_NOSYSTEM: "1",
      npm_config_update_notifier: "false",
    };
    this.write({ "../home/.gitconfig": "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n" });
  }

  /** Writes each file, an object as JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const file = path.resolve(this.dir, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
  }

  /** Returns the output. A failure throws, since the time of a failed run means nothing. */
  run(program, ...args) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: this.dir, env: this.env, encoding: "utf8" });
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} exited ${status}:\n${stdout}${stderr}`);
    this.lastErrors = stderr;
    return stdout.trim();
  }

  foreman(...args) {
    return this.run(this.node, this.cli, ...args);
  }

  /** From now on, records a span for each run of a program that is found on PATH. The CLI itself is not found so. */
  watch(name, file = this.run("sh", "-c", `command -v ${name}`)) {
    const script = `#!/usr/bin/env bash
start=\${EPOCHREALTIME:?bash 5 is needed}
'${file}' "$@"
status=$?
words="${name} $*"
printf '%s\\t%s\\t%s\\0' "$start" "$EPOCHREALTIME" "\${words:0:400}" >> '${this.spanFile}'
exit $status
`;
    fs.writeFileSync(path.join(this.bin, name), script, { mode: 0o755 });
  }

  /** The runs of watched programs during `action`, with times in milliseconds. */
  spansOf(action) {
    fs.writeFileSync(this.spanFile, "");
    action();
    const records = fs.readFileSync(this.spanFile, "utf8").split("\0").slice(0, -1);
    return records
      .map((record) => record.split("\t"))
      .map(([start, end, command]) => ({ start: start * 1000, end: end * 1000, command }));
  }
}
