import * as v from "valibot";
import { readJson } from "../system/json";
import { legacyReviewers, legacyTimeout } from "./legacy-environment";
import type { Project } from "./project";
import { TIERS } from "./tiers";

const seconds = v.pipe(v.number(), v.gtValue(0));

export const agentSchema = v.object({
  /** Any other CLI. Without it, the entry tunes the built-in agent of that name. */
  command: v.optional(v.pipe(v.array(v.string()), v.nonEmpty())),
  vendor: v.optional(v.pipe(v.string(), v.nonEmpty())),
  model: v.optional(v.pipe(v.string(), v.nonEmpty())),
  /** Appended to the command line. */
  args: v.optional(v.array(v.string())),
  env: v.optional(v.record(v.string(), v.string())),
});
export type AgentConfig = v.InferOutput<typeof agentSchema>;

const checkSchema = v.object({
  /** Stands in for the full command in `check` and `done`. */
  affected: v.optional(v.pipe(v.string(), v.nonEmpty())),
});

const memberSchema = v.object({
  role: v.optional(v.pipe(v.string(), v.nonEmpty())),
  writes: v.optional(v.array(v.pipe(v.string(), v.nonEmpty()))),
  reads: v.optional(v.array(v.pipe(v.string(), v.nonEmpty()))),
  schedule: v.optional(v.pipe(v.string(), v.nonEmpty())),
});

/** Every default lives here. */
export const configSchema = v.object({
  $schema: v.optional(v.string()),
  version: v.optional(v.literal(1), 1),
  reviewers: v.optional(v.array(v.pipe(v.string(), v.nonEmpty())), ["codex", "gemini", "claude"]),
  implementer: v.optional(v.pipe(v.string(), v.nonEmpty()), "claude"),
  tier: v.optional(v.picklist(TIERS), "standard"),
  timeouts: v.optional(
    v.object({
      check: v.optional(seconds, 1800),
      review: v.optional(seconds, 300),
      implement: v.optional(seconds, 1800),
      backoff: v.optional(seconds, 15),
      lease: v.optional(seconds, 120),
      slow: v.optional(seconds, 120),
    }),
    {},
  ),
  branch: v.optional(v.boolean(), false),
  checks: v.optional(
    v.object({
      typecheck: v.optional(checkSchema),
      lint: v.optional(checkSchema),
      build: v.optional(checkSchema),
      test: v.optional(checkSchema),
      e2e: v.optional(v.object({ ...checkSchema.entries, parallel: v.optional(v.boolean()) })),
    }),
    {},
  ),
  knownFailures: v.optional(v.array(v.pipe(v.string(), v.nonEmpty())), []),
  agents: v.optional(v.record(v.string(), agentSchema), {}),
  team: v.optional(v.record(v.string(), memberSchema), {}),
  probes: v.optional(
    v.record(v.string(), v.object({ command: v.pipe(v.string(), v.nonEmpty()), timeout: v.optional(seconds, 30) })),
    {},
  ),
  review: v.optional(v.object({ requireIndependent: v.optional(v.boolean(), false) }), {}),
  guard: v.optional(v.object({ allow: v.optional(v.array(v.pipe(v.string(), v.nonEmpty())), []) }), {}),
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
