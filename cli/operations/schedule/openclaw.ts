import * as v from "valibot";
import type { Member, Team } from "../../memory/team/members";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { ifValid, parseJson, validate } from "../../system/json";
import { jsonObjectsIn } from "../../system/json-in-text";
import { runJob } from "../../system/process";
import { lastLines, oneLine } from "../../system/text";

const TIMEOUT_SECONDS = 120;

const jobSchema = v.object({
  id: v.string(),
  name: v.nullish(v.string()),
  agentId: v.nullish(v.string()),
  declarationKey: v.nullish(v.string()),
  enabled: v.optional(v.boolean(), true),
  createdAtMs: v.nullish(v.number()),
  schedule: v.optional(
    v.object({ kind: v.nullish(v.string()), expr: v.nullish(v.string()), tz: v.nullish(v.string()) }),
    {},
  ),
  state: v.optional(
    v.object({
      lastRunAtMs: v.nullish(v.number()),
      lastRunStatus: v.nullish(v.string()),
      /** What earlier releases call `lastRunStatus`. */
      lastStatus: v.nullish(v.string()),
      lastError: v.nullish(v.string()),
    }),
    {},
  ),
});
export type CronJob = v.InferOutput<typeof jobSchema>;

const agentsSchema = v.array(v.object({ id: v.string(), workspace: v.string() }));
const refusalSchema = v.object({ error: v.object({ message: v.string() }) });

/** OpenClaw's ids are lower-case ASCII, and it would call every member with a Chinese name `main`. */
export function agentId({ name }: Member): string {
  return /^[a-z\d][\w-]{0,63}$/i.test(name) ? name.toLowerCase() : `agent-${digest(name).slice(0, 8)}`;
}

/** OpenClaw updates the job that has this key, and adds no second. Without a member, what the team's keys start with. */
export function jobKey({ root }: Team, member?: Member): string {
  return `foreman:${digest(root).slice(0, 8)}:${member ? agentId(member) : ""}`;
}

export async function listJobs(cwd: string): Promise<CronJob[]> {
  const answer = jsonObjectsIn(await openclaw(cwd, ["cron", "list", "--all", "--json"])).at(-1)?.value;
  return validate(answer, v.object({ jobs: v.array(jobSchema) }), "The answer of `openclaw cron list`").jobs;
}

export async function listAgents(cwd: string): Promise<v.InferOutput<typeof agentsSchema>> {
  const name = "The answer of `openclaw agents list`";
  return validate(parseJson(await openclaw(cwd, ["agents", "list", "--json"]), name), agentsSchema, name);
}

export async function openclaw(cwd: string, args: string[]): Promise<string> {
  const result = await runJob({ command: ["openclaw", ...args], cwd, timeoutSeconds: TIMEOUT_SECONDS });
  if (result.exitCode === 0) return result.stdout;
  if (result.ended === "missing")
    throw new Failure("unavailable", "openclaw is not on PATH.", "Install it, or: foreman team schedule --crontab");
  const refusal = ifValid(refusalSchema, jsonObjectsIn(result.stdout).at(-1)?.value)?.error.message;
  const why =
    result.ended === "timeout" ? `no answer in ${TIMEOUT_SECONDS} s` : (refusal ?? lastLines(result.output, 3));
  throw new Failure(
    "unavailable",
    `\`openclaw ${args.slice(0, 2).join(" ")}\` failed: ${oneLine(why)}`,
    "See whether the gateway runs: openclaw gateway status",
  );
}
