/** A moment's date as YYYY-MM-DD, where clocks are `offset` minutes behind UTC. */
export function dayOf(moment: Date, offset = 0): string {
  return new Date(moment.getTime() - offset * 60_000).toISOString().slice(0, 10);
}

/** By this machine's clock and zone. */
export function today(): string {
  const now = new Date();
  return dayOf(now, now.getTimezoneOffset());
}
