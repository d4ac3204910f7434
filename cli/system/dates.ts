/** The date as YYYY-MM-DD, in the time zone that is `offset` minutes behind UTC. */
export function dayOf(moment: Date, offset = 0): string {
  return new Date(moment.getTime() - offset * 60_000).toISOString().slice(0, 10);
}

/** Today's date in this machine's time zone. */
export function today(): string {
  const now = new Date();
  return dayOf(now, now.getTimezoneOffset());
}
