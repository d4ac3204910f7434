import template from "../../ai-template/workstreams/brief.md?raw";
import { today } from "../system/dates";
import { Markdown } from "../system/markdown/markdown";
import { inert, inline } from "../system/markdown/values";
import { fill } from "../system/text";
import type { Workstream } from "./files/find";

export interface Purpose {
  objective: string;
  scope?: string[];
  outOfScope?: string[];
  reference?: string[];
  owner?: string;
}

/** A new BRIEF.md, with no thread yet: in fields where the example's objective is one, and else under headings. */
export function briefFor(stream: Workstream, purpose: Purpose, example: Markdown): Markdown {
  const { objective, scope = [], outOfScope = [], reference = [], owner = "" } = purpose;
  const inFields = example.field(["objective"]) !== undefined;
  const text = fill(template, { name: stream.name });
  const values = { project: stream.project.name, workstream: stream.name, owner, created: today(), objective };
  const head = Object.entries(values).reduce(
    (file, [label, value]) => (value ? (file.set([label], value) ?? file) : file),
    new Markdown(inFields ? text.replace("\n## Objective", "objective:") : text),
  );
  const part = (field: string, heading: string, items: string[]): string[] => {
    if (items.length === 0) return [];
    return inFields
      ? [field, ...items.map((item) => `  - ${item}`)]
      : ["", heading, ...items.map((item) => `- ${item}`)];
  };
  const rest = [
    ...part("scope:", "## In scope", scope.map(inert)),
    ...part("out_of_scope:", "## Out of scope", outOfScope.map(inert)),
    ...part("references:", "## References", reference.map(asReference)),
  ];
  return rest.length > 0 ? head.append(rest) : head;
}

/** A path goes in backticks, which is how one is told from prose. */
function asReference(text: string): string {
  return /^[^\s`:：]+$/.test(inline(text)) ? `\`${inline(text)}\`` : inert(text);
}
