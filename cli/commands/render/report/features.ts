import type { Report } from "../../../overview/report/report";
import { brief } from "../../../system/text";
import { type Item, type Screenshots, STATES } from "../../../tasks/report-model";
import { badge, facts, Html, html, link, MARKS, type Part, type Places, titled } from "./html";
import { receiptFacts, receiptParts } from "./receipt";

const LATEST_NOTES = 20;

export function featuresSection({ items, screenshots }: Report, places: Places): Html {
  const states = STATES.filter((state) => items.some((item) => item.state === state));
  const rows = states.map((state) =>
    items.map((item, at) => item.state === state && row(item, at, places, screenshots)),
  );
  return html`<div class="controls">
      <input id="search" type="search" placeholder="Search ids, criteria, notes, files" aria-label="Search">
      <select id="state" aria-label="State"><option value="">Every state</option>
        ${states.map((state) => html`<option value="${state}">${MARKS[state].label}</option>`)}</select>
      <output id="matches" class="soft small"></output>
    </div>
    <div class="card rows">${rows}</div>
    <button id="show-more" type="button" hidden>Show more</button>
    ${pictures(screenshots)}`;
}

/** graph.browser.js draws the graph here, from the rows of the features. */
export function graphSection(): Html {
  return html`<div class="card"><p id="graph-caption" class="soft small">The graph needs JavaScript. Each feature below lists its dependencies.</p>
    <div id="graph" class="graph"></div></div>`;
}

function row(item: Item, at: number, places: Places, screenshots: Screenshots): Html {
  const { id, state, description, receipt, dependsOn } = item;
  const edges = new Html([...new Set(dependsOn.flatMap((other) => places.get(other) ?? []))].join(" "));
  return html`<details id="f${at}" class="feature" data-state="${state}" data-depends="${edges}">
    <summary>${badge(state)}<span class="id">${id}</span><span class="about">${brief(description, 140)}</span></summary>
    <div class="body">
      ${description.length > 140 && html`<p class="prose">${description}</p>`}
      ${facts({ Tier: item.tier, "Held by": item.holder, Tags: item.tags.join(", "), ...(receipt && receiptFacts(receipt)) })}
      ${receipt ? receiptParts(receipt, item, screenshots) : titled("Criteria", item.acceptance)}
      ${titled("Last refusal", item.refusal)}
      ${titled("Latest notes", item.notes.split("\n").filter(Boolean).slice(-LATEST_NOTES))}
      ${titled(
        "Depends on",
        dependsOn.map((other) => link(other, places)),
      )}
    </div>
  </details>`;
}

/** Each picture is embedded once, even if several receipts name it, so the page stays within its size limit. */
function pictures(screenshots: Screenshots): Part {
  return [...screenshots].map(
    ([sha256, shot]) => "url" in shot && html`<data id="picture-${sha256}" value="${new Html(shot.url)}"></data>`,
  );
}
