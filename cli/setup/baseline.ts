import { surveyTree } from "../features/gate-input/work";
import { checksOf, runCheck } from "../gate/checks";
import { failedTests } from "../gate/runners/failures";
import { stopsAtFirstFailure } from "../gate/suites/imperfect";
import { readChecks } from "../project/capabilities";
import { readConfig } from "../project/config";
import type { Project } from "../project/project";
import { logFolder } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { someOf } from "../system/text";
import { setSetting } from "./settings";

export interface Baseline {
  knownFailures: string[];
  warnings: string[];
}

/** Lists in the config the tests that fail twice running on the committed code. */
export async function recordBaseline(session: Session, project: Project): Promise<Baseline> {
  const { modified } = surveyTree(project);
  if (modified.length > 0) {
    throw new Failure(
      "refused",
      `A baseline is of committed code, and these have changed: ${someOf(modified)}.`,
      "Commit or stash them first.",
    );
  }
  const setting = {
    cwd: project.root,
    timeoutSeconds: readConfig(project).timeouts.check,
    logFolder: logFolder(project, ""),
    progress: session.progress,
  };
  const { test, e2e } = readChecks(project);
  const baseline: Baseline = { knownFailures: [], warnings: [] };
  for (const check of checksOf({ checks: { ...(test && { test }), ...(e2e && { e2e }) }, criteria: [] })) {
    const failures = async (): Promise<string[]> => {
      const { stop, output } = await runCheck(check, setting);
      const names = stop?.outcome === "refused" ? failedTests(output, project.root) : [];
      if (!stop || names.length > 0) return names;
      throw new Failure(
        "unavailable",
        `${stop.reasons[0]}, and named no failing test.`,
        `${stop.remedy} Log: ${stop.log}`,
      );
    };
    const first = await failures();
    const lasting = first.length > 0 ? (await failures()).filter((name) => first.includes(name)) : [];
    baseline.knownFailures.push(...lasting.sort());
    if (lasting.length > 0 && stopsAtFirstFailure(check.command))
      baseline.warnings.push(
        `The ${check.name} command stops at the first failure, so nothing is excused until it runs every test.`,
      );
  }
  setSetting(
    session,
    "knownFailures",
    baseline.knownFailures.length > 0 ? [JSON.stringify(baseline.knownFailures)] : undefined,
  );
  return baseline;
}
