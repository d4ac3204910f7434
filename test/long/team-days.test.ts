import { expect, test } from "vitest";
import { HOUR, TimedTeam } from "../support/heartbeat";

const CORRECTION = "Never call a release a game changer.";
const BUDGET = 9000;
/** Day 1 is a Monday, and Berlin stays on winter time throughout. */
const at = (day, hour) => Date.parse("2031-01-06T00:00+01:00") + ((day - 1) * 24 + hour) * HOUR;
const SHIFTS = [
  { name: "scout", hour: 8, file: "intel/DAILY-INTEL.md" },
  { name: "writer", hour: 17, file: "drafts/POSTS.md" },
  { name: "editor", hour: 18, file: "newsletter/ISSUE.md", weekdays: true },
];

test("forty days: a correction lasts, contexts stay small, and a silent stop is reported in time", async () => {
  const team = new TimedTeam(at(1, 0));
  const lastRuns = {};
  const alarms = [];
  const [stop, restart] = [at(20, 8.5), at(21, 12)];

  async function work({ name, file }, day) {
    lastRuns[name] = team.now;
    const notes = Array.from({ length: 150 }, (_, line) => `- Day ${day}, note ${line}: read one more changelog.\n`);
    team.produce(`agents/${name}/memory/${new Date(team.now).toISOString().slice(0, 10)}.md`, notes.join(""));
    team.produce(file, `Day ${day}.\n`);
    if (day === 3 && name === "writer") await team.ok("remember", CORRECTION, "--as", name, "--team");
    if (day % 10 !== 0) return;
    const { stdout } = await team.ok("context", "--as", name);
    expect(stdout).toContain(CORRECTION);
    expect(stdout).toContain(`Day ${day}, note 149`);
    expect(stdout).not.toContain(`Day ${day - 1}, note 0:`);
    expect(stdout.length).toBeLessThanOrEqual(BUDGET);
    return name;
  }

  async function watch() {
    // Stalled or not, the scheduler always promises a run.
    const state = (name) => ({ nextRunAtMs: team.now + HOUR, lastRunAtMs: lastRuns[name], lastRunStatus: "ok" });
    team.openclaw({ jobs: SHIFTS.map(({ name }) => ({ id: name, agentId: name, state: state(name) })) });
    const { code, output } = await team.foreman("doctor", "--strict", "--notify", 'echo "$FOREMAN_SUMMARY" > ~/told');
    expect(team.exists("../home/told"), output).toBe(code !== 0);
    if (code === 0) return expect(output).toBe("");
    alarms.push({ time: team.now, told: team.read("../home/told") });
    team.write({ "../home/told": null });
  }

  const checkedOnDay40 = [];
  for (let day = 1; day <= 40; day++) {
    for (let hour = 0; hour < 24; hour++) {
      team.setClock(at(day, hour));
      const stalled = team.now > stop && team.now < restart;
      // Just before a run and just after its grace are when a false alarm is likeliest.
      if (stalled || [8, 10, 20].includes(hour)) await watch();
      const due = SHIFTS.filter((shift) => !(shift.weekdays && (day - 1) % 7 > 4));
      for (const shift of due.filter((each) => !stalled && (each.hour === hour || team.now === restart))) {
        const checked = await work(shift, day);
        if (day === 40) checkedOnDay40.push(checked);
      }
    }
  }

  expect(checkedOnDay40).toEqual(["scout", "writer", "editor"]);
  expect(alarms[0]).toEqual({ time: at(20, 19), told: expect.stringContaining("writer was due 2 h ago") });
  expect(alarms.find(({ told }) => told.includes("scout")).time).toBe(at(20, 8) + 26 * HOUR);
  expect(alarms.at(-1).time).toBeLessThan(restart);
});
