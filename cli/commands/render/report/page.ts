import { createHash } from "node:crypto";
import { OPENING } from "../../../overview/report/destination";
import type { Report } from "../../../overview/report/report";
import { headline } from "../../../overview/text";
import { brief } from "../../../system/text";
import { featuresSection, graphSection } from "./features";
import graphScript from "./graph.browser.js?raw";
import { badge, facts, Html, html, list, placesOf, time } from "./html";
import { needsSection } from "./needs";
import pageScript from "./page.browser.js?raw";
import pageStyle from "./page.css?raw";
import { progressSection, tally } from "./progress";

export function renderPage(report: Report): string {
  const { items, parts, streams, members } = report;
  const places = placesOf(items);
  const title = brief(report.goal, 200) || report.folder;
  const hasEdges = items.some(({ dependsOn }) => dependsOn.some((id) => places.has(id)));
  const sections = [
    { id: "needs", name: "Needs you", body: needsSection(report, places) },
    parts.length > 1 && { id: "overview", name: "Overview", body: overviewSection(report) },
    items.length > 0 && { id: "progress", name: "Progress", body: progressSection(report) },
    hasEdges && { id: "dependencies", name: "Dependencies", body: graphSection() },
    items.length > 0 && { id: "features", name: "Features", body: featuresSection(report, places) },
    streams.length > 0 && { id: "workstreams", name: "Workstreams", body: streamsSection(report) },
    members.length > 0 && { id: "team", name: "Team", body: teamSection(report) },
  ].flatMap((section) => section || []);

  const [style, script, graph] = [inline(pageStyle), inline(pageScript), inline(graphScript)];
  const policy = `default-src 'none'; img-src data:; style-src ${style.hash}; script-src ${script.hash} ${graph.hash}; base-uri 'none'; form-action 'none'`;
  const page = html`<html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Html(policy)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}: foreman report</title><link rel="icon" href="data:,">
    <style>${style.source}</style></head><body>
    <header>
      <p class="soft small">Foreman report, ${time(report.madeAt)}</p>
      <h1>${title}</h1>
      ${items.length > 0 && tally(items)}
    </header>
    <nav>${sections.map(({ id, name }) => html`<a href="#${id}">${name}</a>`)}</nav>
    <main>${sections.map(({ id, name, body }) => html`<section id="${id}"><h2>${id === "needs" && report.needs.length > 0 ? headline(report) : name}</h2>${body}</section>`)}</main>
    <script type="module">${script.source}</script><script type="module">${graph.source}</script></body></html>`;
  return `${OPENING}${page.markup}\n`;
}

/** An inline script or style, with its hash for the Content-Security-Policy. Browsers hash it with LF line endings. */
function inline(text: string): { source: Html; hash: string } {
  const source = text.replaceAll("\r\n", "\n");
  return { source: new Html(source), hash: `'sha256-${createHash("sha256").update(source).digest("base64")}'` };
}

function overviewSection({ parts }: Report): Html {
  return html`<div class="card">${list(
    parts.map(({ name, text }) => html`<span class="id">${name}</span> ${text}`),
    200,
  )}</div>`;
}

/** A thread's id is left out, since the page may be shared. */
function streamsSection({ streams }: Report): Html {
  const cards = streams.map(
    ({ id, objective, phase, next, owner, updated, blockers, faults }) => html`<article class="card">
      <p><span class="id">${id}</span> ${blockers.length > 0 && badge("blocked")} ${faults.length > 0 && badge("error")}</p>
      <p>${objective}</p>
      ${facts({ Phase: phase, Next: next, Owner: owner, Updated: updated ?? "unknown", Blockers: blockers.join("; ") })}
    </article>`,
  );
  return html`<div class="cards">${cards}</div>`;
}

function teamSection({ members, needs }: Report): Html {
  const errorsOf = (name: string): Html[] =>
    needs.filter(({ member }) => member === name).map(({ detail }) => html`<p>${badge("error")} ${detail}</p>`);
  const cards = members.map(
    ({ name, role, schedule, writes, lastOutput }) => html`<article class="card">
      <p><span class="id">${name}</span> <span class="soft">${role}</span></p>
      ${errorsOf(name)}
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
