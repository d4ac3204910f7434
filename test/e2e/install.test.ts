import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { WINDOWS } from "../support/platform";
import { readmeLine } from "../support/readme";
import { CLI, ROOT, Sandbox } from "../support/sandbox";

const DEMO = path.join(ROOT, "examples/demo.mjs");
const BUNDLE = "skills/foreman/scripts";
const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));

/** What a clone would hold once today's source is bundled and committed. */
function repositoryCopy() {
  const box = new Sandbox("foreman");
  const listing = execFileSync("git", ["-c", `safe.directory=${ROOT}`, "ls-files", "-z"], {
    cwd: ROOT,
    env: box.env,
    encoding: "utf8",
  });
  for (const file of listing.split("\0")) {
    if (file && fs.existsSync(path.join(ROOT, file))) fs.cpSync(path.join(ROOT, file), box.path(file));
  }
  fs.cpSync(path.dirname(CLI), box.path(BUNDLE), { recursive: true });
  box.git("init", "-q");
  box.commit();
  return box;
}

/** Someone with no git identity, no AI CLI and an empty npm cache, whose `foreman` on PATH only fails. */
function newcomer() {
  const box = new Sandbox();
  return box.write({
    [path.join(box.home, ".gitconfig")]: null,
    [path.join(box.bin, "foreman")]: "#!/bin/sh\nexit 97\n",
  });
}

async function succeeds(started) {
  const result = await started;
  expect(result.code, result.output).toBe(0);
  return result;
}

/** Runs an `npm i -g` line. */
async function install(user, line) {
  const prefix = path.join(user.outside, "prefix");
  await succeeds(user.start("sh", ["-c", line], { env: { npm_config_prefix: prefix } }));
  const program = path.join(prefix, WINDOWS ? "foreman.cmd" : "bin/foreman");
  const script = path.join(prefix, WINDOWS ? "" : "lib", "node_modules", manifest.name, "bin/foreman");
  expect(fs.realpathSync(WINDOWS ? script : program)).toBe(script);
  expect((await succeeds(user.start(program, ["--version"]))).stdout.trim()).toBe(manifest.version);
  return script;
}

/** Looks at the repository that the demo left, and not only at what it printed. */
function expectVerifiedCommit(user, { stdout }) {
  const shop = user.at(/^The project is kept in (.+)$/m.exec(stdout)[1]);
  expect(stdout).toContain("250 !== 750");
  expect(shop.git("log", "--format=%s")).toBe("feat(cart): add up the cart\nchore: start the shop");
  expect(shop.git("status", "--porcelain")).toBe("");
  expect(shop.git("show", "HEAD:src/total.js")).toContain("line.quantity");

  const receipts = shop.git("ls-tree", "--name-only", "HEAD", "ai/receipts/").split("\n");
  expect(receipts).toHaveLength(1);
  const receipt = shop.json(receipts[0]);
  expect(receipt).toMatchObject({ feature: "cart.total", tier: "light", attempts: 2 });
  expect(receipt.checks[0].tests).toMatchObject({ passed: 3, failed: 0 });
  expect(receipt.files["src/total.js"]).toBe(shop.git("rev-parse", "HEAD:src/total.js"));
}

let source;
beforeAll(() => {
  source = repositoryCopy();
});

describe("the demo", () => {
  test("runs in a fresh clone, with nothing installed", async () => {
    const user = newcomer();
    user.git("clone", "-q", source.dir, ".");
    expectVerifiedCommit(
      user,
      await succeeds(user.start("sh", ["-c", readmeLine("npm run demo").replace("#", "-- --keep #")])),
    );
    expect(user.git("status", "--porcelain", "--ignored")).toBe("");
  });

  test("fails, and cleans up, when the broken attempt is let through", async () => {
    const user = newcomer().write({ lenient: "#!/usr/bin/env node\n" });
    const result = await user.start("node", [DEMO], { env: { FOREMAN_BIN: "./lenient" } });
    expect(result.code).toBe(1);
    expect(result.stderr).toContain("`foreman done` ended with 0, not 1");
    expect(fs.readdirSync(user.env.TMPDIR)).toEqual([]);
  });
});

describe("the packed tarball", () => {
  let packed;
  beforeAll(async () => {
    [packed] = (await succeeds(source.start("npm", ["pack", "--json", "--pack-destination", source.outside]))).json;
  });

  test("holds the program, what both hosts load and the licences, and nothing else", () => {
    const pack = ["skills", "agents", "commands", "plugin", ".claude-plugin", "SKILL.md", "openclaw.plugin.json"];
    const rest = [
      "LICENSE",
      "README.md",
      "ai-template/foreman.schema.json",
      "ai-template/github/foreman.yml",
      "bin/foreman",
      "bin/foreman.cmd",
      "package.json",
    ];
    const files = packed.files.map((file) => file.path);
    expect(files.sort()).toEqual([...source.git("ls-files", ...pack).split("\n"), ...rest].sort());
    expect(files).toEqual(
      expect.arrayContaining([
        `${BUNDLE}/NOTICES.txt`,
        `${BUNDLE}/foreman.cjs`,
        `${BUNDLE}/gate.cjs`,
        ...manifest.openclaw.extensions.map((entry) => path.posix.normalize(entry)),
      ]),
    );
  });

  test("installs offline, and does the main job", async () => {
    const user = newcomer();
    const env = { FOREMAN_BIN: await install(user, `npm i -g '${path.join(source.outside, packed.filename)}'`) };
    expectVerifiedCommit(user, await succeeds(user.start("node", [DEMO, "--keep"], { env })));
  });
});

describe("a git URL", () => {
  test("installs offline, and does the main job", async () => {
    const user = newcomer();
    const env = { FOREMAN_BIN: await install(user, readmeLine("npm i -g", pathToFileURL(source.dir).href)) };
    expectVerifiedCommit(user, await succeeds(user.start("node", [DEMO, "--keep"], { env })));
  });

  test("meets no script that makes npm build the package first", () => {
    expect(Object.keys(manifest.scripts).filter((name) => /^(build|prepare|prepack|.*install)$/.test(name))).toEqual(
      [],
    );
  });
});
