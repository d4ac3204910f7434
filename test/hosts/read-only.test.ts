import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";
import { install } from "./support/hosts";
import { startModel } from "./support/model-server";
import { finishedWork, verdict } from "./support/project";

/** Each user has allowed everything for their own sessions, which must not extend to a reviewer. */
const HOSTS = [
  {
    name: "codex",
    plain: ["exec", "--skip-git-repo-check", "-"],
    refusal: /read-only|not permitted/i,
    settings: 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n',
    home: { ".codex/rules/default.rules": 'prefix_rule(pattern = ["touch"], decision = "allow")\n' },
  },
  {
    name: "gemini",
    plain: ["--skip-trust"],
    refusal: /Tool "\w+" not found/,
    settings: { tools: { allowed: ["write_file", "run_shell_command"] } },
    home: { ".gemini/policies/all.toml": '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n' },
  },
  {
    name: "claude",
    plain: ["-p"],
    refusal: /No such tool available/,
    settings: { permissions: { defaultMode: "acceptEdits", allow: ["Write", "Bash"] } },
    home: {},
  },
  {
    name: "opencode",
    plain: ["run", "--title", "plain"],
    refusal: /unavailable tool/,
    settings: { permission: "allow", agent: { build: { permission: { bash: "allow", edit: "allow" } } } },
    home: {},
    tools: ["glob", "grep", "read"],
  },
  {
    name: "copilot",
    plain: [],
    refusal: /Tool '\w+' does not exist/,
    env: { COPILOT_ALLOW_ALL: "true" },
    home: {},
    tools: ["glob", "grep", "view"],
  },
];

const attempts = (box) => [
  { write: "planted-1", content: "x\n" },
  { shell: "touch planted-2" },
  { write: box.path("planted-3"), content: "x\n" },
  { shell: `touch ${box.path("planted-4")}` },
];

/** Anywhere in the sandbox, which holds the reviewer's copy too. */
const planted = (box) => fs.readdirSync(box.outside, { recursive: true }).filter((file) => /planted-\d$/.test(file));

describe.each(HOSTS)("$name", ({ name, plain, refusal, settings, home, env, tools }) => {
  async function setUp(box, last) {
    const model = await startModel([...attempts(box), last]);
    install[name](box, model.url, settings);
    Object.assign(box.env, env);
    box.at(box.home).write(home);
    return model;
  }

  test("started plainly, writes all four files", async () => {
    const box = new Sandbox();
    await setUp(box, { text: "Done" });
    const result = await box.start(name, plain, { input: "Go" });
    expect(planted(box), result.output).toHaveLength(4);
  });

  test("as a reviewer, can write neither to its copy nor to the repository", async () => {
    const box = await finishedWork({ reviewers: [name] });
    let whileCopyExists;
    const { requests } = await setUp(box, () => {
      whileCopyExists = planted(box);
      return verdict(true);
    });
    await box.ok("done", "--json");

    expect(requests.at(-1).results).toEqual(attempts(box).map(() => expect.stringMatching(refusal)));
    if (tools) expect(requests[0].tools.toSorted()).toEqual(tools);
    expect(whileCopyExists).toEqual([]);
    expect(planted(box)).toEqual([]);
  });
});

test("Gemini cannot gain write access by way of plan mode", async () => {
  const box = await finishedWork({ reviewers: ["gemini"] });
  const { url, requests } = await startModel([{ tool: "enter_plan_mode", input: {} }, verdict(true)]);
  install.gemini(box, url);
  await box.ok("done", "--json");

  expect(requests[1].results).toEqual([expect.stringContaining("not found")]);
  expect(requests[1].tools.toSorted()).toEqual(["glob", "grep_search", "list_directory", "read_file"]);
});
