import type { Report } from "../../../overview/report/report";
import { count } from "../../../system/text";
import { type Item, isPassing, type Progress, STATES, type State } from "../../../tasks/report-model";
import { logText } from "../backlog";
import { amount, badge, facts, Html, html, type Part, time } from "./html";
import { buildingCost, reviewCost } from "./receipt";

const [WIDTH, HEIGHT] = [1000, 200];
const LATEST_ENTRIES = 4;
/** The bar fills from the left. */
const BAR_ORDER = [...new Set<State>(["verified", "claimed", ...STATES.filter((state) => state !== "open"), "open"])];

export function tally(items: readonly Item[]): Html {
  const shares = BAR_ORDER.map((state) => ({
    state,
    size: items.filter((item) => item.state === state).length,
  })).filter(({ size }) => size > 0);
  const wanted = shares.filter(({ state }) => state !== "dropped");
  const sum = (some: typeof shares): number => some.reduce((total, { size }) => total + size, 0);
  const bars = wanted.map(
    ({ state, size }, at) => html`<rect class="${state}" x="${sum(wanted.slice(0, at))}" width="${size}" height="1"/>`,
  );
  return html`<svg class="bar" viewBox="0 0 ${sum(wanted)} 1" preserveAspectRatio="none" aria-hidden="true">${bars}</svg>
    <p class="tally">${shares.map(({ state, size }) => html`<a href="#features" data-state="${state}">${badge(state)} <b>${amount(size)}</b></a>`)}</p>`;
}

export function progressSection({ progress, items, log }: Report): Html {
  const receipts = items.flatMap(({ receipt }) => receipt ?? []);
  const total = items.filter(({ state }) => state !== "dropped").length;
  const latest = log
    .slice(-LATEST_ENTRIES)
    .reverse()
    .map(
      (entry) => html`<li><span class="soft small">${time(entry.timestamp)}</span><p>${logText(entry, 110)}</p></li>`,
    );
  const figures = facts({
    Passing: `${amount(items.filter(isPassing).length)} of ${amount(total)}`,
    "At the first attempt":
      receipts.length > 0 &&
      `${amount(receipts.filter(({ attempts }) => attempts === 1).length)} of ${count(receipts.length, "receipt")}`,
    "Building on receipts": receipts.length > 0 && buildingCost(receipts),
    "Reviews on receipts": receipts.length > 0 && reviewCost(receipts),
  });
  return html`<div class="split">
    <div class="card">${figures}${chart(progress, total)}</div>
    ${latest.length > 0 && html`<div class="card"><h3>Recent activity</h3><ul class="lately">${latest}</ul></div>`}
  </div>`;
}

function chart({ points, refusals, undated }: Progress, total: number): Part {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return html`<p class="soft">No pass has a date yet, so there is no line to draw.</p>`;
  const top = points.reduce((most, { passing }) => Math.max(most, passing), Math.max(1, total));
  const x = (at: number): number => Math.round((WIDTH * (at - first.at)) / Math.max(1, last.at - first.at));
  const y = (passing: number): number => Math.round(HEIGHT * (1 - passing / top));
  // At most one step and one tick for each column, however long the history.
  const steps = new Map(points.map(({ at, passing }) => [x(at), y(passing)]));
  const line = new Html(`M0 ${y(first.passing)}${[...steps].map(([across, up]) => `H${across}V${up}`).join("")}`);
  const ticks = new Html([...new Set(refusals.map(x))].map((across) => `M${across} ${HEIGHT}v-14`).join(""));
  return html`<figure class="chart">
    <div class="scale soft small"><span>${amount(top)}</span><span>0</span></div>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="Passing went from ${first.passing} to ${last.passing}">
      <path class="grid" d="M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}"/>
      <path class="area" d="${line}V${HEIGHT}H0Z"/><path class="line" d="${line}"/><path class="ticks" d="${ticks}"/>
    </svg>
    <div class="span soft small">${time(first.at)}${time(last.at)}</div>
    <figcaption class="soft small">Passing, over time.
      ${refusals.length > 0 && `Ticks mark ${count(refusals.length, "refusal")} by the gate.`}
      ${undated > 0 && `${amount(undated)} with no date counted from the start.`}</figcaption>
  </figure>`;
}
