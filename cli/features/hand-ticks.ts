import fs from "node:fs";
import type { Project } from "../project/project";
import type { Row } from "../system/markdown/checklist";
import { groupBy } from "../system/objects";
import { type Feature, isFinished } from "../tasks/feature";
import { locatePlan, PlanBoxes } from "../tasks/plans/boxes";
import { linkOf } from "../tasks/plans/link";

export interface HandTicks {
  feature: Feature;
  plan: string;
  ticked: Row[];
  /** Whether `done --claimed` audits it: all its boxes are ticked, and no audit has refused it yet. */
  awaitsAudit: boolean;
}

/** The ticked boxes of features that have not passed. `done` did not tick those, or the feature was reopened. */
export function handTicks(project: Project, features: readonly Feature[]): HandTicks[] {
  return [...groupBy(features, (feature) => linkOf(feature)?.plan)].flatMap(([plan, linked]) => {
    const place = plan && locatePlan(project, plan);
    if (!plan || !place) return [];
    const boxes = new PlanBoxes(plan, fs.readFileSync(place.file), linked);
    return linked.flatMap((feature) => {
      const rows = isFinished(feature) ? [] : boxes.rowsOf(feature.id);
      const ticked = rows.filter(({ isTicked }) => isTicked);
      const awaitsAudit = ticked.length === rows.length && feature.status === "failing";
      return ticked.length > 0 ? { feature, plan, ticked, awaitsAudit } : [];
    });
  });
}
