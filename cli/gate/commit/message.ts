import { clip, oneLine } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import type { Review } from "../../tasks/receipt";

/** commitlint's conventional preset allows this much in the header and in each line below it. */
const WIDTH = 100;
/** The limits that stricter projects commonly set on the header. */
const NARROWER = [72, 50];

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

/** `feat(<module>): <description>`, with no capital to start it and no full stop to end it. */
export function subjectOf({ id, module, description }: Pick<Feature, "id" | "module" | "description">): string {
  const scope = oneLine(module)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}._/-]+/gu, "-")
    .slice(0, 40)
    .replace(/^-+|-+$/g, "");
  const words = (oneLine(description) || oneLine(id)).replace(
    /^\p{Lu}\p{Ll}+\p{Lu}|^[\p{Lu}\p{Lt}][\p{Lu}\p{N}]*/u,
    (start) => start.toLowerCase(),
  );
  return header("feat", scope, words, WIDTH);
}

/**
 * Other ways to put a subject of ours that a hook has refused: shorter, with no scope, or with one that it allows.
 * commitlint's complaint names its limit and its scopes; for any other hook the usual limits are tried.
 */
export function rewordings(subject: string, complaint: string, files: readonly string[]): string[] {
  const [, type = "", scope = "", words = ""] = /^(\w+)(?:\((.*?)\))?: (.*)/.exec(subject) ?? [];
  const limit = /(?:header|subject) must not be longer than (\d+)/.exec(complaint)?.[1];
  const allowed = /scope must be one of \[(.+?)\]/.exec(complaint)?.[1]?.split(", ");
  const touched = allowed?.find((name) => files.some((file) => file.split("/").includes(name)));
  const scopes = allowed ? [touched ?? "", "", allowed[0] ?? ""] : [scope, ""];
  const widths = limit ? [Number(limit)] : [WIDTH, ...NARROWER];
  const all = widths.flatMap((width) => scopes.map((each) => header(type, each, words, width)));
  return [...new Set(all)].filter((other) => other !== subject);
}

function header(type: string, scope: string, words: string, width: number): string {
  const prefix = scope ? `${type}(${scope}): ` : `${type}: `;
  const room = Math.max(width - prefix.length, 1);
  const fitted = words.length <= room ? words : clip(words, room).replace(/(?<=.{20}) \S*…$/, "…");
  return prefix + (fitted.replace(/[.\s]+$/, "") || "add the feature");
}
