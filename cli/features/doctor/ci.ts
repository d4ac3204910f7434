import { compareWithCi, describeCi } from "../../gate/suites/ci-tests";
import { readChecks } from "../../project/capabilities";
import type { FixableFinding } from "../../project/findings";
import { newlyFoundChecks } from "../../project/scan/scan";
import { ifReadable } from "../../system/errors";
import type { ListState } from "./list";

/** CI often runs more than a gate should, so a difference is only information. */
export function checkCiTests({ project }: ListState): FixableFinding[] {
  const checks = ifReadable(() => ({ ...newlyFoundChecks(project), ...readChecks(project) }));
  const notes = checks ? describeCi(compareWithCi(project.root, checks)) : [];
  return notes.map((note) => ({ kind: "ci-tests", severity: "info", path: project.capabilities.name, ...note }));
}
