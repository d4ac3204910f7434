import { resolveCommit } from "../../system/git";
import { editJson, formatJson } from "../../system/json";
import { CHECK_NAMES, type CheckName, KEYS, RECORD_VERSION } from "../capabilities";
import type { Project } from "../project";
import type { Detection } from "./detect";

/** The file's text with these checks set to what was detected, in every place that holds them. */
export function withChecks(original: string, checks: readonly CheckName[], detection: Detection): string {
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

/** Sets commands that the rules did not find. They count as hand edits, or the next scan would take them out. */
export function withEdits(original: string, given: Detection): string {
  const checks = CHECK_NAMES.filter((check) => given.checks[check]);
  return checks.reduce(
    (text, check) => set(withChecks(text, [check], given), ["foreman", "detected", check], ""),
    original,
  );
}

/** Adds what foreman never reads. Without the commit and files, agent-foreman would write the whole file afresh. */
export function withSurvey(original: string, project: Project, detection: Detection): string {
  let text = set(original, ["capabilities", "languages"], detection.languages);
  text = set(text, ["capabilities", "detectedAt"], new Date().toISOString());
  text = set(text, ["trackedFiles"], detection.files);
  const commit = project.repository && resolveCommit(project.root);
  return commit ? set(text, ["commitHash"], commit) : text;
}

export function blankFile(project: Project): string {
  const capabilities = { source: "preset", confidence: 1, languages: [], hasGit: project.repository !== undefined };
  return withChecks(formatJson({ version: "1.0.0", capabilities }), CHECK_NAMES, {
    languages: [],
    checks: {},
    affected: {},
    files: [],
  });
}

/** Leaves an equal value's bytes alone, and makes way where another tool wrote `null` for an object. */
function set(text: string, at: string[], value: unknown): string {
  let current: unknown = JSON.parse(text);
  for (const [depth, key] of at.entries()) {
    if (current === null) return editJson(text, at.slice(0, depth), nest(at.slice(depth), value));
    current = (current as Record<string, unknown> | undefined)?.[key];
  }
  return JSON.stringify(current) === JSON.stringify(value) ? text : editJson(text, at, value);
}

function nest(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}
