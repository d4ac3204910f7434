import type { Subject, Symptom } from "../../project/findings";
import { count, someOf } from "../../system/text";
import { Receipts } from "../../tasks/receipts";

export function claimed({ project, features = [], config }: Subject): Symptom[] {
  // Which receipt counts depends on the default tier.
  if (!config) return [];
  const receipts = new Receipts(project);
  const ids = features
    .filter((feature) => feature.status === "passing" && !receipts.isVerified(feature, config.tier))
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  const message = `${count(ids.length, "feature is", "features are")} marked passing without a receipt: ${someOf(ids)}.`;
  const remedy = "Run `foreman done --claimed`.";
  return [{ kind: "claimed", severity: "warning", path: project.list.name, message, remedy }];
}
