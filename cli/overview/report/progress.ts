import { type Backlog, isPassing, type Progress } from "../../tasks/report-model";

/** How many were passing over time, from the log and the receipts. The last point is always today's real count. */
export function progressOf({ items, log }: Pick<Backlog, "items" | "log">, now: number): Progress {
  const ids = new Set(items.map(({ id }) => id));
  const isPast = (at: number): boolean => at <= now;
  const changes = [
    ...log.flatMap(({ timestamp, feature: id = "", status }) =>
      status && ids.has(id) ? { at: Date.parse(timestamp), id, passes: status === "passing" } : [],
    ),
    ...items
      .filter(isPassing)
      .flatMap(({ id, receipt }) => (receipt ? { at: Date.parse(receipt.verifiedAt), id, passes: true } : [])),
  ]
    .filter(({ at }) => isPast(at))
    .sort((a, b) => a.at - b.at);
  const refusals = log
    .flatMap(({ action, timestamp }) => (action === "refused" ? Date.parse(timestamp) : []))
    .filter(isPast);

  const dated = new Set(changes.flatMap(({ id, passes }) => (passes ? id : [])));
  const passing = new Set(items.flatMap((item) => (isPassing(item) && !dated.has(item.id) ? item.id : [])));
  const undated = passing.size;
  if (dated.size + refusals.length === 0) return { points: [], refusals, undated };

  const start = log.reduce((least, { timestamp }) => Math.min(least, Date.parse(timestamp) || now), now);
  const points = [{ at: Math.min(start, changes[0]?.at ?? now), passing: undated }];
  for (const { at, id, passes } of changes) {
    if (passes) passing.add(id);
    else passing.delete(id);
    if (passing.size !== points.at(-1)?.passing) points.push({ at, passing: passing.size });
  }
  points.push({ at: now, passing: items.filter(isPassing).length });
  return { points, refusals, undated };
}
