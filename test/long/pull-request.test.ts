import { expect, test } from "vitest";
import { bodyWith } from "../../cli/features/pulls/text";
import { withGitHub } from "../support/github";
import { unattended } from "../support/loop";
import { feature } from "../support/project";

async function onGitHub() {
  const box = await unattended({ features: [feature("a", { tags: ["github:1"] })] });
  const hub = await withGitHub(box);
  hub.issue({ title: "Build a" });
  return { box, hub, trunk: box.git("rev-parse", "main") };
}

test("done --pr keeps the commit while GitHub is out of reach, and then opens one request and updates it", async () => {
  const { box, hub, trunk } = await onGitHub();
  await box.ok("next");
  box.write({ "src/a.js": "// a\n" });
  const onTrunk = await box.foreman("done", "--pr");
  expect([onTrunk.code, box.calls(), onTrunk.output]).toEqual([2, [], expect.stringContaining("next --branch")]);

  await box.ok("next", "--branch");
  const loggedOut = await box.foreman("done", "--pr", "--json", { env: { GH_TOKEN: "" } });
  const commit = box.git("rev-parse", "HEAD");
  expect(loggedOut).toMatchObject({ code: 3, json: { outcome: "passed", commit, pullRequest: null } });
  expect(loggedOut.json.remedy).toContain("gh auth login");

  expect((await box.ok("done", "--pr", "--json")).json.pullRequest).toMatchObject({ number: 2, state: "opened" });
  const [pull] = hub.pulls;
  expect(pull).toMatchObject({ title: "feat(a): build a", head: { sha: commit }, base: { ref: "main" } });
  expect(pull.body).toMatch(/a works.*^Closes #1$/ms);

  pull.body = `Before\r\n\r\n${pull.body.replaceAll("\n", "\r\n")}\r\n\r\nAfter $&`;
  await box.write({ "src/b.js": "// b\n" }).ok("done", "--adhoc", "chore: add b", "--pr");
  expect(pull.body).toMatch(/^Before\r\n.*a works.*add b.*Closes #1.*\r\nAfter \$&$/s);
  expect((await box.ok("done", "--adhoc", "chore: add b", "--pr")).stdout).toContain("Updated");
  expect([hub.pulls.length, pull.body.match(/Closes/g).length, box.calls().length]).toEqual([1, 1, 2]);
  expect(hub.remote.git("rev-parse", "main")).toBe(trunk);
});

test("a push is never forced, and commits whose request has ended get no second one", async () => {
  const { box, hub } = await onGitHub();
  box.git("switch", "-qc", "mine", "origin/main");
  box.git("config", "remote.origin.push", "+refs/heads/mine:refs/heads/main");
  await box.ok("next");
  hub.intercept = (line, body) => void (line.startsWith("POST") && hub.pull({ head: body.head, body: "Theirs" }));
  await box.write({ "src/a.js": "// a\n" }).ok("done", "--pr");
  expect(hub.pulls.map(({ body }) => body)).toEqual([expect.stringMatching(/^Theirs\n.*Closes #1/s)]);

  const pushed = box.git("rev-parse", "HEAD");
  box.git("commit", "--amend", "-qm", "feat: reworded");
  const behind = await box.foreman("done", "--pr");
  expect([behind.code, behind.stdout]).toEqual([3, expect.stringContaining("never forces")]);

  box.git("reset", "-q", "--hard", pushed);
  hub.merge(2, { squash: true });
  expect((await box.ok("done", "--pr")).stdout).toContain("Already merged");
  box.git("commit", "--amend", "-qm", "feat: reworded");
  const again = await box.foreman("done", "--pr");
  expect([again.code, again.stdout]).toEqual([3, expect.stringContaining("already had a pull request")]);
  expect([hub.pulls.length, hub.remote.git("rev-parse", "mine")]).toEqual([1, pushed]);
});

test("from a fork, the branch goes to origin and the request to upstream, even from another branch", async () => {
  const { box, hub } = await onGitHub();
  box.git("remote", "rename", "origin", "upstream");
  box.git("init", "-q", "--bare", "../fork.git");
  box.git("remote", "add", "origin", "http://github.localhost/me/shop.git");
  box.git("remote", "set-url", "--push", "origin", box.path("../fork.git"));
  hub.forks.me = box.path("../fork.git");
  await box.ok("next", "--branch");
  await box.write({ "src/a.js": "// a\n" }).ok("done");
  box.git("switch", "-q", "main");
  await box.ok("done", "a", "--pr");
  expect(hub.pulls).toMatchObject([{ head: { label: "me:feature/a" }, body: expect.stringContaining("a works") }]);
  expect(hub.remote.git("branch", "--format=%(refname:short)")).toBe("main");
});

test("what people wrote is kept, whichever marker they have deleted", () => {
  const first = bodyWith("Intro", "old <!-- foreman:end -->");
  for (const marker of [/^<!-- foreman:begin.*/m, /^<!-- foreman:end.*/m]) {
    const theirs = `${first.replace(marker, "")}\nMine`;
    expect(bodyWith(bodyWith(theirs, "second"), "third")).toBe(bodyWith(theirs, "third"));
    expect(bodyWith(theirs, "third").startsWith(theirs)).toBe(true);
  }
  expect(bodyWith(first, "new")).toBe(bodyWith("Intro", "new"));
});
