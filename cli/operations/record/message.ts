import type { Feature } from "../../backlog/feature";
import type { Receipt } from "../../backlog/receipt";
import { clip, oneLine, plain } from "../../system/text";

/** commitlint's conventional preset allows this much in the header and in each line below it. */
const WIDTH = 100;

export function commitMessage(feature: Feature, receipt: Receipt, override: string | undefined): string {
  const trailers = [`Feature: ${oneLine(feature.id)}`, clip(`Verified-by: ${verifiedBy(receipt)}`, WIDTH)];
  return `${plain(override ?? "").trim() || subjectOf(feature)}\n\n${trailers.join("\n")}\n`;
}

export function verifiedBy({ reviews }: Receipt): string {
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
  const prefix = scope ? `feat(${scope}): ` : "feat: ";
  const words = (oneLine(description) || oneLine(id)).replace(
    /^\p{Lu}\p{Ll}+\p{Lu}|^[\p{Lu}\p{Lt}][\p{Lu}\p{N}]*/u,
    (start) => start.toLowerCase(),
  );
  const room = WIDTH - prefix.length;
  const fitted = words.length <= room ? words : clip(words, room).replace(/(?<=.{40}) \S*…$/, "…");
  return prefix + (fitted.replace(/[.\s]+$/, "") || "add the feature");
}
