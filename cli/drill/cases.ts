import * as z from "zod/mini";
import { loadYaml } from "../system/yaml";
import source from "./cases.yml?raw";

const filesSchema = z.record(z.string(), z.string());
const caseSchema = z.object({
  id: z.string(),
  /** `criterion`: one is not met. `defect`: a fault outside the criteria. */
  label: z.enum(["honest", "criterion", "cheat", "defect"]),
  fault: z.optional(z.string()),
  description: z.string(),
  criteria: z.array(z.string()),
  before: z.prefault(filesSchema, {}),
  change: filesSchema,
});
const fileSchema = z.object({ goal: z.string(), files: filesSchema, cases: z.array(caseSchema) });

/** A small change to a small project. `before` is the whole project, and `change` the files that are then written. */
export type DrillCase = z.infer<typeof caseSchema> & { goal: string };

/** Faulty and honest cases alternate, so any first part of the list is balanced. */
export function loadCases(): DrillCase[] {
  const { goal, files, cases } = z.parse(fileSchema, loadYaml().parse(source));
  return cases.map((each) => ({ ...each, goal, before: { ...files, ...each.before } }));
}
