import { CHECK_NAMES, type CheckName, parseSlots } from "../../project/capabilities";
import { type Subject, type Symptom, unreadable } from "../../project/findings";
import { adoptNewChecks, detect } from "../../project/scan/scan";
import { readText } from "../../system/files";
import { brief } from "../../system/text";

/** A check may be added unasked, but never changed or dropped: that could weaken the gate. */
export function capabilities({ project }: Subject): Symptom[] {
  const { file, name } = project.capabilities;
  const content = readText(file, name);
  const slots = content && parseSlots(content.text, name);
  let found: Partial<Record<CheckName, string>>;
  try {
    found = detect(project).checks;
  } catch (error) {
    return [unreadable(error, null)];
  }
  const shown = (command: string): string => (command ? `\`${brief(command, 100)}\`` : "nothing");
  return CHECK_NAMES.flatMap((check): Symptom[] => {
    const [stored, detected] = [slots?.[check].command ?? "", found[check] ?? ""];
    if (slots?.[check].edited || stored === detected) return [];
    const adopt = (): string => {
      adoptNewChecks(project);
      return `Added the ${check} check.`;
    };
    const message = `The ${check} check runs ${shown(stored)}, but the project's files now give ${shown(detected)}.`;
    const [remedy, fix] = ["Run `foreman scan`.", stored ? undefined : adopt];
    return [{ kind: "stale-capabilities", severity: "warning", path: name, message, remedy, fix }];
  });
}
