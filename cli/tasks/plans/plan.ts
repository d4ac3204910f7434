import { readRows } from "../../system/markdown/checklist";
import { Markdown } from "../../system/markdown/markdown";
import { plain } from "../../system/text";
import { commandOf } from "../feature";
import { backlogTask } from "./backlog-task";
import { checklist } from "./checklist";
import { kiroRequirements, kiroTasks } from "./kiro";
import { openSpec } from "./openspec";
import { specKit } from "./spec-kit";
import { superpowers } from "./superpowers";
import type { Plan, PlanFormat, Unit } from "./unit";

/** The first that recognises a plan reads it. */
export const PLAN_FORMATS = [backlogTask, specKit, kiroTasks, kiroRequirements, openSpec, superpowers, checklist];

/** `name` is the path from the project's root. A file with no tasks has no format. */
export function readPlan(name: string, text: string): Plan & { format?: PlanFormat; units: Unit[] } {
  const file = planText(text);
  const plan = { name, file, rows: readRows(file) };
  const format = PLAN_FORMATS.find((each) => each.recognises(plan));
  const units = format?.units(plan) ?? [];
  for (const criterion of units.flatMap(({ criteria }) => criteria)) criterion.text = asProse(criterion.text);
  return { ...plan, format, units };
}

/** Without the colour codes and no-break spaces that come with pasted text. Every line keeps its number. */
export function planText(text: string): Markdown {
  return new Markdown(plain(text.replace(/\r\n?/g, "\n")).replaceAll("\u00a0", " "));
}

/** The gate runs a criterion that reads "run: `command`". A plan must never make it do that. */
export function asProse(text: string): string {
  return commandOf(text) ? `The plan says: ${text}` : text;
}
