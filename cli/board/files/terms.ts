import path from "node:path";
import * as z from "zod/mini";
import { readConfig } from "../../project/config";
import { projectAt } from "../../project/project";
import { strictest, type Tier } from "../../project/tiers";
import { digest } from "../../system/digest";
import { readJson, recordOf, writeJson } from "../../system/json";
import { deliverableTerms, type Terms, termsSchema } from "../../tasks/terms";
import { logsOf, reportNames, TERMS_FILE } from "./report";
import type { Task } from "./task";

const fixedSchema = z.object({
  version: z.literal(1),
  attempt: z.nullable(z.string()),
  type: z.nullable(z.string()),
  terms: termsSchema,
  /** A digest of each reviewer's `env`, which may hold a key and so is not stored. */
  environments: recordOf(z.string()),
});

export interface TaskTerms {
  terms: Terms;
  type: string | null;
}

/** The terms as they are now, in task.md and the settings. */
export function currentTerms(root: string, task: Task): TaskTerms {
  return { terms: deliverableTerms(readConfig(projectAt(root)), task.criteria, task.tier), type: task.type ?? null };
}

/** Saves the terms for a new attempt, and notes that all reports so far are for earlier attempts. */
export function saveTerms(root: string, task: Task): void {
  save(task, currentTerms(root, task), reportNames(task));
}

/** The terms that were saved for this attempt. If the task was assigned by hand, they are saved now. */
export function readOrSaveTerms(task: Task, present: TaskTerms): TaskTerms {
  const fixed = readJson(fileOf(task), fixedSchema, `logs/${TERMS_FILE} of ${task.id}`);
  if (fixed?.attempt !== (task.attempt ?? null)) {
    save(task, present, []);
    return present;
  }
  const reviewers = fixed.terms.reviewers.map((reviewer) => {
    const env = present.terms.reviewers.find(({ name }) => name === reviewer.name)?.config.env;
    const isSame = env && digest(env) === fixed.environments[reviewer.name];
    return isSame ? { ...reviewer, config: { ...reviewer.config, env } } : reviewer;
  });
  return { type: fixed.type, terms: { ...fixed.terms, reviewers } };
}

/** Raises the saved tier along with the task's, since asking for more needs no explanation. */
export function raiseSavedTier(task: Task, tier: Tier): void {
  const fixed = readJson(fileOf(task), z.looseObject(fixedSchema.shape), `logs/${TERMS_FILE} of ${task.id}`);
  if (fixed)
    writeJson(fileOf(task), { ...fixed, terms: { ...fixed.terms, tier: strictest([fixed.terms.tier, tier]) } });
}

/** What task.md no longer asks, of what this attempt began with. Such as `the criterion "…"`. */
export function droppedTerms(root: string, task: Task): string[] {
  const now = currentTerms(root, task);
  const { terms, type } = readOrSaveTerms(task, now);
  return [
    ...terms.criteria.flatMap((text) => (task.criteria.includes(text) ? [] : `the criterion "${text}"`)),
    ...(strictest([terms.tier, now.terms.tier]) === now.terms.tier ? [] : [`the ${terms.tier} tier`]),
    ...(type === null || type === now.type ? [] : [`the type ${type}`]),
  ];
}

function save(task: Task, { terms, type }: TaskTerms, earlierReports: string[]): void {
  const reviewers = terms.reviewers.map(({ config: { env, ...config }, ...agent }) => ({ ...agent, config }));
  const environments = terms.reviewers.flatMap(({ name, config }) => (config.env ? [[name, digest(config.env)]] : []));
  writeJson(fileOf(task), {
    version: 1,
    attempt: task.attempt ?? null,
    type,
    terms: { ...terms, reviewers },
    environments: Object.fromEntries(environments),
    earlierReports,
  });
}

function fileOf(task: Task): string {
  return path.join(logsOf(task), TERMS_FILE);
}
