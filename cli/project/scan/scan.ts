import { unlessFailure } from "../../system/errors";
import { readText, type TextFile, writeFile } from "../../system/files";
import { resolveCommit } from "../../system/git";
import { editJson, formatJson } from "../../system/json";
import { valueAt } from "../../system/objects";
import {
  CHECK_NAMES,
  type CheckCommands,
  type CheckName,
  collectChecks,
  KEYS,
  parseChecks,
  parseSlots,
  RECORD_VERSION,
  type Slots,
} from "../capabilities";
import { type Project, withProjectLock } from "../project";
import { type Detection, detect } from "./detect";
import { fillPlaceholders } from "./init-script";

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

const NOTHING_DETECTED: Detection = { languages: [], checks: {}, affected: {}, files: [] };

/** Brings ai/capabilities.json up to date. Hand edits stay, unless `force`, which also replaces a corrupt file. */
export function scan(project: Project, { force = false }: { force?: boolean } = {}): ScanResult {
  const detection = detect(project);
  return withProjectLock(project, () => {
    const stored = force ? (unlessFailure(() => load(project), "invalid") ?? emptyFile(project)) : load(project);
    fillPlaceholders(project, detection);
    const differs = (check: CheckName): boolean => stored.slots[check].command !== (detection.checks[check] ?? "");
    const outdated = CHECK_NAMES.filter((check) => (stored.slots[check].edited ? force : differs(check)));
    let { text } = stored;
    if (outdated.length > 0 || stored.isNew) {
      text = withScanDetails(withChecks(text, outdated, detection), project, detection);
      writeFile(project.capabilities.file, { text, bom: stored.bom });
    }
    return {
      checks: parseChecks(text, project.capabilities.name),
      changed: outdated.filter(differs),
      kept: CHECK_NAMES.filter((check) => differs(check) && !outdated.includes(check)),
      detection,
    };
  });
}

/** The checks found now for slots that are empty, and that the user did not empty. Writes nothing. */
export function newlyFoundChecks(project: Project): CheckCommands {
  return newChecks(load(project), detectIfReadable(project));
}

/** Stores the newly found checks and commands of ai/init.sh, and never alters a command that is there. */
export function adoptNewChecks(project: Project): CheckCommands {
  const detection = detectIfReadable(project);
  if (!detection) return {};
  return withProjectLock(project, () => {
    const stored = load(project);
    fillPlaceholders(project, detection);
    const found = newChecks(stored, detection);
    const outdated = CHECK_NAMES.filter((check) => found[check]);
    if (outdated.length === 0) return found;
    save(project, stored, withChecks(stored.text, outdated, detection), detection);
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

/** Stores a command as an edit by hand. An empty one switches the check off. With none, the detected one applies again. */
export function setCheck(project: Project, check: CheckName, command: string | undefined): void {
  const detection = command ? (detectIfReadable(project) ?? NOTHING_DETECTED) : detect(project);
  withProjectLock(project, () => {
    const stored = load(project);
    const detected = detection.checks[check] ?? "";
    const written = withChecks(stored.text, [check], { ...detection, checks: { [check]: command ?? detected } });
    save(project, stored, set(written, ["foreman", "detected", check], command ? "" : detected), detection);
  });
}

function newChecks({ slots }: Stored, detection: Detection | undefined): CheckCommands {
  return collectChecks((check) => (slots[check].command || slots[check].edited ? "" : detection?.checks[check]));
}

/** `undefined` if any manifest is unreadable. A command detected from only the others would leave a part unchecked. */
function detectIfReadable(project: Project): Detection | undefined {
  return unlessFailure(() => detect(project), "invalid");
}

function load(project: Project): Stored {
  const { file, name } = project.capabilities;
  const content = readText(file, name);
  return content ? { ...content, slots: parseSlots(content.text, name), isNew: false } : emptyFile(project);
}

/** An existing file gets no new date or commit, so that two branches that add the same check merge cleanly. */
function save(project: Project, { isNew, bom }: Stored, text: string, detection: Detection): void {
  writeFile(project.capabilities.file, { text: isNew ? withScanDetails(text, project, detection) : text, bom });
}

function emptyFile(project: Project): Stored {
  const capabilities = { source: "preset", confidence: 1, languages: [], hasGit: project.repository !== undefined };
  const text = withChecks(formatJson({ version: "1.0.0", capabilities }), CHECK_NAMES, NOTHING_DETECTED);
  return { text, bom: false, slots: parseSlots(text, project.capabilities.name), isNew: true };
}

/** The file's text with these checks set to what was detected, in every place that holds them. */
function withChecks(original: string, checks: readonly CheckName[], detection: Detection): string {
  let text = set(original, ["foreman", "version"], RECORD_VERSION);
  for (const check of checks) {
    const keys = KEYS[check];
    const command = detection.checks[check] ?? "";
    const available = command !== "";
    const put = (at: string[], value: unknown): void => {
      text = set(text, ["capabilities", ...at], value);
    };
    if (keys.flag) put([keys.flag], available);
    if (keys.command) put([keys.command], command);
    put([keys.info, "available"], available);
    put([keys.info, "command"], command);
    put([keys.info, "confidence"], Number(available));
    if (check === "test") {
      put(["testFramework"], detection.testFramework ?? "");
      put([keys.info, "framework"], detection.testFramework ?? "");
      put([keys.info, "packageManager"], detection.packageManager ?? "");
    }
    text = set(text, ["foreman", "detected", check], command);
  }
  return text;
}

/** Sets commands that the rules did not find. They are stored as edits by hand, so that the next scan keeps them. */
function withEdits(original: string, given: Detection): string {
  const checks = CHECK_NAMES.filter((check) => given.checks[check]);
  return checks.reduce(
    (text, check) => set(withChecks(text, [check], given), ["foreman", "detected", check], ""),
    original,
  );
}

/** Adds fields that only agent-foreman reads. Without the commit and files, it would rewrite the whole file. */
function withScanDetails(original: string, project: Project, detection: Detection): string {
  let text = set(original, ["capabilities", "languages"], detection.languages);
  text = set(text, ["capabilities", "detectedAt"], new Date().toISOString());
  text = set(text, ["trackedFiles"], detection.files);
  const commit = project.repository && resolveCommit(project.root);
  return commit ? set(text, ["commitHash"], commit) : text;
}

/** Sets a value. If it is already equal, the text stays as it is. */
function set(text: string, at: string[], value: unknown): string {
  const current = valueAt(JSON.parse(text), at.join("."));
  return JSON.stringify(current) === JSON.stringify(value) ? text : editJson(text, at, value);
}
