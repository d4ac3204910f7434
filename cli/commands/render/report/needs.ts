import type { Report } from "../../../overview/report/report";
import { groupBy } from "../../../system/objects";
import { idIn, type Need } from "../../../tasks/report-model";
import { amount, badge, type Html, html, link, list, MARKS, type Part, type Places } from "./html";

const SHOWN_PER_KIND = 3;
const FOLDED_PER_KIND = 100;

export function needsSection({ needs, warnings, folder }: Report, places: Places): Html {
  const ownFirst = needs.toSorted((a, b) => Number(Boolean(a.robot)) - Number(Boolean(b.robot)));
  const groups = [...groupBy(ownFirst, ({ kind, robot }) => `${kind} ${Boolean(robot)}`).values()].map((ofKind) =>
    group(ofKind, places),
  );
  const warningItems = warnings.map(({ message, remedy }) => html`${message} <span class="soft">${remedy}</span>`);
  return html`${needs.length === 0 ? html`<p class="card calm verified">✓ Nothing needs you.</p>` : groups}
    ${warnings.length > 0 && html`<details class="more"><summary>Doctor's warnings: ${amount(warnings.length)}</summary>${list(warningItems, 100)}</details>`}
    ${needs.length > 0 && html`<p class="soft small">Run these in the folder <code>${folder}</code>.</p>`}`;
}

/** Shows the first few of each kind and folds the rest, so that one kind cannot push the others off the screen. */
function group(needs: readonly Need[], places: Places): Part {
  const [shown, rest] = [needs.slice(0, SHOWN_PER_KIND), needs.slice(SHOWN_PER_KIND)];
  const beyond = rest.length - FOLDED_PER_KIND;
  return [
    shown.map((need) => card(need, places)),
    rest[0] &&
      html`<details class="more"><summary>${MARKS[rest[0].kind].label}: ${amount(rest.length)} more</summary>
        ${rest.slice(0, FOLDED_PER_KIND).map((need) => card(need, places))}
        ${beyond > 0 && html`<p class="soft">… and ${amount(beyond)} more. <code>foreman report --json</code> has all.</p>`}
      </details>`,
  ];
}

function card({ kind, id, folder, detail, command, robot, ...need }: Need, places: Places): Html {
  const advice = robot ? `${robot} can do this, or you can:` : need.advice;
  return html`<article class="card need ${kind}">
    <div><p>${badge(kind)} ${id === null ? folder && link(folder, places) : link(idIn(folder, id), places)}</p><p class="prose">${detail}</p></div>
    <div>${advice !== null && html`<p class="soft small">${advice}</p>`}<p class="command"><code>${command}</code></p></div>
  </article>`;
}
