import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { createProgram } from "../cli/commands/program";
import { feature, shop } from "./support/project";
import { CLI, ROOT, Sandbox } from "./support/sandbox";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const FILES = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "*.md"], { cwd: ROOT, encoding: "utf8" })
  .trim()
  .split("\n");
const PACK = FILES.filter((file) => /^(SKILL\.md|(skills|commands|agents)\/)/.test(file));
const withoutFileList = (text) => text.replace(/\nFor installers, .*/s, "");
const frontMatter = (file) => parse(/^---\n(.*?)\n---\n/s.exec(read(file))[1]);

const program = await createProgram([]);
const flagsOf = (command) => [...command.options.flatMap(({ short, long }) => [short, long]), "--help", "-h"];
const PLAYBOOKS = PACK.map((file) => /([^/-]+)(\/SKILL)?\.md$/.exec(file)[1]);

/** What is wrong with each `foreman …` in a text's code spans and code blocks. */
function faultsIn(text) {
  const blocks = [...text.matchAll(/^ *```(\w*)\n(.*?)^ *```/gms)];
  const spans =
    blocks
      .reduce((rest, [block]) => rest.replace(block, ""), text.replace(/(?<!`)``(?!`).*?``/g, ""))
      .match(/`[^`]+`/g) ?? [];
  const lines = blocks
    .filter(([, language]) => /^(sh|bash|ya?ml)$/.test(language))
    .flatMap(([, , code]) => code.split("\n"));
  const calls = [...spans.map((span) => span.slice(1, -1).replace(/\s+/g, " ")), ...lines].flatMap((code) => [
    ...code.replace(/'[^']*'|"[^"]*"/g, "X").matchAll(/(?:^\s*|[$(&|;:=X] |\(|npx )(\/?)foreman([ :])([^#|;&)]*)/g),
  ]);
  return calls.flatMap(([call, slash, separator, rest]) => {
    const words = rest
      .split(" -- ")[0]
      .replace(/^-C \S+/, "")
      .replace(/[[\]]/g, " ")
      .trim()
      .split(/\s+/);
    const [verb, argument] = words;
    if (separator === ":" && !slash) return [];
    if (slash)
      return !/^[a-z]+$/.test(verb) || FILES.includes(`commands/${verb}.md`) ? [] : `${call}: no such slash command`;
    const command = /^[a-z]/.test(verb) ? program.commands.find((each) => each.name() === verb) : program;
    if (!command) return verb === "help" ? [] : `${call}: no such verb`;
    if (verb === "playbook" && /^[a-z]/.test(argument ?? "") && !PLAYBOOKS.includes(argument))
      return `${call}: no such playbook`;
    const inner = command === program ? [] : command.commands;
    const named = /^[a-z]+$/.test(argument ?? "") ? inner.filter((each) => each.name() === argument) : inner;
    if (inner.length > 0 && named.length === 0) return `${call}: no such verb`;
    const known = [command, ...named, program].flatMap(flagsOf);
    return words
      .map((word) => /^--?[a-zA-Z][\w-]*/.exec(word)?.[0])
      .filter((flag) => flag && !known.includes(flag))
      .map((flag) => `${call}: no ${flag}`);
  });
}

describe("every command and flag that the Markdown names exists", () => {
  test.each(FILES)("%s", (file) => {
    expect(faultsIn(read(file))).toEqual([]);
  });

  test.each(PACK)("and so do the flags that stand alone in %s", (file) => {
    const known = [program, ...program.commands.flatMap((each) => [each, ...each.commands])].flatMap(flagsOf);
    expect(
      [...read(file).matchAll(/`(--?[a-z][\w-]*)/g)].map(([, flag]) => flag).filter((flag) => !known.includes(flag)),
    ).toEqual([]);
  });

  test("and a wrong one would be found", () => {
    const text =
      "`foreman finish`, `foreman done --skip`, `/foreman:nxt`, `foreman playbook x`\n```sh\nforeman next --all\n```\n";
    expect(faultsIn(text)).toHaveLength(5);
  });
});

describe("the pack", () => {
  test.each(PACK)("%s is short, says when it applies, and pastes no argument into a shell", (file) => {
    const { description } = frontMatter(file);
    expect(description).toMatch(file.startsWith("commands/") ? /^[A-Z]/ : /^Use when /);
    expect(
      withoutFileList(read(file))
        .split(/\s+/)
        .filter((word) => /\w/.test(word)).length,
    ).toBeLessThan(500);
    expect(read(file)).not.toMatch(/!`|\$ARGUMENTS|\$\d|\$\{|\{baseDir\}/);
  });

  test("has one router for both hosts, which names every command and a program that is there", () => {
    expect(read("SKILL.md").replaceAll("skills/foreman/scripts/", "scripts/")).toBe(
      withoutFileList(read("skills/foreman/SKILL.md")),
    );
    expect(fs.existsSync(path.join(ROOT, /folder>\/(\S+\.cjs)/.exec(read("SKILL.md"))[1]))).toBe(true);
    const routed = [...read("SKILL.md").matchAll(/^\| `(\w+)` \|/gm)].map(([, verb]) => `commands/${verb}.md`);
    expect(routed.sort()).toEqual(PACK.filter((file) => file.startsWith("commands/")).sort());
  });

  test("has one version", () => {
    const versions = ["package.json", ".claude-plugin/plugin.json", "openclaw.plugin.json"].map(
      (file) => JSON.parse(read(file)).version,
    );
    expect([...new Set(versions.filter(Boolean))]).toHaveLength(1);
  });

  test("tells ClawHub which OpenClaw it was tested with", () => {
    const { compat, build } = JSON.parse(read("package.json")).openclaw;
    const tested = JSON.parse(read("test/hosts/openclaw/package-lock.json")).packages["node_modules/openclaw"].version;
    expect([compat.pluginApi, build.openclawVersion]).toEqual([expect.stringMatching(/^>=\d/), tested]);
  });

  test("gives the reviewer and the planner no tool that writes", () => {
    for (const role of ["reviewer", "planner"]) expect(frontMatter(`agents/${role}.md`).tools).toBe("Read, Grep, Glob");
  });

  test("can be printed whole by the CLI, outside any project", async () => {
    const box = new Sandbox();
    const names = (await box.ok("playbook", "--json")).json.playbooks.map(({ name }) => name);
    expect(names.toSorted()).toEqual(PLAYBOOKS.filter((name) => !["SKILL", "foreman"].includes(name)).sort());
    expect(read("commands/next.md")).toContain((await box.ok("playbook", "next")).stdout);
    expect(await box.foreman("playbook", "nxt")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Did you mean next?"),
    });
  });
});

describe("the bundle", () => {
  const built = path.dirname(CLI);
  const names = fs.readdirSync(built).sort();

  test("is named file by file in skills/foreman/SKILL.md, for installers that copy nothing else", () => {
    expect([...new Set(read("skills/foreman/SKILL.md").match(/(?<=scripts\/)[\w.-]+/g))].sort()).toEqual(names);
  });

  test.each(names)("%s can be read by a person or a scanner, and runs no code from a string", (name) => {
    const text = fs.readFileSync(path.join(built, name), "utf8");
    expect(Buffer.byteLength(text)).toBeLessThan(1024 * 1024);
    expect(text.length / text.split("\n").length).toBeLessThan(100);
    expect(text.match(/\beval\(|\bnew Function\(|require\("(node:)?vm"\)/g)).toBeNull();
  });

  test("serves the daily commands from its core alone (see CORE in scripts/bundle.mjs)", async () => {
    const box = await shop({ features: [feature("a")], claim: false });
    const probe = path.join(box.outside, "loaded.cjs");
    box.write({ [probe]: 'process.on("exit", () => console.error(JSON.stringify(Object.keys(require.cache))));' });
    for (const verb of ["status", "context", "next"]) {
      const { code, stderr } = await box.start(process.execPath, ["--require", probe, CLI, verb]);
      const loaded = JSON.parse(stderr.trim().split("\n").at(-1)).filter((file) => file !== probe);
      expect([verb, code, loaded.map((file) => path.basename(file, ".cjs")).sort()]).toEqual([
        verb,
        0,
        ["core", ...(verb === "next" ? ["core-next"] : []), "foreman", "lib-commander", "lib-zod-mini"],
      ]);
    }
  });

  test("--check names stale, missing and left-over files, and a rebuild removes only its own", async () => {
    const box = new Sandbox();
    const bundle = (...flags) =>
      box.start(process.execPath, [path.join(ROOT, "scripts/bundle.mjs"), box.dir, ...flags]);
    fs.cpSync(built, box.dir, { recursive: true });
    box.write({ "old.cjs": box.read("gate.cjs"), "gate.cjs": "", "loop.cjs": null, "mine.cjs": "" });
    const { code, stderr } = await bundle("--check");
    expect([code, stderr.match(/\w+\.cjs/g).sort()]).toEqual([1, ["gate.cjs", "loop.cjs", "mine.cjs", "old.cjs"]]);
    await bundle();
    expect(fs.readdirSync(box.dir).sort()).toEqual([...names, "mine.cjs"].sort());
    box.write({ "mine.cjs": null });
    expect((await bundle("--check")).code).toBe(0);
  });
});

test("Windows and macOS can check out every file, and get the same line ends", () => {
  const listing = execFileSync("git", ["ls-files", "-z", "--stage", "--eol"], { cwd: ROOT, encoding: "utf8" });
  const entries = listing.split("\0").filter(Boolean);
  const names = entries.map((entry) => entry.split("\t").at(-1));
  // Of Windows' 260 characters, 140 are left for the folder of the clone.
  const unfit = /[<>:"|?*\\]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)|.{121}/i;
  expect(names.filter((name) => unfit.test(name))).toEqual([]);
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(new Set(names).size);
  const isLink = (entry) => entry.startsWith("120000");
  expect(entries.filter((entry) => isLink(entry) || !/attr\/(-text|.*eol=lf)/.test(entry))).toEqual([]);
});
