import type { Report } from "../../../tasks/report-model";
import { type Html, html } from "./html";
import { badge, facts, time } from "./parts";

/** A thread's id is left out, since the page may be passed on. */
export function streamsSection({ streams }: Report): Html {
  const cards = streams.map(
    ({ id, objective, phase, next, owner, updated, blockers, faults }) => html`<article class="card">
      <p><span class="id">${id}</span> ${blockers.length > 0 && badge("blocked")} ${faults.length > 0 && badge("error")}</p>
      <p>${objective}</p>
      ${facts({ Phase: phase, Next: next, Owner: owner, Updated: updated ?? "unknown", Blockers: blockers.join("; ") })}
    </article>`,
  );
  return html`<div class="cards">${cards}</div>`;
}

export function teamSection({ members, needs }: Report): Html {
  // The heartbeat's findings start with the member's name.
  const troubles = (name: string): Html[] =>
    needs
      .filter(
        ({ kind, detail }) => kind === "error" && [`${name} `, `${name}'s `].some((start) => detail.startsWith(start)),
      )
      .map(({ detail }) => html`<p>${badge("error")} ${detail}</p>`);
  const cards = members.map(
    ({ name, role, schedule, writes, lastOutput }) => html`<article class="card">
      <p><span class="id">${name}</span> <span class="soft">${role}</span></p>
      ${troubles(name)}
      ${facts({
        "Last output": lastOutput ? time(lastOutput) : "none yet",
        Schedule: schedule && html`<code>${schedule}</code>`,
        Writes: writes.join(", "),
      })}
    </article>`,
  );
  return html`<div class="cards">${cards}</div>
    <p class="soft small">A late or failed run, stale output and a failed probe are errors under <a href="#needs">Needs you</a>.</p>`;
}
