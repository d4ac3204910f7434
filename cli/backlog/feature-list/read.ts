import fs from "node:fs";
import { lastGoodFile, type Project } from "../../project/project";
import { Failure } from "../../system/errors";
import { readText, type TextFile } from "../../system/files";
import { parseJson, validate } from "../../system/json";
import { type FeatureList, listSchema } from "./schema";

export interface ListFile extends FeatureList {
  source: TextFile;
}

/** Reads the list, or says what is wrong with it and how to get a good one back. */
export function readList(project: Project): ListFile {
  const { file, name } = project.list;
  try {
    const source = readText(file, name);
    if (!source) throw new Failure("invalid", `${name} is gone from ${project.root}.`, "");
    return { ...parseList(source.text, name), source };
  } catch (error) {
    if (!(error instanceof Failure) || !fs.existsSync(lastGoodFile(project, project.list))) throw error;
    const offer = "`foreman init --restore` brings back the last good list.";
    throw new Failure(error.kind, error.message, `${error.remedy} ${offer}`.trim());
  }
}

export function parseList(text: string, name: string): FeatureList {
  const value = parseJson(text, name);
  if (looksLikeList(value)) return validate(value, listSchema, name);
  throw new Failure(
    "invalid",
    `${name} is not a feature list: its top level has no "features" array of objects.`,
    "If it belongs to something else, move it, or run `foreman init` in another folder.",
  );
}

/** Unrelated projects keep a file of the same name, such as a list of a model's input columns. */
function looksLikeList(value: unknown): boolean {
  if (typeof value !== "object" || value === null || !("features" in value)) return false;
  return Array.isArray(value.features) && (value.features.length === 0 || typeof value.features[0] === "object");
}
