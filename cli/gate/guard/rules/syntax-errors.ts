import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { isTestFile } from "../../test-files";
import { isSettingsFile } from "../settings/table";
import { codeFiles, type ParsedFile } from "../source/files";

/** A file that cannot be parsed could hide anything. That blocks where it holds tests, and is a notice elsewhere. */
export function syntaxErrors(change: Change, prefix: string): Finding[] {
  return codeFiles(change).flatMap(({ changed: { path }, before, after }) => {
    const [hadTests, hasTests] = [before, after].map(holdsTests);
    // The rule for settings reports its own files.
    if (after?.error && !isSettingsFile(path, prefix)) return cannotParse(path, after.error, hadTests || hasTests);
    return before?.error && hadTests ? couldNotParse(path, before.error, !hasTests) : [];
  });
}

function holdsTests(file: ParsedFile | undefined): boolean {
  return file !== undefined && (isTestFile(file.source.path) || file.tests.length > 0);
}

export function cannotParse(path: string, error: string, blocks = true): Finding {
  const message = `cannot be parsed, so the guard cannot check it: ${error}`;
  return { kind: "syntax-error", severity: blocks ? "block" : "notice", path, message };
}

export function couldNotParse(path: string, error: string, blocks = false): Finding {
  const message = `could not be parsed before the change, so the guard cannot tell what was removed: ${error}`;
  return { kind: "syntax-error", severity: blocks ? "block" : "notice", path, message };
}
