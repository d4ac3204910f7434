import { digest } from "../../system/digest";
import type { Feature } from "../feature";
import type { Unit } from "./unit";

// The list's schema has no key for a feature's plan, so a line in its notes links the two.

const LINK = /^Imported from the plan (.+) \[([0-9a-f]{6}\.[0-9a-f]{6}(?:\.(?:[0-9a-f]{6})*)+)\]$/m;
/** A row's number, such as `T007` or `2.1`, which changes when another row is inserted. */
const NUMBER = /^(?:T\d+[a-z]?|\d+\.[\d.]*)\s/;
const DECIMAL = /^\d+(?:\.\d+)+\s/;

/** A unit as it was last imported: the plan's path, and hashes of the rest. */
export interface Link {
  plan: string;
  id: string;
  title: string;
  criteria: string[];
  /** Empty if it is not known. */
  heading: string;
  /** The ids of the features that the plan made it wait for. Its other dependencies are the user's. */
  dependsOn: string[];
}

/** It stays the same when a row is renumbered, or a formatter changes emphasis, escapes or spaces. */
export function hashOf(text: string): string {
  return hashWithNumber(text.replace(NUMBER, ""));
}

function hashWithNumber(text: string): string {
  return digest(text.normalize().replace(/[\s*_\\]/g, "")).slice(0, 6);
}

/** The hashes that a link may hold for a criterion. Only the plan shows whether its number is an amount. */
export function hashesFor(text: string): string[] {
  return DECIMAL.test(text) ? [hashOf(text), hashWithNumber(text)] : [hashOf(text)];
}

export function hasCriterion({ criteria }: Link, text: string): boolean {
  return hashesFor(text).some((hash) => criteria.includes(hash));
}

export function linkTo(plan: string, unit: Unit, criteria: readonly string[]): Link {
  const isAmount = (text: string): boolean =>
    DECIMAL.test(text) && !unit.criteria.some((each) => each.isNumbered && each.text === text);
  return {
    plan,
    id: hashOf(unit.id ?? ""),
    title: hashOf(unit.title),
    criteria: criteria.map((text) => (isAmount(text) ? hashWithNumber(text) : hashOf(text))),
    heading: unit.heading === undefined ? "" : hashOf(unit.heading),
    dependsOn: [],
  };
}

export function linkNote(plan: string, unit: Unit, criteria: readonly string[]): string {
  return noteOf(linkTo(plan, unit, criteria));
}

export function withLink(notes: string, link: Link): string {
  return notes.replace(LINK, () => noteOf(link));
}

export function linkOf({ notes }: Pick<Feature, "notes">): Link | undefined {
  const [, plan, hashes = ""] = LINK.exec(notes) ?? [];
  const [id = "", title = "", criteria = "", heading = "", dependsOn = ""] = hashes.split(".");
  const split = (joined: string): string[] => joined.match(/.{6}/g) ?? [];
  if (plan === undefined) return undefined;
  return { plan, id, title, criteria: split(criteria), heading, dependsOn: split(dependsOn) };
}

function noteOf({ plan, id, title, criteria, heading, dependsOn }: Link): string {
  const optional = `.${heading}.${dependsOn.join("")}`.replace(/\.+$/, "");
  return `Imported from the plan ${plan} [${id}.${title}.${criteria.join("")}${optional}]`;
}
