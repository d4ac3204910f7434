import { Failure } from "../../system/errors";
import { readText, type TextFile, writeFile } from "../../system/files";
import {
  CHECK_NAMES,
  type CheckCommands,
  type CheckName,
  collectChecks,
  parseChecks,
  parseSlots,
  type Slots,
} from "../capabilities";
import { type Project, withProjectLock } from "../project";
import { type Detection, detect } from "./detect";
import { blankFile, withChecks, withEdits, withSurvey } from "./store";

export { type Detection, detect, hasManifest } from "./detect";

export interface ScanResult {
  checks: CheckCommands;
  changed: CheckName[];
  /** The user's edits that differ from what was detected. */
  kept: CheckName[];
  detection: Detection;
}

interface Stored extends TextFile {
  slots: Slots;
  isNew: boolean;
}

/** Brings ai/capabilities.json up to date. Hand edits stay, unless `force`, which also replaces a corrupt file. */
export function scan(project: Project, { force = false }: { force?: boolean } = {}): ScanResult {
  const detection = detect(project);
  return withProjectLock(project, () => {
    const stored = force ? (unlessInvalid(() => load(project)) ?? blank(project)) : load(project);
    const differs = (check: CheckName): boolean => stored.slots[check].command !== (detection.checks[check] ?? "");
    const due = CHECK_NAMES.filter((check) => (stored.slots[check].edited ? force : differs(check)));
    let { text } = stored;
    if (due.length > 0 || stored.isNew) {
      text = withSurvey(withChecks(text, due, detection), project, detection);
      writeFile(project.capabilities.file, { text, bom: stored.bom });
    }
    return {
      checks: parseChecks(text, project.capabilities.name),
      changed: due.filter(differs),
      kept: CHECK_NAMES.filter((check) => differs(check) && !due.includes(check)),
      detection,
    };
  });
}

/** The checks found now for slots that are empty, and that the user did not empty. Writes nothing. */
export function newlyFoundChecks(project: Project): CheckCommands {
  return newChecks(load(project), detectIfReadable(project));
}

/** Stores the newly found checks, and never alters a command that is there. */
export function adoptNewChecks(project: Project): CheckCommands {
  const detection = detectIfReadable(project);
  if (!detection) return {};
  return withProjectLock(project, () => {
    const stored = load(project);
    const found = newChecks(stored, detection);
    const due = CHECK_NAMES.filter((check) => found[check]);
    if (due.length === 0) return found;
    // With no new date or commit in the file, two branches that adopt the same check merge cleanly.
    const text = withChecks(stored.text, due, detection);
    writeFile(project.capabilities.file, {
      text: stored.isNew ? withSurvey(text, project, detection) : text,
      bom: stored.bom,
    });
    return found;
  });
}

/** The checks that have no command, and that the user did not switch off. */
export function emptySlots(project: Project): CheckName[] {
  const { slots } = load(project);
  return CHECK_NAMES.filter((check) => !slots[check].command && !slots[check].edited);
}

/** Stores those of the commands whose slots are still empty, and returns them. */
export function fillEmptySlots(project: Project, commands: CheckCommands, detection: Detection): CheckCommands {
  return withProjectLock(project, () => {
    const stored = load(project);
    const checks = newChecks(stored, { ...detection, checks: commands });
    const text = withEdits(stored.text, { ...detection, checks });
    if (text !== stored.text) writeFile(project.capabilities.file, { text, bom: stored.bom });
    return checks;
  });
}

function newChecks({ slots }: Stored, detection: Detection | undefined): CheckCommands {
  return collectChecks((check) => (slots[check].command || slots[check].edited ? "" : detection?.checks[check]));
}

/** All or nothing: a command adopted from the readable half of a project would shut the other half out for good. */
function detectIfReadable(project: Project): Detection | undefined {
  return unlessInvalid(() => detect(project));
}

function load(project: Project): Stored {
  const { file, name } = project.capabilities;
  const content = readText(file, name);
  return content ? { ...content, slots: parseSlots(content.text, name), isNew: false } : blank(project);
}

function blank(project: Project): Stored {
  const text = blankFile(project);
  return { text, bom: false, slots: parseSlots(text, project.capabilities.name), isNew: true };
}

function unlessInvalid<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure && error.kind === "invalid") return undefined;
    throw error;
  }
}
