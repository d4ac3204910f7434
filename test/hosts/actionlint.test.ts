import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { ROOT, Sandbox, which } from "../support/sandbox";

const WORKFLOW = fs.readFileSync(path.join(ROOT, "ai-template/github/foreman.yml"), "utf8");
const ACTION = fs.readFileSync(path.join(ROOT, "action.yml"), "utf8");

describe.skipIf(!which("actionlint") && !process.env.CI)("actionlint", () => {
  function lint(workflow) {
    expect(which("actionlint"), "actionlint is not installed: .ci/run installs it").toBeDefined();
    return new Sandbox().start(which("actionlint"), ["-"], { input: workflow });
  }

  test("passes the workflow", async () => {
    expect(await lint(WORKFLOW)).toMatchObject({ code: 0, output: "" });
  });

  test.each(["examples/github-workers.yml", ".github/workflows/test.yml"])("passes %s", async (file) => {
    expect(await lint(fs.readFileSync(path.join(ROOT, file), "utf8"))).toMatchObject({ code: 0, output: "" });
  });

  test("passes a workflow that gives the action every input, and would not pass a wrong one", async () => {
    const box = new Sandbox().write({ "action.yml": ACTION, "action/main.cjs": "" });
    box.git("init", "-q");
    const using = (inputs) => {
      const steps = [
        { id: "foreman", uses: "./", with: inputs },
        { run: "echo ${{ steps.foreman.outputs.exit-code }}" },
      ];
      const workflow = {
        on: ["push", "pull_request", "merge_group"],
        jobs: { a: { "runs-on": "ubuntu-latest", steps } },
      };
      return box.write({ ".github/workflows/a.yml": stringify(workflow) }).start(which("actionlint"));
    };
    const all = Object.fromEntries(Object.keys(parse(ACTION).inputs).map((name) => [name, "true"]));
    expect(await using(all)).toMatchObject({ code: 0, output: "" });
    expect(await using({ bass: "main" })).toMatchObject({ code: 1, output: expect.stringContaining('"bass"') });
  });
});
