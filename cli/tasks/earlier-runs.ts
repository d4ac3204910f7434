import path from "node:path";
import * as z from "zod/mini";
import type { Project } from "../project/project";
import { unlessFailure } from "../system/errors";
import { listFolder } from "../system/files";
import { ifValid, readJson, recordOf } from "../system/json";

const MAX_RUNS = 10;

const runSchema = z.object({
  runNumber: z.catch(z.number(), 1),
  timestamp: z.catch(z.string(), ""),
  verdict: z.string(),
  verifiedBy: z.catch(z.string(), "unknown"),
  overallReasoning: z.catch(z.string(), ""),
  automatedChecks: z.catch(z.array(z.object({ type: z.string(), success: z.boolean() })), []),
});
export type EarlierRun = z.infer<typeof runSchema>;

/** A feature's latest runs in agent-foreman's ai/verification/. They are history, and never make it verified. */
export function earlierRuns(project: Project, id: string): EarlierRun[] {
  const folder = path.join(project.root, "ai", "verification");
  // The id is only ever compared with names that are there, so it cannot lead out of the folder.
  const own = listFolder(folder).find((name) => name === id);
  const names = own ? listFolder(path.join(folder, own)).filter((name) => /^\d+\.json$/.test(name)) : [];
  if (own && names.length > 0) {
    const latest = names.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10)).slice(-MAX_RUNS);
    return latest.flatMap((name) => readIfValid(path.join(folder, own, name), runSchema) ?? []);
  }
  const oldest = readIfValid(path.join(folder, "results.json"), z.object({ results: recordOf(z.unknown()) }));
  const run = ifValid(runSchema, oldest?.results[id]);
  return run ? [run] : [];
}

function readIfValid<T>(file: string, schema: z.ZodMiniType<T>): T | undefined {
  return unlessFailure(() => readJson(file, schema));
}
