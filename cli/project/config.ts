import * as z from "zod/mini";
import { readJson, validate } from "../system/json";
import { isObject } from "../system/objects";
import { findRootFile, inheritedFrom, type RootFile } from "./config-root";
import { type Layer, mergeLayers, splitUserKeys, userConfig } from "./config-user";
import { legacyReviewers, legacyTimeout } from "./legacy-environment";
import type { Project } from "./project";
import { DEFAULT_TIER, TIERS, type Tier } from "./tiers";

const DEFAULT_REVIEWERS = ["codex", "gemini", "claude"];

const seconds = z.number().check(z.gt(0));
const text = z.string().check(z.minLength(1));
const texts = z.array(text);

/** An optional key. Editors show its description, by way of ai-template/foreman.schema.json. */
function setting<S extends z.ZodMiniType>(description: string, schema: S): z.ZodMiniOptional<S>;
function setting<S extends z.ZodMiniType>(description: string, schema: S, fallback: z.input<S>): z.ZodMiniPrefault<S>;
function setting(description: string, schema: z.ZodMiniType, fallback?: unknown): z.ZodMiniType {
  const optional = fallback === undefined ? z.optional(schema) : z.prefault(schema, fallback);
  return optional.register(z.globalRegistry, { description });
}

export const agentSchema = z.object({
  command: setting(
    "Any other CLI, as a program and its arguments. Without it, the entry tunes the built-in agent of that name.",
    z.array(z.string()).check(z.minLength(1)),
  ),
  vendor: setting("Whose model it is. A review by another vendor than the implementer's is independent.", text),
  model: setting("The model to ask for.", text),
  args: setting("Appended to the command line.", z.array(z.string())),
  env: setting("Added to its environment.", z.record(z.string(), z.string())),
});
export type AgentConfig = z.infer<typeof agentSchema>;

const checkSchema = z.object({
  affected: setting("A command for only what a change affects. It stands in for the full one in check and done.", text),
});

const memberSchema = z.object({
  role: setting("What the member does. For a robot, its role if its profile names none.", text),
  writes: setting("Files or folders, from the team's root, that it alone writes.", texts),
  reads: setting("Files or folders, from the team's root, that it needs.", texts),
  schedule: setting("Five cron fields, in the time zone of USER.md.", text),
});

const probeSchema = z.object({
  command: text.check(z.describe("A shell command that must exit 0.")),
  timeout: setting("Seconds for that command.", seconds, 30),
});

/** The settings, with all their defaults. */
export const configSchema = z.object({
  $schema: setting("Where an editor finds this schema. foreman does not read it.", z.string()),
  version: setting("The version of this file's format.", z.literal(1), 1),
  reviewers: setting("Whom to ask for a review, in order.", texts, DEFAULT_REVIEWERS),
  implementer: setting(
    "Who builds the features in foreman run. In a list, the next one takes over after two refusals.",
    z.union([text, texts.check(z.minLength(1))]),
    "claude",
  ),
  tier: setting("How closely a feature with no tier of its own is judged.", z.enum(TIERS), DEFAULT_TIER),
  timeouts: setting(
    "Limits and waits, in seconds.",
    z.object({
      check: setting("Seconds for each check, and for the commit with its hooks.", seconds, 1800),
      review: setting("Seconds for each call of a reviewer.", seconds, 900),
      implement: setting("Seconds for each turn of the implementer.", seconds, 1800),
      backoff: setting("Seconds of the first wait after a usage limit or an outage.", seconds, 15),
      lease: setting("Seconds for which a claim on a remote holds without being renewed.", seconds, 120),
      slow: setting("A check that took more seconds last time runs after the review.", seconds, 120),
    }),
    {},
  ),
  branch: setting("Whether foreman next works on a branch for each feature.", z.boolean(), false),
  checks: setting(
    "How the checks run. Set a command with `foreman config checks.<name>.command`, which stores it in ai/capabilities.json.",
    z.object({
      typecheck: setting("The type check.", checkSchema),
      lint: setting("The linter.", checkSchema),
      build: setting("The build.", checkSchema),
      test: setting("The tests.", checkSchema),
      e2e: setting(
        "The end-to-end tests.",
        z.object({
          ...checkSchema.shape,
          parallel: setting("Lets several workers run them at once. By default they take turns.", z.boolean()),
        }),
      ),
    }),
    {},
  ),
  knownFailures: setting("Tests whose failure refuses nothing.", texts, []),
  allowUnrunTests: setting("Lets features pass though the project has tests that no check runs.", z.boolean(), false),
  agents: setting("Reviewers and implementers, by name.", z.record(z.string(), agentSchema), {}),
  team: setting("A team's members or a board's robots, by name.", z.record(z.string(), memberSchema), {}),
  probes: setting("Commands that a team's doctor runs, by name.", z.record(z.string(), probeSchema), {}),
  review: setting(
    "Who may review, and what a review may do.",
    z.object({
      requireIndependent: setting(
        "Forbids a reviewer of the implementer's vendor, and any reviewer while the implementer is unknown.",
        z.boolean(),
        false,
      ),
      defects: setting(
        "Whether a defect that the reviewer finds refuses the work, or is only noted as a concern.",
        z.enum(["refuse", "note"]),
        "refuse",
      ),
      runTests: setting("Whether foreman runs the tests that a reviewer writes for its objections.", z.boolean(), true),
    }),
    {},
  ),
  guard: setting(
    "The search for shortcuts in a change.",
    z.object({ allow: setting("Globs, from the project's folder, exempt from the guard's rules.", texts, []) }),
    {},
  ),
});
export type Config = z.infer<typeof configSchema>;

/** The settings that apply: the project's, over its root's, the user's and the defaults. It needs no ai/ folder. */
export function readConfig(project: Project | undefined, inherited = project && readRootLayer(project)): Config {
  if (!project) return layeredConfig({}, "");
  const config = layeredConfig(readProjectLayer(project), project.config.name, inherited);
  // Ignore unknown names, as agent-foreman does.
  const known = [...DEFAULT_REVIEWERS, ...Object.keys(config.agents)];
  const reviewers = legacyReviewers(project)?.names.filter((agent) => known.includes(agent));
  return {
    ...config,
    reviewers: reviewers?.length ? reviewers : config.reviewers,
    timeouts: { ...config.timeouts, review: legacyTimeout(project, "VERIFY") ?? config.timeouts.review },
  };
}

/** Lays the parsed content of a project's settings file, called `name`, over the inherited and the user's settings. */
export function layeredConfig(content: unknown, name: string, inherited: Layer = {}): Config {
  return z.parse(configSchema, [inherited, validLayer(content, name)].reduce(mergeLayers, readUserLayer().kept));
}

/** What a project inherits from the root of its workspace. */
export function readRootLayer(project: Project): Layer {
  const found = findRootFile(project);
  return found ? rootLayerOf(found) : {};
}

export function rootLayerOf(found: RootFile, content = readJson(found.file, z.unknown(), found.name)): Layer {
  return inheritedFrom(found, validLayer(content, found.name));
}

export function readProjectLayer({ config: { file, name } }: Project): Layer {
  return validLayer(readJson(file, z.unknown(), name), name);
}

/** The tier that the project's own file sets, if it sets one. */
export type OwnTier = Tier | undefined;

export function ownTierOf(projectLayer: Layer): OwnTier {
  return projectLayer.tier as OwnTier;
}

export function readUserLayer(): { kept: Layer; ignored: string[] } {
  const { file, name } = userConfig();
  return userLayerOf(readJson(file, z.unknown(), name), name);
}

/** The value of an ignored key is not validated. */
export function userLayerOf(content: unknown, name: string): { kept: Layer; ignored: string[] } {
  const { kept, ignored } = splitUserKeys(isObject(content) ? content : validLayer(content, name));
  return { kept: validLayer(kept, name), ignored };
}

/** Each file is validated alone, so that an error names the right one. `undefined`: there is no file. */
export function validLayer(content: unknown, name: string): Layer {
  if (content === undefined) return {};
  validate(content, configSchema, name);
  return content as Layer;
}
