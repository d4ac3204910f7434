import * as z from "zod";
import { readJson } from "../system/json";
import { legacyReviewers, legacyTimeout } from "./legacy-environment";
import type { Project } from "./project";
import { TIERS } from "./tiers";

const seconds = z.number().positive();

export const agentSchema = z.object({
  /** Any other CLI. Without it, the entry tunes the built-in agent of that name. */
  command: z.array(z.string()).min(1).optional(),
  vendor: z.string().min(1).optional(),
  model: z.string().min(1).optional(),
  /** Appended to the command line. */
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});
export type AgentConfig = z.infer<typeof agentSchema>;

const checkSchema = z.object({
  /** Stands in for the full command in `check` and `done`. */
  affected: z.string().min(1).optional(),
});

const memberSchema = z.object({
  role: z.string().min(1).optional(),
  writes: z.array(z.string().min(1)).optional(),
  reads: z.array(z.string().min(1)).optional(),
  schedule: z.string().min(1).optional(),
});

/** Every default lives here. */
export const configSchema = z.object({
  $schema: z.string().optional(),
  version: z.literal(1).default(1),
  reviewers: z.array(z.string().min(1)).default(["codex", "gemini", "claude"]),
  implementer: z.string().min(1).default("claude"),
  tier: z.enum(TIERS).default("standard"),
  timeouts: z
    .object({
      check: seconds.default(1800),
      review: seconds.default(300),
      implement: seconds.default(1800),
      backoff: seconds.default(15),
      lease: seconds.default(120),
      slow: seconds.default(120),
    })
    .prefault({}),
  branch: z.boolean().default(false),
  checks: z
    .object({
      typecheck: checkSchema.optional(),
      lint: checkSchema.optional(),
      build: checkSchema.optional(),
      test: checkSchema.optional(),
      e2e: checkSchema.extend({ parallel: z.boolean().optional() }).optional(),
    })
    .default({}),
  knownFailures: z.array(z.string().min(1)).default([]),
  agents: z.record(z.string(), agentSchema).default({}),
  team: z.record(z.string(), memberSchema).default({}),
  probes: z.record(z.string(), z.object({ command: z.string().min(1), timeout: seconds.default(30) })).default({}),
  review: z.object({ requireIndependent: z.boolean().default(false) }).prefault({}),
  guard: z.object({ allow: z.array(z.string().min(1)).default([]) }).prefault({}),
});
export type Config = z.infer<typeof configSchema>;

export function readConfig(project: Project): Config {
  const { file, name } = project.config;
  const config = readJson(file, configSchema, name) ?? configSchema.parse({});
  // agent-foreman passes over names that it does not know.
  const known = [...configSchema.shape.reviewers.parse(undefined), ...Object.keys(config.agents)];
  const reviewers = legacyReviewers(project)?.names.filter((agent) => known.includes(agent));
  return {
    ...config,
    reviewers: reviewers?.length ? reviewers : config.reviewers,
    timeouts: { ...config.timeouts, review: legacyTimeout(project, "VERIFY") ?? config.timeouts.review },
  };
}
