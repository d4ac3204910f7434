// A zone is an IANA name, such as Europe/Berlin. `undefined` means this machine's.
const MINUTE = 60_000;
const formats = new Map<string, Intl.DateTimeFormat>();

/** How many minutes a zone's clocks are ahead of UTC at a moment. Throws if the zone is unknown. */
export function offsetIn(zone: string | undefined, moment: Date): number {
  if (zone === undefined) return -moment.getTimezoneOffset();
  const format = formats.get(zone) ?? new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  formats.set(zone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(moment)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** A moment in ISO 8601, on a zone's clock and with its offset: 2026-03-01T09:30:00.000+05:30. UTC ends in `Z`. */
export function timeIn(zone: string | undefined, moment = new Date()): string {
  const offset = offsetIn(zone, moment);
  const clock = new Date(+moment + offset * MINUTE).toISOString();
  const size = new Date(Math.abs(offset) * MINUTE).toISOString().slice(11, 16);
  return offset === 0 ? clock : clock.replace("Z", `${offset < 0 ? "-" : "+"}${size}`);
}

/** The date of a moment in a zone, as YYYY-MM-DD. */
export function dayIn(zone: string | undefined, moment = new Date()): string {
  return timeIn(zone, moment).slice(0, 10);
}

/** The moment when a zone's clocks show a time. `clock` is that time as if it were UTC, from `Date.UTC`. */
export function momentIn(zone: string | undefined, clock: number): number {
  const near = clock - offsetIn(zone, new Date(clock)) * MINUTE;
  return clock - offsetIn(zone, new Date(near)) * MINUTE;
}

export function daysBefore(day: string, days: number): string {
  return new Date(Date.parse(day) - days * 86_400_000).toISOString().slice(0, 10);
}
