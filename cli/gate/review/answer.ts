import path from "node:path";
import * as z from "zod/mini";
import { ifValid } from "../../system/json";
import { jsonObjectsIn } from "../../system/json-in-text";
import { maskSecrets } from "../../system/secrets";
import { brief } from "../../system/text";
import type { Review } from "../../tasks/receipt";
import type { Change } from "../change/change";
import { readBlobs } from "../change/trees";

export type Answer = Pick<Review, "criteria" | "vetoes" | "summary">;
export type Reading = { kind: "approval" | "rejection"; answer: Answer } | { kind: "unreadable"; detail: string };
type Citation = Answer["criteria"][number]["evidence"][number];

export interface Expectation {
  prompt: string;
  /** The reviewer's variables, whose secrets are masked in its words. */
  env?: NodeJS.ProcessEnv;
  /** The 1-based places of the criteria that the reviewer must answer. */
  indexes: readonly number[];
  /** The citation with its path made plain, if it points at something in the snapshot. */
  locate: (citation: Citation) => Citation | undefined;
}

/** The form that every CLI accepts: closed objects, every field required, and null for what is optional. */
export const ANSWER_SCHEMA = closed({
  criteria: {
    type: "array",
    items: closed({
      index: { type: "integer" },
      met: { type: "boolean" },
      evidence: { type: "array", items: closed({ path: { type: "string" }, line: { type: ["integer", "null"] } }) },
      reason: { type: "string" },
    }),
  },
  vetoes: { type: "array", items: closed({ path: { type: "string" }, reason: { type: "string" } }) },
  summary: { type: "string" },
});

function closed(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

const words = z.catch(z.string(), "");
const citation = z.object({
  path: z.catch(z.string(), ""),
  line: z.catch(z.nullable(z.int()), null),
});
const entry = z.object({
  index: z.catch(z.coerce.number(), 0),
  met: z.optional(z.unknown()),
  evidence: z.catch(z.array(z.catch(citation, { path: "", line: null })), []),
  reason: words,
});
const veto = z.object({ path: words, reason: words });
/** Lenient, so that a refusal counts even in a malformed answer. An approval must then pass every rule. */
const loose = z.object({
  criteria: z.catch(z.optional(z.array(z.catch(entry, { index: 0, evidence: [], reason: "" }))), undefined),
  vetoes: z.optional(z.unknown()),
  summary: words,
});
type Loose = z.infer<typeof loose>;

const SAYS_NO = /["']?\bmet["']?\s*:\s*["']?false\b|["']vetoes["']\s*:\s*\[\s*[{"']/i;

/** Derives the verdict from the reviewer's answer. The reviewer is never asked for a verdict itself. */
export function readAnswer(output: string, expected: Expectation): Reading {
  const text = output.replaceAll(expected.prompt.trim(), "").trim();
  const objects = jsonObjectsIn(text);
  // An object that the prompt holds too is a quotation of the change, unless it is all that was said.
  const said = objects.filter(({ source }) => source === text || !expected.prompt.includes(source));
  const candidates = said.map(({ value }) => z.parse(loose, "met" in value ? { criteria: [value] } : value));

  const refusal = candidates.map((each) => toAnswer(each, expected)).findLast(isRejection);
  if (refusal) return { kind: "rejection", answer: refusal };
  const understood = objects.filter((object) => !said.includes(object) || Array.isArray(object.value.criteria));
  const rest = understood.reduce((left, { source }) => left.replace(source, ""), text);
  if (SAYS_NO.test(rest)) {
    const shown = maskSecrets(rest, expected.env);
    const reason = `The answer is malformed, but says no: ${brief(shown.slice(Math.max(0, shown.search(SAYS_NO) - 40)), 600)}`;
    return { kind: "rejection", answer: { criteria: [], vetoes: [{ path: "", reason }], summary: "" } };
  }

  const last = candidates.findLast((_, at) => Array.isArray(said[at]?.value.criteria));
  if (!last) return { kind: "unreadable", detail: "its answer holds no JSON object with criteria" };
  const answer = toAnswer(last, expected);
  const detail = faultOf(last, answer, expected.indexes);
  return detail ? { kind: "unreadable", detail } : { kind: "approval", answer };
}

export function isRejection(answer: Answer): boolean {
  return answer.vetoes.length > 0 || answer.criteria.some((criterion) => !criterion.met);
}

function toAnswer({ criteria = [], vetoes, summary }: Loose, { locate, env }: Expectation): Answer {
  const kept = (text: string): string => brief(maskSecrets(text, env), 1000);
  const isNo = (met: unknown): boolean => /^(false|no)$/i.test(typeof met === "object" ? "" : String(met));
  return {
    criteria: criteria
      .filter(({ met }) => met === true || isNo(met))
      .map(({ index, met, evidence, reason }) => ({
        index,
        met: met === true,
        evidence: evidence.slice(0, 20).flatMap((each) => locate(each) ?? []),
        reason: kept(reason),
      })),
    vetoes: [vetoes || []]
      .flat()
      .map((each) => ifValid(veto, each) ?? { path: "", reason: z.parse(words, each) })
      .map(({ path, reason }) => ({ path: kept(path), reason: kept(reason) })),
    summary: kept(summary),
  };
}

function faultOf(raw: Loose, answer: Answer, indexes: readonly number[]): string | undefined {
  if (raw.criteria?.length !== answer.criteria.length) return "a criterion is neither met nor unmet in its answer";
  for (const index of indexes) {
    const entries = answer.criteria.filter((criterion) => criterion.index === index);
    if (entries.length === 0) return `it gave no answer for criterion ${index}`;
    if (entries.every(({ evidence }) => evidence.length === 0)) {
      return `it gave no evidence for criterion ${index} that exists in the snapshot`;
    }
  }
  return undefined;
}

/** Looks citations up in the judged tree, never in the copy, where a reviewer could have made them true. */
export function evidenceLocator(change: Change, copy: string, prefix: string): Expectation["locate"] {
  const blobs = new Map(change.entries("tree").map((entry) => [entry.path, entry.id]));
  const lineCount = (id: string): number =>
    readBlobs(change.repository, [id]).get(id)?.toString("latin1").replace(/\n$/, "").split("\n").length ?? 0;

  return ({ path: cited, line }) => {
    const named = cited.replaceAll("\\", "/");
    const spellings = named.startsWith("/")
      ? [path.posix.relative(copy, named)]
      : [path.posix.join(prefix, named), path.posix.normalize(named)];
    const file = spellings.find((spelling) => blobs.has(spelling));
    const id = file && blobs.get(file);
    if (!id || (line !== null && (line < 0 || line > lineCount(id)))) return undefined;
    return { path: file, line: line || null };
  };
}
