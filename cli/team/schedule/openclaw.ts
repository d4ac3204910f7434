import * as z from "zod/mini";
import type { Member, Team } from "../../project/members";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { ifValid, parseJson, validate } from "../../system/json";
import { jsonObjectsIn } from "../../system/json-in-text";
import { runJob } from "../../system/process";
import { lastLines, oneLine } from "../../system/text";

const TIMEOUT_SECONDS = 120;

const jobSchema = z.object({
  id: z.string(),
  name: z.nullish(z.string()),
  agentId: z.nullish(z.string()),
  declarationKey: z.nullish(z.string()),
  enabled: z.prefault(z.boolean(), true),
  createdAtMs: z.nullish(z.number()),
  schedule: z.prefault(
    z.object({ kind: z.nullish(z.string()), expr: z.nullish(z.string()), tz: z.nullish(z.string()) }),
    {},
  ),
  state: z.prefault(
    z.object({
      lastRunAtMs: z.nullish(z.number()),
      lastRunStatus: z.nullish(z.string()),
      /** What earlier releases call `lastRunStatus`. */
      lastStatus: z.nullish(z.string()),
      lastError: z.nullish(z.string()),
    }),
    {},
  ),
});
export type CronJob = z.infer<typeof jobSchema>;

const agentsSchema = z.array(z.object({ id: z.string(), workspace: z.string() }));
const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

/** OpenClaw's ids are lower-case ASCII, and it would call every member with a Chinese name `main`. */
export function agentId({ name }: Pick<Member, "name">): string {
  return /^[a-z\d][\w-]{0,63}$/i.test(name) ? name.toLowerCase() : `agent-${digest(name).slice(0, 8)}`;
}

/** OpenClaw updates the job that has this key, and does not add another. With no member: the team's key prefix. */
export function jobKey({ root }: Team, member?: Pick<Member, "name">): string {
  return `foreman:${digest(root).slice(0, 8)}:${member ? agentId(member) : ""}`;
}

export async function listJobs(cwd: string): Promise<CronJob[]> {
  const answer = jsonObjectsIn(await openclaw(cwd, ["cron", "list", "--all", "--json"])).at(-1)?.value;
  return validate(answer, z.object({ jobs: z.array(jobSchema) }), "The answer of `openclaw cron list`").jobs;
}

export async function listAgents(cwd: string): Promise<z.infer<typeof agentsSchema>> {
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
    "Check that the gateway is running: openclaw gateway status",
  );
}
