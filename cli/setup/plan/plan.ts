import role from "../../../agents/planner.md?raw";
import type { Session } from "../../project/session";
import { roleText } from "../../providers/provider";
import { Failure } from "../../system/errors";
import type { Feature } from "../../tasks/feature";
import { draft } from "./draft";
import { readFileOrStdin } from "./from-file";
import { type Merged, merge, readTarget } from "./merge";
import { askPlanner } from "./planner";
import { describeExisting, FEATURES_FORMAT, FEATURES_SCHEMA, type Proposed, readProposal } from "./proposal";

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
  const { project, context, goal: projectGoal } = readTarget(session, merging);
  const specification = from === undefined ? "" : await readSpecification(session, from);
  const goal = options.goal.trim();
  if (!goal && !specification && !projectGoal && !context.split) {
    throw new Failure(
      "invalid",
      "There is no goal to plan from.",
      'Run `foreman plan "<goal>"`, or give --from SPEC.md.',
    );
  }

  let needsScaffold = false;
  const { agent, value } = await askPlanner<Proposed[]>(session, project, {
    agent: options.agent,
    fields: { features: FEATURES_SCHEMA },
    byHand: "Or write the plan yourself: foreman playbook plan",
    prompt(files: readonly string[]): string {
      needsScaffold = context.existing.length === 0 && holdsNoCode(files);
      return [
        roleText(role),
        projectGoal && `## The project's goal\n\n${projectGoal}`,
        goal && `## What to plan now\n\n${goal}`,
        specification && `## The specification to plan\n\n${specification}`,
        describeExisting(context.existing),
        context.split && describeSplit(context.split),
        needsScaffold && EMPTY,
        `## Your answer\n\nOne JSON object with the key "features". ${FEATURES_FORMAT}`,
      ]
        .filter(Boolean)
        .join("\n\n");
    },
    validate({ features }) {
      const { proposed, faults } = readProposal(features);
      if (faults.length === 0 && proposed.length + context.existing.length === 0) faults.push("the plan is empty");
      // A planner writes "standard" to mean the default. That must not lower a project's stricter default tier.
      const usual = proposed.map((each) => ({
        ...each,
        tier: each.tier === "standard" ? null : each.tier,
        // A tick.md may be a checklist, which has no place for a tag.
        kind: project.format === "json" ? each.kind : null,
      }));
      const value = needsScaffold ? withScaffold(usual) : usual;
      const made = draft(value, context);
      return { value, faults: [...faults, ...made.faults], warnings: made.warnings };
    },
  });
  return { agent, ...(await merge(session, value, { ...merging, goal })) };
}

async function readSpecification(session: Session, from: string): Promise<string> {
  const { text, name } = await readFileOrStdin(session, from);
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

const NOT_CODE = /(^|\/)\.|^ai\/|^(licen[cs]e|copying|readme)[^/]*$|\.(md|markdown|txt|rst|pdf)$/i;
const HOW = "generate it in a temporary folder and copy it in, since scaffolders empty their target";

const SCAFFOLD: Proposed = {
  id: "project.scaffold",
  description: "Scaffold the project",
  acceptance: [
    "An ignore file covers installed packages, build output and local secrets",
    "The project's test command runs one real test, which calls the project's own code",
  ],
  dependsOn: [],
};

function holdsNoCode(files: readonly string[]): boolean {
  return files.every((file) => NOT_CODE.test(file));
}

/** Puts the planner's scaffold first, or ours if it planned none, and has every other feature wait for it. */
function withScaffold(proposed: readonly Proposed[]): Proposed[] {
  const own = proposed.find(({ id, description }, at) => /scaffold/i.test(at === 0 ? `${id} ${description}` : id));
  const first = own ?? SCAFFOLD;
  const description = /\btemp(orary)?\b/i.test(first.description) ? first.description : `${first.description} (${HOW})`;
  const rest = proposed.filter((each) => each !== own);
  return [
    { ...first, description },
    ...rest.map((each) => (each.dependsOn.length > 0 ? each : { ...each, dependsOn: [first.id] })),
  ];
}
