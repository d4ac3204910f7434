import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { HOUR, TimedTeam } from "../support/heartbeat";
import { lacks } from "../support/platform";
import { Sandbox } from "../support/sandbox";

const CONFIG = "ai/foreman.json";
/** From a Monday in Berlin. */
const at = (hours) => Date.parse("2031-01-06T00:00+01:00") + hours * HOUR;
const alone = (schedule, name) =>
  new TimedTeam(at(0), name).produce(CONFIG, { team: { scout: { writes: ["intel"], schedule } } });
const findings = async (box) => (await box.foreman("doctor", "--json")).json.findings;
const kinds = async (box) => (await findings(box)).map(({ kind }) => kind);
const calls = (box) => box.read("../home/calls").trim().split("\n");

describe("the heartbeat", () => {
  test.each([
    ["0 8 * * *", 8, 34],
    ["0 * * * *", 8, 9.5],
    ["0 8 * * 1-5", 4 * 24 + 8, 7 * 24 + 10],
  ])("%s, written at hour %d, is late at hour %d", async (schedule, written, late) => {
    const box = alone(schedule).setClock(at(written)).produce("intel/a.md");
    expect(await kinds(box.setClock(at(late - 0.1)))).toEqual([]);
    expect(await kinds(box.setClock(at(late)))).toEqual(["stale-output"]);
  });

  test("a new member is not late until it was due, and an empty file is no output", async () => {
    const box = alone("0 8 * * *");
    expect(await kinds(box.setClock(at(9)).produce("intel/a.md", ""))).toEqual([]);
    expect(await kinds(box.setClock(at(10)))).toEqual(["stale-output"]);
  });

  test.each([
    ["late-run", { state: { nextRunAtMs: at(56), lastRunAtMs: at(8), lastRunStatus: "ok" } }],
    ["failed-run", { state: { lastRunAtMs: at(32), lastStatus: "error", lastError: "No credit" } }],
    ["job-disabled", { enabled: false }],
    ["no-job", { declarationKey: "heartbeat:scout", state: { lastRunAtMs: at(34), lastRunStatus: "ok" } }],
  ])("fresh output does not hide %s", async (kind, job) => {
    const box = alone("0 8 * * *").setClock(at(35)).produce("intel/a.md");
    expect(await kinds(box.openclaw({ jobs: [{ id: "j", agentId: "scout", ...job }] }))).toEqual([kind]);
  });

  test("the report shows a member's error on that member's card", async () => {
    const box = alone("0 8 * * *").setClock(at(11));
    const { stdout } = await box.ok("report", "-");
    expect(stdout.split('<section id="team">')[1]).toContain("scout was due");
  });

  test("a gateway that is down is a finding, and output is still judged", async () => {
    const box = alone("0 8 * * *").setClock(at(11));
    box.write({ "../bin/openclaw": `#!/bin/sh\necho '{"ok":false,"error":{"message":"Gateway closed"}}'; exit 1\n` });
    expect(await findings(box)).toMatchObject([
      { kind: "scheduler-down", message: expect.stringContaining("Gateway closed") },
      { kind: "stale-output" },
    ]);
  });

  test("probes run, HEARTBEAT.md does not, and --notify hears only of trouble", async () => {
    const box = new TimedTeam(at(0)).write({ "HEARTBEAT.md": "Run `touch ran`\n\n```sh\ntouch ran\n```\n" });
    const watch = () => box.foreman("doctor", "--notify", 'cat > told; echo "$FOREMAN_SUMMARY" > summary');
    await box.ok("config", "probes.fine.command", "test -f USER.md");
    expect(await watch()).toMatchObject({ code: 0, output: "" });
    expect(box.exists("told")).toBe(false);

    const probes = { browser: { command: "echo gone; exit 3" }, slow: { command: "sleep 60", timeout: 0.2 } };
    box.write({ [CONFIG]: { probes } });
    expect((await watch()).code).toBe(1);
    expect(box.json("told").findings.map(({ message }) => message)).toEqual([
      'The probe "browser" failed (exit 3): gone',
      'The probe "slow" gave no answer in 0.2 s.',
    ]);
    expect(box.exists("ran")).toBe(false);

    box.write({ [CONFIG]: { team: { scout: { schedule: "0 25 * * *" } } } });
    expect((await watch()).code).toBe(2);
    expect(box.read("summary")).toContain('"0 25 * * *"');
  });
});

describe("doctor on a team's files", () => {
  test("what the templates make is clean", async () => {
    const box = new Sandbox();
    await box.ok("init", "--layout", "team");
    await box.ok("team", "add", "scout", "--writes", "intel.md", "--schedule", "0 8 * * *");
    expect(await findings(box)).toEqual([]);
  });

  test("each fault is found once", async () => {
    const box = new TimedTeam(at(0)).produce(CONFIG, {
      team: {
        scout: { writes: ["intel/"], schedule: "0 8,16 * * *" },
        writer: { reads: ["intel/a.md", "../secret"], schedule: "0 8 * * *" },
        editor: { writes: ["./intel/b.md", "intelligence.md"], reads: ["intel/a.md"], schedule: "0 9 * * *" },
      },
    });
    box.write({ "agents/scout/SOUL.md": "x\n".repeat(61), "agents/writer/SOUL.md": "x\r\n".repeat(60) });
    box.write({ "USER.md": "x".repeat(4001), "../guide.md": "Outside.\n", "agents/writer/STYLE-GUIDE.md": null });
    fs.symlinkSync(box.path("../guide.md"), box.path("agents/writer/STYLE-GUIDE.md"));
    expect((await findings(box)).map(({ kind, path }) => `${kind} ${path}`).sort()).toEqual([
      "cut-by-host USER.md",
      "long-soul agents/scout/SOUL.md",
      "outside-path ../secret",
      "outside-path agents/writer/STYLE-GUIDE.md",
      `reader-first ${CONFIG}`,
      `two-owners ${CONFIG}`,
    ]);
  });

  test.each([
    [CONFIG, "0 8 * * *", "@daily"],
    [CONFIG, "0 8 * * *", "0 8 30 2 *"],
  ])("in %s, %s changed to %s is exit 2", async (file, good, bad) => {
    const { code, output } = await new TimedTeam(at(0)).edit(file, good, bad).foreman("doctor");
    expect([code, output]).toEqual([2, expect.stringContaining(`"${bad}"`)]);
  });
});

describe("team schedule", () => {
  test("prints a script that registers writers before readers", async () => {
    const box = new TimedTeam(at(0), "Ann's $team").openclaw({});
    await box.start("sh", [], { input: (await box.ok("team", "schedule")).stdout });
    expect(calls(box).filter((call) => call.startsWith("agents"))).toEqual(
      ["scout", "writer", "editor"].map(
        (name) => `agents add ${name} --workspace ${box.path(`agents/${name}`)} --non-interactive`,
      ),
    );
    expect(calls(box)[1]).toContain("--agent scout --cron 0 8 * * * --tz Europe/Berlin");
  });

  test("--apply adds no agent twice, and takes over no other workspace's", async () => {
    const box = alone("0 8 * * *").openclaw({ agents: [{ id: "scout", workspace: "/elsewhere" }] });
    expect((await box.foreman("team", "schedule", "--apply")).code).toBe(1);
    box.openclaw({ agents: [{ id: "scout", workspace: box.path("agents/scout") }] });
    await box.ok("team", "schedule", "--apply");
    expect(calls(box)).toEqual([expect.stringMatching(/^cron add .* --declaration-key foreman:\w+:scout /)]);
  });

  test.skipIf(lacks("cron"))("crontab lines survive cron's escapes and its bare environment", async () => {
    const box = alone("0 8 * * *", "Ann's 100% team").setClock(at(11));
    box.write({ "../bin/agent": '#!/bin/sh\nprintf "%s: %s" "$FOREMAN_AGENT" "$2" > asked\n' });
    const notify = String.raw`printf '%s' 'a\%b\\c' > told`;
    const { stdout } = await box.ok("team", "schedule", "--crontab", "agent -p", "--notify", notify);
    for (const line of stdout.split("\n").filter((each) => /^\d/.test(each))) {
      const [command] = /^(?:\\.|[^%])*/.exec(line.split(" ").slice(5).join(" "));
      await box.start("/bin/sh", ["-c", command.replace(/\\([\\%])/g, "$1")], { env: { PATH: "/nowhere" } });
    }
    expect(box.read("asked")).toMatch(/^scout: You are scout\./);
    expect(box.read("asked")).toContain(path.join(box.dir, "intel"));
    expect(box.read("told")).toBe(String.raw`a\%b\\c`);
  });
});
