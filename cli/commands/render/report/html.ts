import { timeIn } from "../../../system/dates";
import { clip, plain } from "../../../system/text";
import type { Item, Need } from "../../../tasks/report-model";
import { shownZone } from "../time";

const MAX_TEXT = 4000;

/** Trusted markup. Everything else that goes into a page is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

/** `false`, `null` and `undefined` are left out, so a part can be conditional. */
export type Part = Html | string | number | false | null | undefined | readonly Part[];

/** Escapes every value, for an element's content or a quoted attribute. The template's own indentation is dropped. */
export function html(template: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(template.map((markup, at) => markup.replace(/\n\s+/g, "\n") + markupOf(parts[at])).join(""));
}

function markupOf(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (typeof part === "number") return String(part);
  if (typeof part !== "string") return part ? part.map(markupOf).join("") : "";
  return clip(plain(part), MAX_TEXT).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Each state has a sign and a label, for readers who cannot tell the colours apart. */
export const MARKS: Record<Need["kind"], { sign: string; label: string }> = {
  error: { sign: "!", label: "Error" },
  failed: { sign: "✕", label: "Failed" },
  blocked: { sign: "■", label: "Blocked" },
  approval: { sign: "◆", label: "Awaiting approval" },
  review: { sign: "▲", label: "Needs review" },
  merge: { sign: "→", label: "Awaiting merge" },
  claimed: { sign: "?", label: "Unverified" },
  working: { sign: "◐", label: "In progress" },
  open: { sign: "○", label: "To do" },
  verified: { sign: "✓", label: "Verified" },
  dropped: { sign: "–", label: "Dropped" },
};

/** Each id's index in the list. Anchors use the index, so that no user's text is in a URL. */
export type Places = ReadonlyMap<string, number>;

export function placesOf(items: readonly Item[]): Places {
  return new Map(items.map(({ id }, at) => [id, at]));
}

export function link(id: string, places: Places): Html {
  const at = places.get(id);
  return at === undefined ? html`<span class="id">${id}</span>` : html`<a class="id" href="#f${at}">${id}</a>`;
}

export function badge(kind: Need["kind"]): Html {
  const { sign, label } = MARKS[kind];
  return html`<span class="badge ${kind}"><i aria-hidden="true">${sign}</i> ${label}</span>`;
}

/** In the user's zone. If USER.md gives none, in UTC, until the page's script puts it in the reader's zone. */
export function time(when: string | number): Part {
  const date = new Date(when);
  if (Number.isNaN(+date)) return when;
  const iso = date.toISOString();
  const zone = shownZone();
  const local = zone ? timeIn(zone, date) : iso;
  const text = `${local.slice(0, 16).replace("T", " ")} UTC${local.slice(23).replace("Z", "")}`;
  return zone
    ? html`<time datetime="${iso}" data-zone="${zone}">${text}</time>`
    : html`<time datetime="${iso}">${text}</time>`;
}

export function amount(number: number): string {
  return number.toLocaleString("en-US");
}

/** Shows at most `limit` entries. */
export function list(entries: readonly Part[], limit = 50): Html {
  const more = entries.length > limit && html`<li class="soft">… and ${amount(entries.length - limit)} more</li>`;
  return html`<ul>${entries.slice(0, limit).map((entry) => html`<li>${entry}</li>`)}${more}</ul>`;
}

export function titled(title: string, entries: readonly Part[]): Part {
  return entries.length > 0 && html`<h3>${title}</h3>${list(entries)}`;
}

/** A list of names and values. Names with no value are left out. */
export function facts(values: Record<string, Part>): Html {
  const shown = Object.entries(values).filter(([, value]) => value);
  return html`<dl>${shown.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
