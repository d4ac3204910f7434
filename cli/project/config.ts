import * as v from "valibot";
import { readJson } from "../system/json";
import { legacyReviewers, legacyTimeout } from "./legacy-environment";
import type { Project } from "./project";
import { TIERS } from "./tiers";

const seconds = v.pipe(v.number(), v.gtValue(0));
const text = v.pipe(v.string(), v.nonEmpty());
const texts = v.array(text);

/** An optional key. Editors show its description, by way of ai-template/foreman.schema.json. */
function setting<S extends v.GenericSchema, const D extends v.Default<S, undefined> = undefined>(
  description: string,
  schema: S,
  fallback?: D,
): v.OptionalSchema<v.GenericSchema<v.InferInput<S>, v.InferOutput<S>>, D> {
  return v.optional(v.pipe(schema, v.description(description)), fallback as D);
}

export const agentSchema = v.object({
  command: setting(
    "Any other CLI, as a program and its arguments. Without it, the entry tunes the built-in agent of that name.",
    v.pipe(v.array(v.string()), v.nonEmpty()),
  ),
  vendor: setting("Whose model it is. A review by another vendor than the implementer's is independent.", text),
  model: setting("The model to ask for.", text),
  args: setting("Appended to the command line.", v.array(v.string())),
  env: setting("Added to its environment.", v.record(v.string(), v.string())),
});
export type AgentConfig = v.InferOutput<typeof agentSchema>;

const checkSchema = v.object({
  affected: setting("A command for only what a change affects. It stands in for the full one in check and done.", text),
});

const memberSchema = v.object({
  role: setting("What the member does. For a robot, its role if its profile names none.", text),
  writes: setting("Files or folders, from the team's root, that it alone writes.", texts),
  reads: setting("Files or folders, from the team's root, that it needs.", texts),
  schedule: setting("Five cron fields, in the time zone of USER.md.", text),
});

const probeSchema = v.object({
  command: v.pipe(text, v.description("A shell command that must exit 0.")),
  timeout: setting("Seconds for that command.", seconds, 30),
});

/** Every default lives here. */
export const configSchema = v.object({
  $schema: setting("Where an editor finds this schema. foreman does not read it.", v.string()),
  version: setting("The version of this file's format.", v.literal(1), 1),
  reviewers: setting("Whom to ask for a review, in order.", texts, ["codex", "gemini", "claude"]),
  implementer: setting("Who builds the features in foreman run.", text, "claude"),
  tier: setting("How closely a feature with no tier of its own is judged.", v.picklist(TIERS), "standard"),
  timeouts: setting(
    "Limits and waits, in seconds.",
    v.object({
      check: setting("Seconds for each check, and for the commit with its hooks.", seconds, 1800),
      review: setting("Seconds for each call of a reviewer.", seconds, 300),
      implement: setting("Seconds for each turn of the implementer.", seconds, 1800),
      backoff: setting("Seconds of the first wait after a usage limit or an outage.", seconds, 15),
      lease: setting("Seconds for which a claim on a remote holds without being renewed.", seconds, 120),
      slow: setting("A check that took more seconds last time runs after the review.", seconds, 120),
    }),
    {},
  ),
  branch: setting("Whether foreman next works on a branch for each feature.", v.boolean(), false),
  checks: setting(
    "How the checks run. Their commands are in ai/capabilities.json.",
    v.object({
      typecheck: setting("The type check.", checkSchema),
      lint: setting("The linter.", checkSchema),
      build: setting("The build.", checkSchema),
      test: setting("The tests.", checkSchema),
      e2e: setting(
        "The end-to-end tests.",
        v.object({
          ...checkSchema.entries,
          parallel: setting("Lets several workers run them at once. By default they take turns.", v.boolean()),
        }),
      ),
    }),
    {},
  ),
  knownFailures: setting("Tests whose failure refuses nothing.", texts, []),
  allowUnrunTests: setting("Lets features pass though the project has tests that no check runs.", v.boolean(), false),
  agents: setting("Reviewers and implementers, by name.", v.record(v.string(), agentSchema), {}),
  team: setting("A team's members or a board's robots, by name.", v.record(v.string(), memberSchema), {}),
  probes: setting("Commands that a team's doctor runs, by name.", v.record(v.string(), probeSchema), {}),
  review: setting(
    "Who may review.",
    v.object({
      requireIndependent: setting(
        "Forbids a reviewer of the implementer's vendor, and any reviewer while the implementer is unknown.",
        v.boolean(),
        false,
      ),
    }),
    {},
  ),
  guard: setting(
    "The search for shortcuts in a change.",
    v.object({ allow: setting("Globs, from the project's folder, exempt from the guard's rules.", texts, []) }),
    {},
  ),
});
export type Config = v.InferOutput<typeof configSchema>;

export function readConfig(project: Project): Config {
  const { file, name } = project.config;
  const config = readJson(file, configSchema, name) ?? v.parse(configSchema, {});
  // agent-foreman passes over names that it does not know.
  const known = [...configSchema.entries.reviewers.default, ...Object.keys(config.agents)];
  const reviewers = legacyReviewers(project)?.names.filter((agent) => known.includes(agent));
  return {
    ...config,
    reviewers: reviewers?.length ? reviewers : config.reviewers,
    timeouts: { ...config.timeouts, review: legacyTimeout(project, "VERIFY") ?? config.timeouts.review },
  };
}
