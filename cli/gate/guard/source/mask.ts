/** What a language's comments and literals look like. */
export interface Syntax {
  /** Finds where a comment or literal starts. The group `line` or `block` marks a comment. */
  opener: RegExp;
  /** Where the literal that starts with `opener` at `at` ends, if it is not the usual quoted string. */
  literalEnd?: (text: string, at: number, opener: string) => number | undefined;
  nestedComments?: boolean;
}

/** A comment, or a literal such as a string. */
export interface Region {
  start: number;
  end: number;
  isComment?: boolean;
}

/** Finds the comments and literals, in a language for which the guard has no parser. */
export function findRegions(text: string, syntax: Syntax): Region[] {
  const opener = new RegExp(syntax.opener, "gm");
  const regions: Region[] = [];
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const { index: start, 0: token, groups } = match;
    const isComment = groups?.line !== undefined || groups?.block !== undefined;
    let end: number;
    if (groups?.line !== undefined) end = lineEnd(text, start);
    else if (isComment) end = blockCommentEnd(text, start, syntax.nestedComments);
    else end = syntax.literalEnd?.(text, start, token) ?? quotedEnd(text, start + token.length, token);
    regions.push({ start, end, isComment });
    opener.lastIndex = end;
  }
  return regions;
}

/** Two copies with the same offsets: `uncommented` has spaces for comments, and `code` for literals too. */
export function mask(text: string, regions: readonly Region[]): { uncommented: string; code: string } {
  const uncommented: string[] = [];
  const code: string[] = [];
  let done = 0;
  for (const { start, end, isComment } of regions) {
    if (start < done) continue;
    const piece = text.slice(start, end);
    const blank = " ".repeat(piece.length);
    uncommented.push(text.slice(done, start), isComment ? blank : piece);
    code.push(text.slice(done, start), isComment || piece.length < 2 ? blank : `"${blank.slice(2)}"`);
    done = end;
  }
  return { uncommented: uncommented.join("") + text.slice(done), code: code.join("") + text.slice(done) };
}

/** A string left open ends with its line, so that one stray quote does not hide the rest of the file. */
export function quotedEnd(text: string, from: number, quote: string, multiline = quote.length > 1): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === "\\") at += text[at + 1] === "\r" ? 2 : 1;
    else if (text.startsWith(quote, at)) return at + quote.length;
    else if (text[at] === "\n" && !multiline) return at;
  }
  return text.length;
}

export function rawEnd(text: string, from: number, closer: string): number {
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + closer.length;
}

function lineEnd(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? text.length : at;
}

function blockCommentEnd(text: string, start: number, nested = false): number {
  if (text.startsWith("<!--", start)) return rawEnd(text, start, "-->");
  if (!nested) return rawEnd(text, start + 2, "*/");
  for (let at = start, depth = 0; at < text.length; at++) {
    const step = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
    if (step === 0) continue;
    depth += step;
    at++;
    if (depth === 0) return at + 1;
  }
  return text.length;
}
