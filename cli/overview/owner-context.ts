import type { ContextPart, ContextRequest, Section } from "../project/context";
import { Faults } from "../tasks/report-model";
import { contextLayouts } from "./layouts";
import { overviewOf, readWorkspace } from "./overview";
import { countNeeds, needEntries, partLines } from "./text";

/** The closing lines must fit the smallest budget. */
const MAX_NEXT = 160;

/** The overview, and then what each layout tells the owner. */
export async function ownerParts(given: ContextRequest): Promise<ContextPart[]> {
  const request = { ...given, hasOverview: true };
  const faults = new Faults();
  const parts: ContextPart[] = [];
  for (const { root, context: load } of contextLayouts(request))
    parts.push((await (await load()).contextPart(root, request).catch(faults.add)) ?? { sections: [] });

  const overview = overviewOf([...(await readWorkspace(request.session)), { part: undefined, faults }]);
  const source = "foreman status";
  const sections: Section[] = [
    { name: "headline", priority: -4, lines: [`${countNeeds(overview)}.`], source },
    { name: "what needs you", priority: 0.5, lines: needEntries(overview), source },
    { name: "overview", priority: 0, lines: partLines(overview), source },
  ];
  const next = overview.next.length > MAX_NEXT ? source : overview.next;
  return [{ sections }, ...parts, { sections: [], closing: `Next: ${next}` }];
}
