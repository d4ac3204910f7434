import * as z from "zod/mini";
import { TIERS } from "../../project/tiers";
import { closedObject } from "../../providers/provider";
import { faultsIn } from "../../system/json";
import { brief, clip, oneLine, plain } from "../../system/text";
import { commandOf, type Feature, idFault } from "../../tasks/feature";
import { KINDS } from "../../tasks/kinds";
import { bullets } from "./planner";

const words = z.string().check(z.trim(), z.minLength(1));
const line = z.string().check(z.overwrite(oneLine), z.trim(), z.minLength(1));
const distinct = z.pipe(
  z.array(words),
  z.transform((items) => [...new Set(items)]),
);

/** Strict, since a misspelt `dependsOn` would otherwise be dropped silently. */
const proposedSchema = z.strictObject({
  id: z.string(),
  description: line,
  module: z.nullish(z.pipe(z.string(), z.transform(oneLine))),
  acceptance: distinct,
  dependsOn: z.pipe(
    z.nullish(distinct),
    z.transform((ids) => ids ?? []),
  ),
  tier: z.nullish(z.enum(TIERS)),
  kind: z.nullish(z.enum(KINDS)),
  priority: z.nullish(z.int().check(z.gte(1))),
});
export type Proposed = z.infer<typeof proposedSchema>;

const strings = { type: "array", items: { type: "string" } };
export const FEATURES_SCHEMA = {
  type: "array",
  items: closedObject({
    id: { type: "string" },
    description: { type: "string" },
    module: { type: ["string", "null"] },
    acceptance: strings,
    dependsOn: strings,
    tier: { type: ["string", "null"] },
    kind: { type: ["string", "null"] },
    priority: { type: ["integer", "null"] },
  }),
};

export const FEATURES_FORMAT = `Each item of "features" has these keys and no others: "id", "description", "module" (null for the id's first part), "acceptance" (the criteria, as strings), "dependsOn" (ids, new or existing), "tier" ("light", "critical", or null for the project's usual one), "kind" (one of ${KINDS.join(", ")}) and "priority" (null: they are built in the order given).`;

/** The features in a plan, and the errors in each. Errors between features are found by `draft`. */
export function readProposal(items: unknown): { proposed: Proposed[]; faults: string[] } {
  if (!Array.isArray(items)) return { proposed: [], faults: ['"features" is not an array'] };
  const proposed: Proposed[] = [];
  const faults = items.flatMap((item, at) => {
    const name = typeof item?.id === "string" && item.id ? brief(item.id, 100) : `feature ${at + 1}`;
    const result = z.safeParse(proposedSchema, item);
    if (result.success) proposed.push(result.data);
    const found = result.success
      ? faultsOf(result.data)
      : faultsIn(proposedSchema, item).map(({ path, message }) => `${path || "it"}: ${message}`);
    return found.map((fault) => `${name}: ${oneLine(fault)}`);
  });
  return { proposed, faults };
}

function faultsOf({ id, acceptance }: Proposed): string[] {
  const malformed = acceptance.filter((text) => /^[\s`*-]*run\s*:/i.test(text) && !commandOf(text));
  return [
    idFault(id) ?? [],
    acceptance.length === 0 ? "it has no criteria" : [],
    malformed.map(
      (text) => `"${clip(text, 100)}" would never be run; write exactly run: \`command\`, with nothing after`,
    ),
    // What is shown for approval must be what would run.
    acceptance.some((text) => plain(text) !== text) ? "a criterion holds a control character" : [],
  ].flat();
}

export function describeExisting(features: readonly Feature[]): string {
  if (features.length === 0) return "## Features in the list\n\nNone yet.";
  const lines = features.map(({ id, status, description }) => `${id} (${status}): ${brief(description, 160)}`);
  const rule = "They stay as they are, so do not repeat them. You may depend on them. All are in ai/feature_list.json.";
  return `## Features in the list\n\n${rule}\n\n${bullets(lines, 500)}`;
}
