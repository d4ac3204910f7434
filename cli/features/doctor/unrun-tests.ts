import { unrunTestsOnDisk } from "../../gate/suites/unrun";
import { describeUnrun, UNRUN_REMEDY } from "../../gate/suites/unrun-message";
import { readChecks } from "../../project/capabilities";
import { ifReadable, type Subject, type Symptom } from "../../project/findings";
import { newlyFoundChecks } from "../../project/scan/scan";

/** Goes by the checks that `done` would run, which takes up new ones first. */
export function unrunTests({ project, config }: Subject): Symptom[] {
  const checks = ifReadable(() => ({ ...newlyFoundChecks(project), ...readChecks(project) }), project);
  const unrun = config && checks ? unrunTestsOnDisk(project.root, checks) : [];
  if (unrun.length === 0) return [];
  const found = { kind: "unrun-tests", path: project.capabilities.name };
  if (!config?.allowUnrunTests)
    return [
      { ...found, severity: "error", message: `${describeUnrun(unrun)} No feature can pass.`, remedy: UNRUN_REMEDY },
    ];
  const remedy = "To have them run, add a command for them and set allowUnrunTests to false.";
  return [{ ...found, severity: "info", message: `${describeUnrun(unrun)} allowUnrunTests allows it.`, remedy }];
}
