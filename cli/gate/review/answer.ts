import * as z from "zod/mini";
import { ifValid } from "../../system/json";
import { jsonObjectsIn } from "../../system/json-in-text";
import { holdsKnownSecret, maskSecrets } from "../../system/secrets";
import { brief, plain } from "../../system/text";
import { type Defect, type Review, type ReviewerTest, reviewerTestSchema } from "../../tasks/receipt";

export type Answer = Pick<Review, "criteria" | "vetoes" | "defects" | "concerns" | "contradicts" | "summary">;
export type Reading =
  | { kind: "approval"; answer: Answer }
  /** `fault` says why the answer could not count as an approval, even if all its objections were dropped. */
  | { kind: "rejection"; answer: Answer; fault?: string }
  | { kind: "unreadable"; detail: string };
export type Citation = Answer["criteria"][number]["evidence"][number];

export interface Expectation {
  prompt: string;
  /** The reviewer's variables, whose secrets are masked in its words. */
  env?: NodeJS.ProcessEnv;
  /** The 1-based places of the criteria that the reviewer must answer. */
  indexes: readonly number[];
  /** The path of a new file, from the repository's top. */
  place?: (file: string) => string;
  /** The citation with its path made plain, if it points at something in the snapshot. */
  locate: (citation: Citation) => Citation | undefined;
}

const MAX_DEFECTS = 10;

const words = z.catch(z.string(), "");
/** A model may give an input or a result as JSON, and not as text. */
const anyAsText = z.pipe(
  z.optional(z.unknown()),
  z.transform((value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""))),
);
const test = z.catch(z.nullable(reviewerTestSchema), null);
const citation = z.object({
  path: z.catch(z.string(), ""),
  line: z.catch(z.nullable(z.int()), null),
});
const entry = z.object({
  index: z.catch(z.coerce.number(), 0),
  met: z.optional(z.unknown()),
  evidence: z.catch(z.array(z.catch(citation, { path: "", line: null })), []),
  reason: words,
  test,
});
const veto = z.object({ path: words, reason: words });
const defect = z.object({
  ...citation.shape,
  kind: words,
  input: anyAsText,
  expected: anyAsText,
  got: anyAsText,
  test,
});
const contradiction = z.object({ feature: z.string(), reason: words });
/** Lenient, so that a refusal counts even in a malformed answer. An approval must then pass every rule. */
const loose = z.object({
  criteria: z.catch(z.optional(z.array(z.catch(entry, { index: 0, evidence: [], reason: "", test: null }))), undefined),
  vetoes: z.optional(z.unknown()),
  defects: z.optional(z.unknown()),
  concerns: z.optional(z.unknown()),
  contradicts: z.optional(z.unknown()),
  summary: words,
});
type Loose = z.infer<typeof loose>;

const SAYS_NO = /["']?\bmet["']?\s*:\s*["']?false\b|["'](vetoes|defects)["']\s*:\s*\[\s*[{"']/i;

/** Derives the verdict from the reviewer's answer. The reviewer is never asked for a verdict itself. */
export function readAnswer(output: string, expected: Expectation): Reading {
  const text = output.replaceAll(expected.prompt.trim(), "").trim();
  const objects = jsonObjectsIn(text);
  // An object that the prompt holds too is a quotation of the change, unless it is all that was said.
  const said = objects.filter(({ source }) => source === text || !expected.prompt.includes(source));
  const candidates = said.map(({ value }) => z.parse(loose, "met" in value ? { criteria: [value] } : value));
  const readings = candidates.map((raw) => ({ raw, answer: toAnswer(raw, expected) }));

  const refusal = readings.findLast(({ answer }) => isRejection({ ...answer, defects: [] }));
  if (refusal) return { kind: "rejection", answer: refusal.answer };
  const understood = objects.filter(
    (object) => !said.includes(object) || [object.value.criteria, object.value.defects].some(Array.isArray),
  );
  const rest = understood.reduce((left, { source }) => left.replace(source, ""), text);
  if (SAYS_NO.test(rest)) {
    const shown = maskSecrets(rest, expected.env);
    const reason = `The answer is malformed, but says no: ${brief(shown.slice(Math.max(0, shown.search(SAYS_NO) - 40)), 600)}`;
    return { kind: "rejection", answer: toAnswer({ vetoes: { path: "", reason }, summary: "" }, expected) };
  }

  const last =
    readings.findLast(({ answer }) => isRejection(answer)) ??
    readings.findLast((_, at) => Array.isArray(said[at]?.value.criteria));
  if (!last) return { kind: "unreadable", detail: "its answer holds no JSON object with criteria" };
  const { raw, answer } = last;
  const fault = faultOf(raw, answer, expected.indexes);
  if (isRejection(answer)) return { kind: "rejection", answer, fault };
  return fault ? { kind: "unreadable", detail: fault } : { kind: "approval", answer };
}

export function isRejection({ criteria, vetoes, defects }: Answer): boolean {
  return vetoes.length > 0 || defects.length > 0 || criteria.some((criterion) => !criterion.met);
}

function toAnswer(raw: Loose, { locate, env, place = (file) => file }: Expectation): Answer {
  const kept = (text: string): string => brief(maskSecrets(text, env), 1000);
  // A test is stored and printed as it ran. If that is not safe, it is dropped: a masked test would test something else.
  const keptTest = (given: ReviewerTest | null): Pick<Defect, "test" | "testRun"> => {
    if (!given) return { test: null };
    const [file, content] = [given.path.trim(), given.content.replaceAll("\r\n", "\n")];
    if (kept(file) === file && plain(content) === content && !holdsKnownSecret(content, env))
      return { test: { path: place(file), content } };
    const detail = "it was not run, because it holds a control character or text that looks like a secret";
    return { test: null, testRun: { result: "skipped", detail } };
  };
  const isNo = (met: unknown): boolean => /^(false|no)$/i.test(typeof met === "object" ? "" : String(met));
  const toDefect = (given: unknown): Defect => {
    const { path, line, kind, input, expected, got, test } = ifValid(defect, given) ?? z.parse(defect, { got: given });
    return {
      ...(locate({ path, line }) ?? locate({ path, line: null }) ?? { path: kept(path), line: null }),
      kind: kept(kind),
      input: kept(input),
      expected: kept(expected),
      got: kept(got),
      ...keptTest(test),
    };
  };
  return {
    criteria: (raw.criteria ?? [])
      .filter(({ met }) => met === true || isNo(met))
      .map(({ index, met, evidence, reason, test }) => ({
        index,
        met: met === true,
        evidence: evidence.slice(0, 20).flatMap((each) => locate(each) ?? []),
        reason: kept(reason),
        ...(met !== true && keptTest(test)),
      })),
    vetoes: asList(raw.vetoes)
      .map((each) => ifValid(veto, each) ?? { path: "", reason: z.parse(words, each) })
      .map(({ path, reason }) => ({ path: locate({ path, line: null })?.path ?? kept(path), reason: kept(reason) })),
    defects: (typeof raw.defects === "object" ? asList(raw.defects) : []).slice(0, MAX_DEFECTS).map(toDefect),
    concerns: asList(raw.concerns).flatMap((each) => kept(z.parse(anyAsText, each)) || []),
    contradicts: asList(raw.contradicts)
      .flatMap((each) => ifValid(contradiction, each) ?? [])
      .map(({ feature, reason }) => ({ feature, reason: kept(reason) })),
    summary: kept(raw.summary),
  };
}

function asList(value: unknown): unknown[] {
  return [value || []].flat();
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
