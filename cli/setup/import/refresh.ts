import type { Feature } from "../../tasks/feature";
import { hashOf, linkOf, linkTo, withLink } from "../../tasks/plans/link";
import type { Item } from "./item";

/**
 * A feature with what has changed in its plan since the last import; `undefined` if nothing has. The user's own edits
 * of the feature are kept. So is its status, unless it is passing and has gained a row that is open.
 */
export function refreshed(plan: string, { unit, acceptance: now }: Item, feature: Feature): Feature | undefined {
  const link = linkOf(feature);
  if (!unit || !link) return undefined;
  const newLink = linkTo(plan, unit, now);
  const notes = withLink(feature.notes, newLink);
  if (notes === feature.notes) return undefined;
  const isNew = (text: string): boolean => !link.criteria.includes(hashOf(text));
  const [present, inPlan] = [new Set(feature.acceptance.map(hashOf)), new Set(now.map(hashOf))];
  const kept = feature.acceptance.filter((text) => isNew(text) || inPlan.has(hashOf(text)));
  const acceptance = [...kept, ...now.filter((text) => isNew(text) && !present.has(hashOf(text)))];
  // An open row under another heading may be other work with the same words.
  const hasMoved = link.heading !== "" && link.heading !== newLink.heading;
  const hasNewWork = unit.criteria.some(
    ({ text, rows }) => (hasMoved || isNew(text)) && rows.some((row) => !row.isTicked),
  );
  return {
    ...feature,
    description: hashOf(unit.title) === link.title ? feature.description : unit.title,
    acceptance: acceptance.length > 0 ? acceptance : feature.acceptance,
    status: feature.status === "passing" && hasNewWork ? "needs_review" : feature.status,
    notes,
  };
}
