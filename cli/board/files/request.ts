import path from "node:path";
import type { Markdown } from "../../system/markdown/markdown";
import { fieldOn } from "../../system/markdown/parse";
import { isHint, isUnset, itemText } from "../../system/markdown/values";
import { isInside } from "../../system/paths";
import { maskSecrets } from "../../system/secrets";
import { oneLine } from "../../system/text";
import { credentialsOn } from "./credentials";
import type { Mail } from "./notice";
import { descriptionAt, pathIn, readDescription } from "./notice-task";
import { rootOf, type TaskPlace } from "./place";

/** A longer description is not one criterion. */
const MAX_LENGTH = 4000;

/**
 * The words of a description with no criteria, which can then be the task's one criterion. `undefined` if they ask for
 * nothing, may be the executor's own, or hold a password.
 */
export function requestIn(source: string | undefined, notice: Mail, place: TaskPlace): string | undefined {
  const root = rootOf(place);
  const file = source && descriptionAt(source);
  if (!file || path.basename(file) === "project.md") return undefined;
  if (isInside(file, pathIn(root, place.project, notice, "result_path"))) return undefined;
  const description = readDescription(place, file);
  if (!description || !isFilledIn(description)) return undefined;
  if (credentialsOn(root).some((secret) => description.text.includes(secret))) return undefined;
  const request = maskSecrets(oneLine(description.text.replace(/<!--.*?-->/gs, "")));
  return request.length <= MAX_LENGTH ? request : undefined;
}

/** Whether it has more than headings and a template's placeholders. */
function isFilledIn({ outline }: Markdown): boolean {
  const headings = new Set(outline.sections.map(({ heading }) => heading));
  return outline.lines.some((line) => {
    const text = fieldOn(line)?.value ?? itemText(line.text);
    return !headings.has(line) && !isUnset(text) && !isHint(text);
  });
}
