import { expect, test } from "vitest";
import { install } from "./support/hosts";
import { startModel } from "./support/model-server";
import { finishedWork, statusOf } from "./support/project";

/** Has the real Codex run `foreman done` in its workspace sandbox, and returns what the model was then told. */
async function doneInsideCodex(config, flags) {
  const box = await finishedWork(config);
  const model = await startModel([
    { shell: "foreman done > ../tmp/said 2>&1; echo exit $? >> ../tmp/said" },
    { text: "Ended" },
  ]);
  install.codex(box, model.url);
  await box.start("codex", ["exec", "--sandbox", "workspace-write", ...flags, "-"], { input: "Finish" });
  return { box, said: box.read("../tmp/said") };
}

test("inside Codex's sandbox, `done` says at once what stands in the way, and the remedy", async () => {
  const { box, said } = await doneInsideCodex({ reviewers: ["gemini"] }, []);
  expect(said).toMatch(/no reviewer can reach a model, and git cannot commit[\s\S]*outside the sandbox[\s\S]*exit 3/);
  expect([said.includes("Running"), statusOf(box)]).toEqual([false, "failing"]);
});

test("with the flags that the remedy gives, it commits", async () => {
  const { box, said } = await doneInsideCodex({ tier: "light" }, [
    "--add-dir",
    ".git",
    "-c",
    "sandbox_workspace_write.network_access=true",
  ]);
  expect([statusOf(box), box.git("status", "--porcelain")], said).toEqual(["passing", ""]);
});
