import { expect, test } from "vitest";
import { momentIn, timeIn } from "../../cli/system/dates";
import { zoneNamed } from "../../cli/system/zone-names";

test("a time zone in words is read where it is clear", () => {
  const meant = {
    "Asia/Kolkata": ["IST (UTC+5:30)", "UTC+05:30", "GMT +5.5", "+0530", "India Standard Time", "IST (India)"],
    "Asia/Kathmandu": ["GMT+5:45"],
    "America/Los_Angeles": ["Pacific Time", "PST (America/Los_Angeles)", "PST/PDT", "US Pacific (UTC-8 / UTC-7)"],
    "America/New_York": ["EST", "EST (Ottawa, Canada)", "Eastern Time (UTC−5)", "America/New York", "**ET**"],
    "America/Chicago": ["CST (UTC-6)", "Central Time"],
    "America/Phoenix": ["MST (Arizona)"],
    "Asia/Shanghai": ["北京时间", "CST (UTC+8)", "中国标准时间（UTC＋8）", "(UTC+08:00) Beijing", "东八区"],
    "Etc/GMT-8": ["UTC+8", "GMT+08:00", "PST (UTC+8)"],
    "Etc/GMT+3": ["UTC-3"],
    "Europe/Berlin": ["CET/CEST", "europe/berlin", "Berlin time", "Central European Time"],
    "Europe/London": ["GMT/BST"],
    "Australia/Brisbane": ["AEST (Brisbane)"],
    UTC: ["UTC"],
  };
  for (const [zone, texts] of Object.entries(meant)) for (const text of texts) expect(zoneNamed(text), text).toBe(zone);
  const unclear = ["Unknown", "IST", "CST", "PST or EST", "Mars/Olympus", "UTC+25", "UTC+5:17", "EST?", "Australia"];
  for (const text of [...unclear, "Eastern (Australia)", "Asia"]) expect(zoneNamed(text), text).toBeUndefined();
});

test("a moment is written with its zone's offset, and a clock's time is read back", () => {
  const moment = new Date("2026-03-08T20:00:00Z");
  expect(["Asia/Kathmandu", "America/St_Johns", "UTC"].map((zone) => timeIn(zone, moment))).toEqual([
    "2026-03-09T01:45:00.000+05:45",
    "2026-03-08T17:30:00.000-02:30",
    "2026-03-08T20:00:00.000Z",
  ]);
  // The clocks went forward an hour before.
  expect(momentIn("America/New_York", Date.UTC(2026, 2, 8, 4))).toBe(Date.parse("2026-03-08T04:00-04:00"));
});
