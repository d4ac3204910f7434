import { clip, oneLine } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import { kindOf } from "../../tasks/kinds";
import type { Review } from "../../tasks/receipt";
import type { CommitStyle } from "./style";

/** commitlint's conventional preset allows this much in the header and in each line below it. */
const WIDTH = 100;
/** The limits that stricter projects commonly set on the header. */
const NARROWER = [72, 50];
const PLAIN_WIDTH = 72;

export function commitMessage(subject: string, id: string, reviews: readonly Review[]): string {
  const trailers = [featureTrailer(id), clip(`Verified-by: ${verifiedBy(reviews)}`, WIDTH)];
  return `${subject}\n\n${trailers.join("\n")}\n`;
}

export function featureTrailer(id: string): string {
  return `Feature: ${oneLine(id)}`;
}

export function verifiedBy(reviews: readonly Review[]): string {
  const names = reviews.map(({ reviewer, model }) => (model ? `${reviewer} (${model})` : reviewer));
  return oneLine(names.join(", ")) || "foreman (checks only)";
}

/** `<kind>(<module>): <description>`, or the description alone where the repository uses no prefixes. */
export function subjectOf(
  feature: Pick<Feature, "id" | "module" | "description" | "tags">,
  style: CommitStyle = "prefixed",
): string {
  const written = oneLine(feature.description) || oneLine(feature.id);
  // Only an ordinary word changes its case. A name such as GET, TypeScript or parseInt stays as it is.
  const words = written.replace(/^\p{L}\p{Ll}*(?=[,:;]?(?:\s|$)|[-'’]\p{Ll}|\.*$)/u, (word) =>
    style === "capitalised" ? word.replace(/^./u, (letter) => letter.toUpperCase()) : word.toLowerCase(),
  );
  if (style === "capitalised" || style === "lower-case") return header("", "", words, PLAIN_WIDTH);
  const scope = oneLine(feature.module)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}._/-]+/gu, "-")
    .slice(0, 40)
    .replace(/^-+|-+$/g, "");
  return header(kindOf(feature) ?? "feat", scope, style === "commitlint" ? quoteName(words) : words, WIDTH);
}

/**
 * Other ways to put a subject of ours that a hook has refused: with no capital to start it, shorter, with no scope, or
 * with one that it allows. commitlint's complaint names its limit and its scopes; for any other hook the usual limits
 * are tried.
 */
export function rewordings(subject: string, complaint: string, files: readonly string[]): string[] {
  const [, type = "", scope = "", words = ""] = /^(?:(\w+)(?:\((.*?)\))?: )?(.*)/.exec(subject) ?? [];
  const limit = /(?:header|subject) must not be longer than (\d+)/.exec(complaint)?.[1];
  const allowed = /scope must be one of \[(.+?)\]/.exec(complaint)?.[1]?.split(", ");
  const touched = allowed?.find((name) => files.some((file) => file.split("/").includes(name)));
  const scopes = allowed ? [touched ?? "", "", allowed[0] ?? ""] : [scope, ""];
  const widths = limit ? [Number(limit)] : [WIDTH, ...NARROWER];
  const lowered = words.replace(/^\p{Lu}\p{Ll}+\p{Lu}|^[\p{Lu}\p{Lt}][\p{Lu}\p{N}]*/u, (start) => start.toLowerCase());
  const texts = type ? [complaint.includes("subject-case") ? quoteName(words) : words, lowered] : [words];
  const all = texts.flatMap((text) => widths.flatMap((width) => scopes.map((each) => header(type, each, text, width))));
  return [...new Set(all)].filter((other) => other !== subject);
}

/** commitlint refuses a capital at the start, but not one in backticks. */
function quoteName(words: string): string {
  return words.replace(/^[\p{Lu}\p{Lt}][\p{L}\p{N}_]*/u, "`$&`");
}

function header(type: string, scope: string, words: string, width: number): string {
  const prefix = type && (scope ? `${type}(${scope}): ` : `${type}: `);
  const room = Math.max(width - prefix.length, 1);
  const fitted = words.length <= room ? words : clip(words, room).replace(/(?<=.{20}) \S*…$/, "…");
  return prefix + (fitted.replace(/[.\s]+$/, "") || "add the feature");
}
