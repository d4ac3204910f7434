import role from "../../../agents/planner.md?raw";
import type { Session } from "../../project/session";
import { roleText } from "../../providers/role";
import { Failure } from "../../system/errors";
import type { Feature } from "../../tasks/feature";
import { draft } from "./draft";
import { lookAround, type Merged, merge } from "./merge";
import { consult } from "./planner";
import { describeExisting, FEATURES_FORMAT, FEATURES_SCHEMA, type Proposed, readProposal } from "./proposal";
import { holdsNoCode, withScaffold } from "./scaffold";
import { readSource } from "./source";

const MAX_SPECIFICATION = 400_000;
const EMPTY = "The project is empty, so the first feature is the scaffold. Give it the id project.scaffold.";

export interface PlanOptions {
  goal: string;
  /** A specification's file. */
  from?: string;
  split?: string;
  agent?: string;
  dryRun?: boolean;
}

export interface Planned extends Merged {
  agent: string;
}

export async function plan(session: Session, options: PlanOptions): Promise<Planned> {
  const { from, split, dryRun } = options;
  const merging = { split, dryRun, skipKnown: split === undefined, fields: { origin: "replan" } } as const;
  const { project, setting, goal: standing } = lookAround(session, merging);
  const specification = from === undefined ? "" : await readSpecification(session, from);
  const goal = options.goal.trim();
  if (!goal && !specification && !standing && !setting.split) {
    throw new Failure(
      "invalid",
      "There is no goal to plan from.",
      'Run `foreman plan "<goal>"`, or give --from SPEC.md.',
    );
  }

  let needsScaffold = false;
  const { agent, value } = await consult<Proposed[]>(session, project, {
    agent: options.agent,
    fields: { features: FEATURES_SCHEMA },
    byHand: "Or write the plan yourself: foreman playbook plan",
    prompt(files: readonly string[]): string {
      needsScaffold = setting.existing.length === 0 && holdsNoCode(files);
      return [
        roleText(role),
        standing && `## The project's goal\n\n${standing}`,
        goal && `## What to plan now\n\n${goal}`,
        specification && `## The specification to plan\n\n${specification}`,
        describeExisting(setting.existing),
        setting.split && describeSplit(setting.split),
        needsScaffold && EMPTY,
        `## Your answer\n\nOne JSON object with the key "features". ${FEATURES_FORMAT}`,
      ]
        .filter(Boolean)
        .join("\n\n");
    },
    judge({ features }) {
      const { proposed, faults } = readProposal(features);
      if (faults.length === 0 && proposed.length + setting.existing.length === 0) faults.push("the plan is empty");
      // To a planner "standard" means nothing special, which must not undercut a stricter project.
      const usual = proposed.map((each) => (each.tier === "standard" ? { ...each, tier: null } : each));
      const value = needsScaffold ? withScaffold(usual) : usual;
      const made = draft(value, setting);
      return { value, faults: [...faults, ...made.faults], flaws: made.flaws };
    },
  });
  return { agent, ...(await merge(session, value, { ...merging, goal })) };
}

async function readSpecification(session: Session, from: string): Promise<string> {
  const { text, name } = await readSource(session, from);
  if (text.length <= MAX_SPECIFICATION) return text;
  throw new Failure("invalid", `${name} is over ${MAX_SPECIFICATION} characters.`, "Plan it a part at a time.");
}

function describeSplit({ id, description, acceptance, notes }: Feature): string {
  return [
    "## The feature to split",
    `Plan only this: two or more smaller features, with new ids, that replace ${id}. Copy each of its criteria word for word into the part that it belongs to, and add more as needed. No part may depend on ${id}.`,
    JSON.stringify({ id, description, acceptance, notes }, null, 2),
  ].join("\n\n");
}
