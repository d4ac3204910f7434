import type { Feature } from "../../tasks/feature";
import { hasCriterion, hashesFor, hashOf, linkOf, linkTo, withLink } from "../../tasks/plans/link";
import { hasOpenRow } from "../../tasks/plans/unit";
import type { Item } from "./item";

/**
 * A feature with what has changed in its plan since the last import, except for its dependencies. The user's own edits
 * of the feature are kept. So is its status, unless it is passing and has gained a row that is open.
 */
export function refreshed(plan: string, { unit, acceptance: now }: Item, feature: Feature): Feature {
  const link = linkOf(feature);
  if (!unit || !link) return feature;
  const newLink = { ...linkTo(plan, unit, now), dependsOn: link.dependsOn };
  const notes = withLink(feature.notes, newLink);
  if (notes === feature.notes) return feature;
  const isNew = (text: string): boolean => !hasCriterion(link, text);
  // A criterion that has left the plan is dropped, or replaced if only its amount has changed.
  const kept = feature.acceptance.flatMap((text) =>
    isNew(text) || hasCriterion(newLink, text) ? text : now.filter((other) => hashOf(other) === hashOf(text)),
  );
  const present = new Set(kept.flatMap(hashesFor));
  const added = now.filter((text, at) => isNew(text) && !present.has(newLink.criteria[at] ?? ""));
  const acceptance = [...new Set([...kept, ...added])];
  const hasOwnDescription = hashOf(feature.description) !== link.title && newLink.title === link.title;
  // An open row under another heading may be other work with the same words.
  const hasMoved = link.heading !== "" && link.heading !== newLink.heading;
  const hasNewWork = unit.criteria.some(
    ({ text, rows }) => (hasMoved || isNew(text)) && rows.some((row) => !row.isTicked),
  );
  return {
    ...feature,
    description: hasOwnDescription ? feature.description : unit.title,
    acceptance: acceptance.length > 0 ? acceptance : feature.acceptance,
    status: feature.status === "passing" && hasNewWork ? "needs_review" : feature.status,
    notes,
  };
}

/** A feature that passes with no receipt is only a claim. It is withdrawn when its source no longer makes it. */
export function isWithdrawn({ unit, status }: Item, feature: Feature, hasReceipt: boolean): boolean {
  return feature.status === "passing" && !hasReceipt && status !== "passing" && unit !== undefined && hasOpenRow(unit);
}
