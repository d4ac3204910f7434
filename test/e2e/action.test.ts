import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { lacks } from "../support/platform";
import { feature, shop } from "../support/project";
import { CLI, ROOT, Sandbox } from "../support/sandbox";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const ACTION = parse(read("action.yml"));
const BASE = "$(false);x";
const PULL_REQUEST = { pull_request: { base: { ref: BASE } } };
const TOKEN = "dummy-token";

let origin;
let commits;
beforeAll(async () => {
  const features = [feature("a", { acceptance: ["run: `test -f a.txt`"], tags: ["tier:light"] })];
  const checks = { test: 'test -f installed && test -z "$INPUT_TOKEN"' };
  origin = await shop({ files: { ".gitignore": "installed\n", installed: "" }, features, checks, claim: false });
  const start = origin.write({ "ai/init.sh": "touch installed\n" }).commit();
  origin.git("branch", BASE);
  origin.git("switch", "-q", "-c", "work");
  await origin.ok("next");
  await origin.write({ "a.txt": "a\n" }).ok("done");
  const honest = origin.git("rev-parse", "HEAD");
  origin.write({ ".env": "KEY=1\n" }).commit();
  commits = { start, honest, secret: origin.commit() };
});

/** Runs the entry as a runner does: from a copy of this repository, with action.yml's defaults as variables. */
async function runAction({ box = new Sandbox(), sha = commits.honest, name = "pull_request", ...options } = {}) {
  const { event = PULL_REQUEST, inputs = {}, server = `file://${origin.outside}` } = options;
  const outside = (file) => path.join(box.outside, file);
  box.write({
    [outside(ACTION.runs.main)]: read(ACTION.runs.main),
    [outside("skills/foreman/scripts/foreman.cjs")]: `require(${JSON.stringify(CLI)});`,
    [outside("event.json")]: event,
    [outside("output")]: "",
  });
  const given = { token: TOKEN, ...inputs };
  const variables = Object.entries(ACTION.inputs).map(([key, { default: value = "" }]) => [
    `INPUT_${key.toUpperCase()}`,
    given[key] ?? value,
  ]);
  const env = {
    ...Object.fromEntries(variables),
    GITHUB_ACTIONS: "true",
    GITHUB_WORKSPACE: box.dir,
    GITHUB_SERVER_URL: server,
    GITHUB_REPOSITORY: "work",
    GITHUB_SHA: sha,
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: outside("event.json"),
    GITHUB_OUTPUT: outside("output"),
    GITHUB_STEP_SUMMARY: outside("summary"),
  };
  const { code, output } = await box.start(process.env.ACTION_NODE ?? process.execPath, [outside(ACTION.runs.main)], {
    env,
  });
  return { code, output, outputs: box.read(outside("output")), box };
}

function shallowClone() {
  const box = new Sandbox();
  box.git("clone", "-q", "--depth=1", `file://${origin.dir}`, ".");
  return box;
}

test("as the only step, it checks out, installs and verifies a pull request", async () => {
  const { code, output, outputs, box } = await runAction();
  expect([code, outputs], output).toEqual([0, "exit-code=0\n"]);
  expect(output).toContain(`Comparing with ${commits.start}`);
  expect(box.read("../summary")).toContain("foreman");
  expect(box.read(".git/config")).not.toMatch(/extraheader/i);
});

test("it deepens a shallow checkout and fails a secret, unless it only reports", async () => {
  const box = shallowClone();
  const annotated = { output: expect.stringMatching(/^::error .*file=\.env/m), outputs: "exit-code=1\n" };
  expect(await runAction({ box })).toMatchObject({ code: 1, ...annotated });
  expect(await runAction({ box, inputs: { "report-only": "true" } })).toMatchObject({ code: 0, ...annotated });
});

test("it finds the base of each event, and passes its inputs on", async () => {
  const box = shallowClone();
  const push = (ref, before) => ({ name: "push", event: { ref, before, repository: { default_branch: "main" } } });
  const cases = [
    [{ name: "merge_group", event: { merge_group: { base_sha: commits.start } } }, 1, commits.start],
    [push("refs/heads/work", commits.secret), 1, commits.start],
    [push("refs/heads/main", commits.honest), 0, commits.honest],
    [{ ...push("refs/heads/main", commits.honest), inputs: { strict: "True" } }, 1, commits.honest],
    [{ ...push("refs/heads/main", "0".repeat(40)), inputs: { strict: "true" } }, 0, "no base"],
    [{ inputs: { base: "origin/main" } }, 1, commits.start],
    [{ inputs: { base: "none", install: "false" } }, 1, "::error title=foreman%3A red"],
    [{ inputs: { base: "none", install: "false", checks: "false" } }, 0, "no base"],
  ];
  for (const [options, code, text] of cases) {
    box.write({ installed: null });
    expect(await runAction({ box, ...options }), JSON.stringify(options)).toMatchObject({
      code,
      output: expect.stringContaining(text),
    });
  }
});

test("what stops it early is an annotation with a remedy", async () => {
  const box = shallowClone().write({ "ai/init.sh": "exit 1\n" });
  const cases = [
    [{ inputs: { strict: "yes" } }, 2, "true or false"],
    [{ inputs: { "working-directory": "nowhere" } }, 2, "Correct working-directory"],
    [{ name: "pull_request_target" }, 2, "on: pull_request"],
    [{ inputs: { base: "gone" } }, 3, "fetch-depth: 0"],
    [{}, 3, "install: false"],
    [{ inputs: { "report-only": "true" } }, 0, "install: false"],
  ];
  for (const [options, code, remedy] of cases)
    expect(await runAction({ box, ...options })).toMatchObject({
      code,
      output: expect.stringMatching(`::error .*${remedy}`),
    });
});

test("it sends the token once, even where actions/checkout has stored one", async () => {
  const seen = [];
  const listener = http.createServer((request, response) => {
    seen.push(request.headersDistinct.authorization);
    response.writeHead(404).end();
  });
  await new Promise((resolve) => listener.listen(0, "127.0.0.1", resolve));
  const server = `http://127.0.0.1:${listener.address().port}`;
  const box = shallowClone();
  box.git("remote", "set-url", "origin", `${server}/work`);
  box.git("config", `http.${server}/.extraheader`, "AUTHORIZATION: basic stored");
  const { code } = await runAction({ box, server });
  listener.close();
  expect([code, seen]).toEqual([3, [[`Basic ${btoa(`x-access-token:${TOKEN}`)}`]]]);
});

test("the template needs nothing that a fork lacks, and runs in a merge queue", () => {
  const template = read("ai-template/github/foreman.yml");
  expect([template.match(/vars\.|secrets\./), Object.keys(parse(template).on)]).toEqual([
    null,
    ["pull_request", "merge_group"],
  ]);
});

test("a project that began in an empty folder gets its bootstrap with the first pass, and keeps the user's lines", async () => {
  const box = new Sandbox();
  await box.ok("init", "A shop");
  await box.ok("add", "a", "Start", "--run", "test -f package.json", "--tier", "light");
  box.edit("ai/init.sh", /echo "No dev .*/, "./serve").commit();
  await box.ok("next");
  await box.write({ "package.json": { name: "shop", scripts: { dev: "node ." } } }).ok("done");
  expect(box.git("show", "HEAD:ai/init.sh")).toMatch(/bootstrap\)\n {4}npm install\n.*\.\/serve\n.*No build command/s);
  expect(box.git("status", "--porcelain")).toBe("");
  if (!lacks("file modes")) expect(fs.statSync(box.path("ai/init.sh")).mode & 0o100).toBe(0o100);
});
