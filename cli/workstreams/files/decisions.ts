import type { Markdown } from "../../system/markdown/markdown";
import { asValue, inline } from "../../system/markdown/values";
import { clip } from "../../system/text";

const MAX_TITLE = 60;

/** Appends a decision in the form that the earlier ones have. */
export function withDecision(file: Markdown, decision: string, day: string): Markdown {
  const text = inline(decision);
  const value = asValue(text, { wrapping: "", inFrontMatter: false });
  const numbers = file.outline.sections.flatMap(({ title }) => /^D(\d+)\b/.exec(title)?.[1] ?? []).map(Number);
  if (numbers.length > 0) return file.append(["", `## D${Math.max(...numbers) + 1} — ${text}`, `- date: ${day}`]);
  if (file.field(["Decision"])?.line.text.startsWith("**"))
    return file.append(["", `**Date:** ${day}`, `**Decision:** ${value}`]);
  if (file.outline.lines.some((line) => /^- \d{4}-\d\d-\d\d /.test(line.text)))
    return file.append([`- ${day} - ${text}`]);
  return file.append(["", `## ${day} — ${clip(text, MAX_TITLE)}`, `- decision: ${value}`, "- status: active"]);
}
