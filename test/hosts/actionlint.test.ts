import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { shop, TOTAL_WORK } from "../support/project";
import { ROOT, Sandbox, which } from "../support/sandbox";

const WORKFLOW = fs.readFileSync(path.join(ROOT, "ai-template/github/foreman.yml"), "utf8");
const { steps } = parse(WORKFLOW).jobs.verify;

describe.skipIf(!which("actionlint") && !process.env.CI)("actionlint", () => {
  function lint(workflow) {
    expect(which("actionlint"), "actionlint is not installed: .ci/run installs it").toBeDefined();
    return new Sandbox().start(which("actionlint"), ["-"], { input: workflow });
  }

  test("passes the workflow", async () => {
    expect(await lint(WORKFLOW)).toMatchObject({ code: 0, output: "" });
  });

  test("passes the matrix of workers", async () => {
    const workers = fs.readFileSync(path.join(ROOT, "examples/github-workers.yml"), "utf8");
    expect(await lint(workers)).toMatchObject({ code: 0, output: "" });
  });

  test("would not pass the workflow with a branch's name in the script", async () => {
    const { code, output } = await lint(WORKFLOW.replace("$BASE", `\${{ github.head_ref }}`));
    expect([code, output]).toEqual([1, expect.stringContaining("untrusted")]);
  });
});

test("no script of the workflow holds an expression", () => {
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

test("the workflow's last step passes honest work and fails a secret, whatever the base branch is called", async () => {
  const box = await shop();
  const BASE = "$(false);x";
  box.git("update-ref", `refs/remotes/origin/${BASE}`, "HEAD");
  await box.write(TOTAL_WORK).ok("done");
  const run = async () => (await box.start("bash", ["-ec", steps.at(-1).run], { env: { BASE } })).code;
  expect(await run()).toBe(0);
  box.write({ ".env": "KEY=1\n" }).commit();
  expect(await run()).toBe(1);
});
