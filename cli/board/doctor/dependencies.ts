import type { Finding } from "../../project/findings";
import { someOf } from "../../system/text";
import { graphProblems } from "../../tasks/graph";
import { TASK } from "../files/task";
import type { Site } from "./site";

export function dependencyFindings(site: Site): Finding[] {
  const { seen, places } = site;
  const unread = new Set(places.flatMap(({ id }) => (seen.has(id) ? [] : id)));
  const features = [...seen.values()].map(({ feature }) => ({
    ...feature,
    dependsOn: feature.dependsOn.filter((id) => !unread.has(id)),
  }));
  const broken = graphProblems(features).map(({ kind, ids: [id = ""], message }): Finding => {
    const place = seen.get(id)?.place;
    const remedy = `Correct ${TASK.dependency[0]} in its task.md.`;
    return {
      kind,
      severity: "error",
      path: place ? site.pathOf(place) : null,
      message: `On the board: ${message}.`,
      remedy,
    };
  });
  const early = [...seen.values()].flatMap(({ place, state, feature }) => {
    const open = feature.dependsOn.filter((id) => (seen.get(id)?.state ?? "archived") !== "archived");
    if (state === "new" || state === "archived" || open.length === 0) return [];
    const fault = `is ${state}, though it depends on ${someOf(open)}, which is not archived`;
    return site.about(place)("open-dependency", "warning", fault, "Finish that first, or remove the dependency.");
  });
  return [...broken, ...early];
}
