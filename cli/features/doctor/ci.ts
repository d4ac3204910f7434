import { CI_REMEDY, describeCiTests, otherCiTests } from "../../gate/suites/ci-tests";
import { readChecks } from "../../project/capabilities";
import type { FixableFinding } from "../../project/findings";
import { newlyFoundChecks } from "../../project/scan/scan";
import { ifReadable } from "../../system/errors";
import type { ListState } from "./list";

/** CI often runs more than a gate should, so a difference is only information. */
export function checkCiTests({ project }: ListState): FixableFinding[] {
  const checks = ifReadable(() => ({ ...newlyFoundChecks(project), ...readChecks(project) }));
  const tests = checks ? otherCiTests(project.root, checks) : [];
  if (tests.length === 0) return [];
  const path = project.capabilities.name;
  return [{ kind: "ci-tests", severity: "info", path, message: describeCiTests(tests), remedy: CI_REMEDY }];
}
