import type { Subject, Symptom } from "../../project/findings";
import { type GraphProblem, graphProblems } from "../../tasks/graph";

const REMEDIES: Record<GraphProblem["kind"], string> = {
  "duplicate-id": "Give one of them another id in the list.",
  "unknown-dependency": "Add that feature, or correct dependsOn in the list.",
  cycle: "Remove one of these dependencies from the list.",
};

export function graph({ project, features = [] }: Subject): Symptom[] {
  const path = project.list.name;
  return graphProblems(features).map(({ kind, message }) => ({
    kind,
    severity: "error",
    path,
    message: `In the list: ${message}.`,
    remedy: REMEDIES[kind],
  }));
}
