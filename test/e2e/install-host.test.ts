import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withBlock, withoutBlock } from "../../cli/setup/install/instructions";
import { CLI, Sandbox } from "../support/sandbox";

const project = (files = {}) => new Sandbox("my shop").write({ "ai/feature_list.json": { features: [] }, ...files });
const skill = (box, host = "codex") => box.at(`${box.home}/.${host}/skills/foreman`);

/** Stands in for a host's `skills install <folder>`, and leaves a record of its own as OpenClaw does. */
const installer = (host) => `#!/bin/sh
echo "$1 $2 $4" >> "$HOME/calls"
mkdir -p "$HOME/.${host}/skills" && cp -R "$3" "$HOME/.${host}/skills/foreman"
echo "$3" > "$HOME/.${host}/skills/foreman/.origin"
`;

const pack = (box, version, more = {}) =>
  box.at("../pack").write({
    "skills/foreman/SKILL.md": version,
    "skills/foreman/scripts/foreman.cjs": `#!/usr/bin/env node\n// ${version}\n`,
    "skills/foreman/node_modules/x/index.js": "",
    ...more,
  });

describe("the skill folder", () => {
  test.each(["codex", "hermes", "openclaw", "gemini"])("%s: in, twice, and out", async (host) => {
    const box = project();
    if (["openclaw", "gemini"].includes(host)) box.write({ [`${box.bin}/${host}`]: installer(host) });
    const file = host === "gemini" ? "GEMINI.md" : "AGENTS.md";
    await box.ok("install", host);
    expect(skill(box, host).read("SKILL.md")).toMatch(/^name: foreman$/m);
    expect(box.read(file)).toMatch(/foreman context.*foreman next/s);
    const written = () => [box.path(file), skill(box, host).path("SKILL.md")].map((one) => fs.statSync(one).mtimeMs);
    const first = written();
    expect((await box.ok("install", host)).stdout).toContain("Nothing changed");
    expect(written()).toEqual(first);
    if (host === "openclaw") expect(box.read(`${box.home}/calls`)).toBe("skills install --global\n");
    await box.ok("uninstall", host);
    expect([box.exists(file), skill(box, host).exists(".")]).toEqual([false, false]);
    expect((await box.ok("uninstall", host, "--json")).json.changed).toBe(false);
  });

  test("outside a project only the skill is installed, and that lone copy can install another", async () => {
    const box = new Sandbox();
    expect((await box.ok("install", "codex")).stdout).toContain("no foreman project here");
    expect(box.names()).toEqual([]);
    const lone = skill(box).path("scripts/foreman.cjs");
    expect((await box.start(lone, ["install", "hermes"])).code).toBe(0);
    expect(skill(box, "hermes").names()).toEqual(skill(box).names());
    expect(skill(box, "hermes").exists("scripts/NOTICES.txt")).toBe(true);
    expect(await box.start(lone, ["install"])).toMatchObject({ code: 3, stderr: expect.stringContaining("--from") });
  });

  test("an upgrade from a git URL replaces our files and keeps the user's", async () => {
    const box = project();
    const source = pack(box, "one", { "skills/foreman/old/gone.md": "" });
    await box.ok("install", "codex", "--from", "../pack");
    expect(skill(box).exists("node_modules")).toBe(false);
    skill(box).write({ "mine.md": "mine" });
    pack(box, "two", { "skills/foreman/old": null }).git("init", "-q");
    source.commit();
    expect((await box.ok("install", "codex", "--from", `file://${source.dir}`, "--json")).json.files).toBe("updated");
    expect([skill(box).read("SKILL.md"), skill(box).exists("old")]).toEqual(["two", false]);
    await box.ok("uninstall", "codex");
    expect(skill(box).names()).toEqual(["mine.md"]);
  });

  test.each(["install", "uninstall"])("%s leaves a folder that is not ours, unless forced", async (verb) => {
    const box = project();
    skill(box).write({ "theirs.md": "theirs" });
    expect(await box.foreman(verb, "codex")).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
    expect([skill(box).names(), box.exists("AGENTS.md")]).toEqual([["theirs.md"], false]);
    await box.ok(verb, "codex", "-f");
    expect(
      skill(box)
        .at("..")
        .names()
        .filter((name) => name.includes("theirs")),
    ).toEqual([]);
  });

  test("a host that fails gets its old folder back, even under --force", async () => {
    const box = project();
    box.write({ [`${box.bin}/openclaw`]: "#!/bin/sh\necho blocked by policy >&2; exit 1\n" });
    skill(box, "openclaw").write({ "SKILL.md": "theirs" });
    const result = await box.foreman("install", "openclaw", "--force");
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining("blocked by policy") });
    expect([skill(box, "openclaw").read("SKILL.md"), box.exists("AGENTS.md")]).toEqual(["theirs", false]);
  });
});

test.each([
  [["install", "codx"], 2, "Did you mean codex?"],
  [["uninstall", "claude-code"], 2, "Did you mean claude?"],
  [["install", "codex", "--from", "nowhere"], 2, "neither a folder nor a git URL"],
  [["install", "codex", "--from", "."], 2, "does not hold foreman's skill"],
  [["install", "codex", "--from", `file://${path.dirname(CLI)}/none`], 3, "Could not clone"],
  [["install", "openclaw"], 3, "npm install -g openclaw"],
  [["install", "-f", "--from", "../pack"], 3, "@anthropic-ai/claude-code"],
  [["uninstall"], 3, "@anthropic-ai/claude-code"],
])("case %# of bad input writes nothing", async (args, code, words) => {
  const box = project();
  pack(box, "one", { ".claude-plugin/marketplace.json": {} });
  expect(await box.foreman(...args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
  expect([fs.readdirSync(box.home), box.exists("AGENTS.md")]).toEqual([[".gitconfig"], false]);
});

describe("the block", () => {
  test("stays until its last host goes, and then the bytes are back", async () => {
    const original = "\ufeff# Rules\r\nNo final newline";
    const box = project({ "AGENTS.md": original });
    await box.ok("install", "codex");
    await box.ok("install", "hermes");
    await box.ok("uninstall", "codex");
    expect(box.read("AGENTS.md")).toContain("foreman next");
    expect(box.read("AGENTS.md")).not.toMatch(/[^\r]\n/);
    await box.ok("uninstall", "hermes");
    expect(box.read("AGENTS.md")).toBe(original);
  });

  test.each([["mine\n"], [null]])("goes through a link to a file that holds %j", async (content) => {
    const box = project({ "CLAUDE.md": content });
    fs.symlinkSync("CLAUDE.md", box.path("AGENTS.md"));
    await box.ok("install", "codex");
    expect(box.read("CLAUDE.md")).toContain("foreman next");
    await box.ok("uninstall", "codex");
    expect(fs.readlinkSync(box.path("AGENTS.md"))).toBe("CLAUDE.md");
    expect(box.exists("CLAUDE.md") ? box.read("CLAUDE.md") : null).toBe(content);
  });

  const add = (text, host = "codex") => withBlock(text, host, "one\ntwo\n", "AGENTS.md");
  const remove = (text, host = "codex") => withoutBlock(text, host, "AGENTS.md");
  const whole = add("mine\n");

  test.each([
    ["install", whole.replace("<!-- foreman:end -->", "")],
    ["install", whole + whole],
    ["install", whole.replace("hosts=", "")],
    ["uninstall", whole.replace(/<!-- foreman:begin.*/, "")],
  ])("damage %# stops %s", async (verb, text) => {
    const box = project({ "AGENTS.md": text });
    expect(await box.foreman(verb, "codex")).toMatchObject({ code: 2, stderr: expect.stringContaining("damaged") });
    expect([box.read("AGENTS.md"), skill(box).exists(".")]).toEqual([text, false]);
  });

  const piece = fc.oneof(fc.constantFrom("\n", "\r\n", "\r", "\ufeff", "<!--", "$&"), fc.string({ unit: "binary" }));
  const anyText = fc.array(piece).map((pieces) => pieces.join(""));
  const anyFile = fc.option(anyText, { nil: undefined });

  test("any file comes back exactly, and twice is once", () => {
    fc.assert(
      fc.property(anyFile, (text) => {
        expect(add(add(text))).toBe(add(text));
        expect(remove(add(text))).toBe(text);
        expect(remove(remove(add(add(text), "hermes")), "hermes")).toBe(text);
      }),
    );
  });

  test("text added since stays, on lines of its own", () => {
    fc.assert(
      fc.property(anyFile, anyText, anyText, (text, above, below) => {
        const gap = !text || text.endsWith("\n") ? "" : text.includes("\r\n") ? "\r\n" : "\n";
        expect(remove(`${above}\n${add(text)}x${below}`)).toBe(`${above}\n${text ?? ""}${gap}x${below}`);
      }),
    );
  });
});
