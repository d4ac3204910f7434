import { expect, test } from "vitest";
import { HOUR, TimedTeam } from "../support/heartbeat";
import { Sandbox } from "../support/sandbox";

const findings = async (box, kind) =>
  (await box.foreman("doctor", "--json")).json.findings.filter((each) => each.kind === kind);

test.concurrent("dates follow the user's zone, and a zone that is not clear is only a warning", async () => {
  // Already the 3rd in India.
  const box = new TimedTeam("2026-03-02T20:00:00Z").write({
    "USER.md": "- **Timezone:** IST (UTC+5:30)\n",
    "SOUL.md": "The lead\n",
    "IDENTITY.md": "- **Name:**\n  _(pick something you like)_\n- **Emoji:** *(your signature)*\n",
  });
  expect((await box.ok("remember", "A note", "--json")).json.file).toBe("memory/2026-03-03.md");
  expect((await box.ok("team", "schedule", "--crontab")).stdout).toContain("CRON_TZ=Asia/Kolkata");
  expect((await box.ok("team", "list")).stdout).not.toMatch(/pick something|signature/);
  await box.ok("init", "--layout", "ocws");
  await box.ok("project", "new", "site");
  await box.ok("add", "copy", "Write the copy", "--accept", "It is short");
  expect(box.read("10-projects/PRJ-001-site/tasks/TASK-001-copy/task.md")).toMatch(
    /2026-03-03T01:30:\d\d\.\d+\+05:30.*- 2026-03-03 owner/s,
  );
  await box.ok("report", "page.html");
  expect(box.read("page.html")).toContain("2026-03-03 01:30 UTC+05:30");

  box.write({ "USER.md": "- **Timezone:** Unknown\n" });
  await box.ok("context", "--as", "scout");
  expect(await findings(box, "unclear-zone")).toMatchObject([{ severity: "warning", path: "USER.md" }]);
});

test.concurrent("the lead is told of a missed run, and doctor names the lines that nothing checks", async () => {
  const start = Date.parse("2026-03-02T12:00:00Z");
  const box = new TimedTeam(start).write({ "SOUL.md": "The lead\n" }).setClock(start + 50 * HOUR);
  expect((await box.ok("context", "--as", "main")).stdout).toMatch(/Heartbeat errors.*\n- scout was due/);
  expect((await box.ok("context", "--as", "scout")).stdout).not.toContain("Heartbeat errors");
  await box.ok("config", "probes.browser.command", "true");
  const lines = ["# Checks", "- Is the browser up?", "Jobs to monitor:", "- Scout (8:01 AM)", "- Look for urgent mail"];
  box.write({ "HEARTBEAT.md": [...lines, "```sh", "df -h", "```", "If all is well, say HEARTBEAT_OK."].join("\n") });
  expect((await findings(box, "unchecked-heartbeat")).map(({ message }) => message)).toEqual([
    'HEARTBEAT.md has 2 lines that nothing in foreman checks: 5 "Look for urgent mail", 7 "df -h".',
  ]);
});

test.concurrent("a new team's private memory stays out of git, and nothing else does", async () => {
  const box = new Sandbox();
  await box.ok("init", "--layout", "team");
  const secret = ["MEMORY.md", "memory/bo/MEMORY.md", "private/a.pdf", "agents/a/memory/x.md", "agents/a/MEMORY.md"];
  const open = ["memory/2026-03-01.md", "memory/shared/a.md", "memory/archive/2026/2026-01-01.md"];
  open.push("projects/a/workstreams/b/MEMORY.md");
  box.write(Object.fromEntries([...secret, ...open].map((file) => [file, "Text\n"])));
  box.git("init");
  const seen = box.git("ls-files", "--others", "--exclude-standard").split("\n");
  expect([...secret, ...open].filter((file) => seen.includes(file))).toEqual(open);

  box.git("add", "-f", "MEMORY.md");
  box.write({ ".gitignore": "mine\n" });
  expect(await findings(box, "exposed-memory")).toHaveLength(1);
  await box.foreman("doctor", "--fix");
  expect(await findings(box, "exposed-memory")).toEqual([]);
  expect(await findings(box, "tracked-memory")).toMatchObject([{ path: "MEMORY.md" }]);
  expect(box.read(".gitignore")).toMatch(/\nmine\n$/);
});

test.concurrent("a new member's memory stays out of git, in a workspace that foreman did not set up", async () => {
  const box = new Sandbox().write({ "SOUL.md": "The lead\n", "AGENTS.md": "Rules\n", "agents/bo/notes.md": "Text\n" });
  const own = box.at("agents/bo");
  for (const each of [box, own]) each.git("init");
  expect((await box.ok("team", "add", "kelly", "--role", "Writes tweets")).stdout).toContain(".gitignore");
  await box.ok("team", "add", "bo");
  await box.ok("remember", "Likes tea", "--about", "al", "--as", "bo");
  for (const each of [box, own]) {
    const seen = each.git("ls-files", "--others", "--exclude-standard");
    expect(seen).toContain("ROLE-GUIDE.md");
    expect(seen).not.toContain("MEMORY.md");
  }
});
