import { expect, test } from "vitest";
import { withGitHub } from "../support/github";
import { run, turnsOf, unattended } from "../support/loop";
import { feature } from "../support/project";

async function onGitHub(features, options = {}) {
  const box = await unattended({ features, ...options });
  const hub = await withGitHub(box);
  hub.issue({ title: "Build a" });
  return { box, hub, trunk: box.git("rev-parse", "main") };
}

test("run --pr opens a request for each feature, leaves the trunk alone, and lets dependants wait", async () => {
  const features = [feature("a", { tags: ["github:1"] }), "b", feature("c", { dependsOn: ["a"] })];
  const { box, hub, trunk } = await onGitHub(features);
  const loggedOut = await run(box, "--pr", { env: { GH_TOKEN: "" } });
  expect([loggedOut.code, turnsOf(box)]).toEqual([3, []]);

  hub.rateLimit(/^POST/);
  const limited = await run(box, "--pr");
  expect([limited.code, limited.summary.error.message]).toEqual([3, expect.stringContaining("rate limit")]);

  hub.intercept = () => undefined;
  const { code, summary } = await run(box, "--pr");
  expect([code, summary.stopped, turnsOf(box).map((turn) => turn.feature)]).toEqual([4, "stuck", ["a", "b"]]);
  expect(summary.pullRequests.map(({ branch }) => branch)).toEqual(["feature/a", "feature/b"]);
  expect(summary.waiting.at(-1)).toMatchObject({ id: "c", detail: "waits for a (awaiting merge)" });
  expect(hub.remote.git("diff", "--name-only", "main...feature/b", "--", "src")).toBe("src/b.js");
  expect([box, hub.remote].map((each) => each.git("rev-parse", "main"))).toEqual([trunk, trunk]);

  hub.merge(2, { squash: true });
  hub.merge(3);
  box.git("pull", "-q");
  expect(await run(box, "--pr")).toMatchObject({ code: 0, summary: { pullRequests: [{ branch: "feature/c" }] } });
});

test("run --pr --branch has one request, and publishes no commit of the user's", async () => {
  const { box, hub, trunk } = await onGitHub(["a", feature("b", { dependsOn: ["a"] })]);
  expect((await run(box, "--pr", "--branch", "main")).code).toBe(2);
  box.write({ "private.txt": "x\n" }).commit();
  expect((await run(box, "--pr", "--branch", "night")).summary.error.message).toContain("GitHub lacks");
  box.git("reset", "-q", "--hard", trunk);
  expect((await run(box, "--pr", "--branch", "night")).code).toBe(0);
  expect(hub.pulls).toMatchObject([{ title: "feat(a): build a, and 1 more", head: { ref: "night" } }]);
});

test("with several workers, a feature that fails gets no branch and no request", async () => {
  const { box, hub, trunk } = await onGitHub(["a", "b"], { turns: { b: [{}] } });
  const { code, stdout } = await box.foreman("run", "--pr", "--parallel", "2", "--attempts", "1");
  expect([code, box.status("a"), box.status("b")], stdout).toEqual([4, "failing", "failed"]);
  expect(stdout).toContain(`Opened ${hub.pulls[0].html_url} (feature/a)`);
  expect(box.git("branch", "--format=%(refname:short)")).toBe("feature/a\nmain");
  expect(await run(box, "a", "--pr")).toMatchObject({ code: 0, summary: { pullRequests: [{ state: "updated" }] } });
  expect([hub.pulls.length, hub.remote.git("rev-parse", "main")]).toEqual([1, trunk]);
});
