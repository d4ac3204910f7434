import { expect, test } from "vitest";
import { lastWritten, writersOf } from "../../cli/team/files/freshness";
import { requireSchedule } from "../../cli/team/files/timetable";
import { Sandbox } from "../support/sandbox";

test.each([
  ["America/New_York", "2026-03-07T00:00Z", ["2026-03-07T13:00Z", "2026-03-08T12:00Z"]],
  ["Europe/Berlin", "2026-10-24T00:00Z", ["2026-10-24T06:00Z", "2026-10-25T07:00Z"]],
  ["Asia/Shanghai", "2026-06-01T01:00Z", ["2026-06-02T00:00Z", "2026-06-03T00:00Z"]],
  ["Africa/Abidjan", "2026-06-01T01:00Z", ["2026-06-01T08:00Z", "2026-06-02T08:00Z"]],
])("eight o'clock in %s follows its clocks", (zone, from, due) => {
  const before = process.env.TZ;
  const schedule = requireSchedule("0 8 * * *", zone);
  expect(schedule.upcoming(2, Date.parse(from))).toEqual(due.map(Date.parse));
  expect(schedule.lastDue(Date.parse(due[1]) - 60_000)).toBe(Date.parse(due[0]));
  expect(process.env.TZ).toBe(before);
});

test("a glob in writes names its writer, and only files that match are output", () => {
  const box = new Sandbox().write({ "intel/raw.json": "{}" });
  const scout = { writes: ["intel/*.md"] };
  expect(["intel/today.md", "intel", "intel/raw.json"].map((file) => writersOf({ members: [scout] }, file))).toEqual([
    [scout],
    [scout],
    [],
  ]);
  expect(lastWritten(box.dir, scout.writes)).toBeUndefined();
  expect(lastWritten(box.write({ "intel/today.md": "News\n" }).dir, scout.writes)).toBeGreaterThan(0);
});
