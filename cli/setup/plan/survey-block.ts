import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";

const MARKER = /<!--\s*foreman:survey\b/g;
const BLOCK = /<!-- foreman:survey begin (\w+) -->(.*)<!-- foreman:survey end -->/s;

/** The document with this survey between our markers. The first marker holds a digest, by which an edit shows. */
export function withSurveyBlock(document: string, survey: string, name: string): string {
  const eol = document.includes("\r\n") ? "\r\n" : "\n";
  const body = survey.replace(MARKER, "<!-- survey").trim();
  const lines = [
    `<!-- foreman:survey begin ${seal(body)} -->`,
    "",
    ...body.split("\n"),
    "",
    "<!-- foreman:survey end -->",
  ];
  const old = untouchedBlock(document, name);
  if (old) return document.slice(0, old.index) + lines.join(eol) + document.slice(old.index + old[0].length);
  const gap = document === "" ? "" : eol.repeat(document.endsWith("\n") ? 1 : 2);
  return document + gap + lines.join(eol) + eol;
}

/** Our block, if there is one. It throws where replacing it would lose someone's words. */
export function untouchedBlock(document: string, name: string): RegExpExecArray | undefined {
  const markers = document.match(MARKER)?.length ?? 0;
  if (markers === 0) return undefined;
  const block = markers === 2 ? BLOCK.exec(document) : null;
  if (block && block[1] === seal(block[2] ?? "")) return block;
  throw new Failure(
    "refused",
    `The survey in ${name}, or its markers, was edited by hand. Nothing was written.`,
    "Delete the foreman:survey markers to keep that text as your own, or name another file.",
  );
}

/** Line ends and wrapping are what git and formatters change. */
function seal(body: string): string {
  return digest([body.replace(/\s+/g, " ").trim()]);
}
