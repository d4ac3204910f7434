import { mask, type Region } from "./mask";

export interface Span {
  start: number;
  end: number;
}

/** A block, from its opening brace or colon, with the words that lead to it, such as `if (ready)`. */
export interface Block extends Span {
  head: string;
}

/** Limits on every search, so that the time stays linear on minified or malformed files. */
const MAX_DISTANCE = 400;
const MAX_DEPTH = 24;

/** A file's text, and as much of its structure as brackets and indentation give. */
export class Source {
  /** Without comments. */
  readonly uncommented: string;
  /** Without comments, and with every literal replaced by a string of spaces. */
  readonly code: string;
  private readonly matchingBrackets = new Map<number, number>();
  private readonly parents: Int32Array;
  private indentation: (Block | undefined)[] | undefined;
  private lineEnds: number[] | undefined;
  private readonly outer = new Map<Block, Block | undefined>();
  private readonly blockCache = new Map<number, Block>();

  constructor(
    readonly path: string,
    readonly text: string,
    regions: readonly Region[],
    /** Blocks are made by indentation, not braces. */
    readonly indented = false,
  ) {
    ({ uncommented: this.uncommented, code: this.code } = mask(text, regions));
    this.parents = new Int32Array(text.length + 1).fill(-1);
    const open: number[] = [];
    for (let at = 0; at < text.length; at++) {
      const char = this.code[at];
      const opener = char === ")" || char === "]" || char === "}" ? open.pop() : undefined;
      if (opener !== undefined) this.matchingBrackets.set(opener, at).set(at, opener);
      this.parents[at] = open[open.length - 1] ?? -1;
      if (char === "(" || char === "[" || char === "{") open.push(at);
    }
  }

  /** Every match of a pattern, in the code unless told otherwise. */
  find(pattern: RegExp, where: "code" | "uncommented" | "text" = "code"): RegExpExecArray[] {
    return [...this[where].matchAll(new RegExp(pattern, `${pattern.flags.replace(/[gm]/g, "")}gm`))];
  }

  /** The other bracket of a pair; the same offset for anything else. */
  matchingBracket(at: number): number {
    return this.matchingBrackets.get(at) ?? at;
  }

  /** The innermost bracket that is open at an offset, or -1. */
  parent(at: number): number {
    return this.parents[at] ?? -1;
  }

  /** The first offset from `at` that is not blank. */
  next(at: number): number {
    const blanks = /\s*/y;
    blanks.lastIndex = at;
    return blanks.test(this.code) ? blanks.lastIndex : at;
  }

  /** The last offset before `at` that is not blank, or -1. */
  previous(at: number): number {
    let before = at - 1;
    while (/\s/.test(this.code.charAt(before))) before--;
    return before;
  }

  /** The first of some characters from `at` on, stepping over brackets, or else the end of the enclosing bracket. */
  seek(at: number, stops: string): number {
    let to = at;
    for (let steps = 0; to < this.code.length && steps < MAX_DISTANCE; to++, steps++) {
      if (stops.includes(this.code.charAt(to)) || this.matchingBracket(to) < to) break;
      to = this.code[to] === '"' ? Math.max(to, this.code.indexOf('"', to + 1)) : this.matchingBracket(to);
    }
    return to;
  }

  /** The comma-separated parts inside the bracket that opens at `open`. */
  parts(open: number): Span[] {
    const parts: Span[] = [];
    const close = this.matchingBracket(open);
    for (let at = open + 1, start = at; at <= close; at++) {
      if (at < close && this.code[at] !== ",") at = Math.max(at, this.matchingBracket(at));
      else {
        if (this.next(start) < at) parts.push({ start: this.next(start), end: at });
        start = at + 1;
      }
    }
    return parts;
  }

  slice({ start, end }: Span, where: "code" | "uncommented" = "uncommented"): string {
    return this[where].slice(start, end).trim();
  }

  /** The statement that leads up to an offset. A condition alone on the line above is part of it. */
  statementBefore(at: number): string {
    const start = this.statementStart(at);
    const own = this.uncommented.slice(Math.max(start, at - MAX_DISTANCE), at).trim();
    if (own !== "" || this.indented || this.code[start - 1] !== "\n") return own;
    const above = this.statementStart(start - 1);
    const line = this.code.slice(Math.max(above, start - MAX_DISTANCE), start).trim();
    const condition = this.matchingBracket(above + this.code.slice(above, start).indexOf("("));
    const isCondition = /^(else )?if\b/.test(line) && this.next(condition + 1) >= start;
    return isCondition || line === "else" ? this.slice({ start: above, end: start }) : "";
  }

  /** The blocks around an offset, innermost first. */
  blocks(at: number): Block[] {
    const blocks: Block[] = [];
    if (this.indented) {
      this.indentation ??= this.indentedBlocks();
      for (let block = this.indentation[at]; block && blocks.length < MAX_DEPTH; block = this.outer.get(block)) {
        blocks.push(block);
      }
      return blocks;
    }
    for (let open = this.parent(at), depth = 0; open >= 0 && depth < 2 * MAX_DEPTH; open = this.parent(open), depth++) {
      if (this.code[open] !== "{") continue;
      const block = this.blockCache.get(open) ?? {
        start: open,
        end: this.matchingBracket(open),
        head: this.headOf(open),
      };
      this.blockCache.set(open, block);
      blocks.push(block);
    }
    return blocks;
  }

  /** The text before and just after each open bracket around an offset, innermost first, as in `process.on("exit", …`. */
  enclosing(at: number): string[] {
    const found: string[] = [];
    for (let open = this.parent(at); open >= 0 && found.length < MAX_DEPTH; open = this.parent(open)) {
      found.push(this.statementBefore(open) + this.uncommented.slice(open, open + 40));
    }
    return found;
  }

  line(at: number): number {
    this.lineEnds ??= this.find(/\n/, "text").map(({ index }) => index);
    let [low, high] = [0, this.lineEnds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.lineEnds[middle] ?? at) < at) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }

  private headOf(open: number): string {
    let end = open;
    while (end > open - MAX_DISTANCE && /\s/.test(this.code.charAt(end - 1))) end--;
    const start = this.statementStart(end);
    return this.uncommented.slice(start, Math.min(end, start + MAX_DISTANCE)).trim();
  }

  private statementStart(from: number): number {
    let at = from - 1;
    for (let steps = 0; at >= 0 && steps < MAX_DISTANCE && !"\n{}([".includes(this.code.charAt(at)); steps++) {
      at = Math.min(at, this.matchingBracket(at)) - 1;
    }
    return at + 1;
  }

  private indentedBlocks(): (Block | undefined)[] {
    const innermost = new Array<Block | undefined>(this.code.length + 1);
    const open: { indent: number; block: Block }[] = [];
    const lines = this.find(/^([ \t]*)\S/).filter(
      ({ index }) => index === 0 || (this.parent(index - 1) < 0 && this.code[index - 2] !== "\\"),
    );
    for (const [number, { index: start, 1: blanks = "" }] of lines.entries()) {
      const end = lines[number + 1]?.index ?? this.code.length;
      while ((open.at(-1)?.indent ?? -1) >= blanks.length) (open.pop() as { block: Block }).block.end = start;
      innermost.fill(open.at(-1)?.block, start, end);
      const first = start + blanks.length;
      const keyword = /^(async|def|class|if|elif|else|for|while|try|except|finally|with|match|case)\b/;
      const colon = keyword.test(this.code.slice(first, first + 9)) ? this.seek(first, ":\n") : first;
      if (this.code[colon] !== ":") continue;
      const block = {
        start: colon,
        end: this.code.length,
        head: this.uncommented.slice(first, colon).slice(0, MAX_DISTANCE),
      };
      this.outer.set(block, open.at(-1)?.block);
      open.push({ indent: blanks.length, block });
      innermost.fill(block, colon + 1, end);
    }
    return innermost;
  }
}
