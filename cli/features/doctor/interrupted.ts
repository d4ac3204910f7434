import fs from "node:fs";
import type { Subject, Symptom } from "../../project/findings";
import { Failure } from "../../system/errors";
import { journalFile } from "../commit/journal-file";
import { openProject } from "../workspace";

export function interrupted({ session, project }: Subject): Symptom[] {
  const pending = (): boolean => fs.existsSync(journalFile(project));
  if (!pending()) return [];
  const fix = async (): Promise<string> => {
    await openProject(session);
    if (pending()) throw new Failure("unavailable", "It is still running.", "Wait for it to end.");
    return "Finished or undid its record.";
  };
  const message = "A `foreman done` has not finished recording its result.";
  return [
    { kind: "interrupted", severity: "warning", path: null, message, remedy: "Run `foreman doctor --fix`.", fix },
  ];
}
