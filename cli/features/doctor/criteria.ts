import type { Subject, Symptom } from "../../project/findings";
import { someOf } from "../../system/text";
import { weakCriteria } from "../../tasks/criteria";
import { Receipts } from "../../tasks/receipts";

/** Verified features are spared, since new criteria would void their receipts. */
export function criteria({ project, features = [], config }: Subject): Symptom[] {
  // On a board, a title that stands as the criterion is the custom.
  if (project.format !== "json") return [];
  const receipts = new Receipts(project);
  return features.flatMap((feature): Symptom[] => {
    if (feature.status === "deprecated" || (config && receipts.isVerified(feature, config.tier))) return [];
    const reasons = weakCriteria(feature);
    if (reasons.length === 0) return [];
    const message = `${feature.id}: ${someOf(reasons, 2)}.`;
    const remedy = 'Say what can be checked: `foreman edit <id> --accept "…"`.';
    return [{ kind: "weak-criteria", severity: "warning", path: project.list.name, message, remedy }];
  });
}
