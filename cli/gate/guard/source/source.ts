import { mask, type Region } from "./mask";

export interface Span {
  start: number;
  end: number;
}

/** A block, from its opening brace or colon, with the words that lead to it, such as `if (ready)`. */
export interface Block extends Span {
  head: string;
}

/** Bounds on every walk, which keep the whole linear on minified or malformed files. */
const REACH = 400;
const DEPTH = 24;

/** A file's text, and as much of its structure as brackets and indentation give. */
export class Source {
  /** Without comments. */
  readonly bare: string;
  /** Without comments, and with every literal as an empty-looking string. */
  readonly code: string;
  private readonly partners = new Map<number, number>();
  private readonly parents: Int32Array;
  private indentation: (Block | undefined)[] | undefined;
  private readonly outer = new Map<Block, Block | undefined>();
  private readonly headed = new Map<number, Block>();

  constructor(
    readonly path: string,
    readonly text: string,
    regions: readonly Region[],
    /** Blocks are made by indentation, not braces. */
    private readonly indented = false,
  ) {
    ({ bare: this.bare, code: this.code } = mask(text, regions));
    this.parents = new Int32Array(text.length + 1).fill(-1);
    const open: number[] = [];
    for (let at = 0; at < text.length; at++) {
      const char = this.code[at];
      const opener = char === ")" || char === "]" || char === "}" ? open.pop() : undefined;
      if (opener !== undefined) this.partners.set(opener, at).set(at, opener);
      this.parents[at] = open[open.length - 1] ?? -1;
      if (char === "(" || char === "[" || char === "{") open.push(at);
    }
  }

  /** Every match of a pattern, in the code unless told otherwise. */
  find(pattern: RegExp, where: "code" | "bare" | "text" = "code"): RegExpExecArray[] {
    return [...this[where].matchAll(new RegExp(pattern, `${pattern.flags.replace(/[gm]/g, "")}gm`))];
  }

  /** The other bracket of a pair; the same offset for anything else. */
  partner(at: number): number {
    return this.partners.get(at) ?? at;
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

  /** The first of some characters from `at` on, stepping over brackets, or else the end of the enclosing bracket. */
  seek(at: number, stops: string): number {
    let to = at;
    for (let steps = 0; to < this.code.length && steps < REACH; to++, steps++) {
      if (stops.includes(this.code.charAt(to)) || this.partner(to) < to) break;
      to = this.code[to] === '"' ? Math.max(to, this.code.indexOf('"', to + 1)) : this.partner(to);
    }
    return to;
  }

  /** The comma-separated parts inside the bracket that opens at `open`. */
  parts(open: number): Span[] {
    const parts: Span[] = [];
    const close = this.partner(open);
    for (let at = open + 1, start = at; at <= close; at++) {
      if (at < close && this.code[at] !== ",") at = Math.max(at, this.partner(at));
      else {
        if (this.next(start) < at) parts.push({ start: this.next(start), end: at });
        start = at + 1;
      }
    }
    return parts;
  }

  slice({ start, end }: Span, where: "code" | "bare" = "bare"): string {
    return this[where].slice(start, end).trim();
  }

  /** The statement that leads up to an offset. A condition alone on the line above is part of it. */
  lead(at: number): string {
    const start = this.statementStart(at);
    const own = this.bare.slice(Math.max(start, at - REACH), at).trim();
    if (own !== "" || this.indented || this.code[start - 1] !== "\n") return own;
    const above = this.statementStart(start - 1);
    const line = this.code.slice(Math.max(above, start - REACH), start).trim();
    const condition = this.partner(above + this.code.slice(above, start).indexOf("("));
    const bare = /^(else )?if\b/.test(line) && this.next(condition + 1) >= start;
    return bare || line === "else" ? this.slice({ start: above, end: start }) : "";
  }

  /** The blocks around an offset, innermost first. */
  blocks(at: number): Block[] {
    const blocks: Block[] = [];
    if (this.indented) {
      this.indentation ??= this.indentedBlocks();
      for (let block = this.indentation[at]; block && blocks.length < DEPTH; block = this.outer.get(block)) {
        blocks.push(block);
      }
      return blocks;
    }
    for (let open = this.parent(at), depth = 0; open >= 0 && depth < 2 * DEPTH; open = this.parent(open), depth++) {
      if (this.code[open] !== "{") continue;
      const block = this.headed.get(open) ?? { start: open, end: this.partner(open), head: this.headOf(open) };
      this.headed.set(open, block);
      blocks.push(block);
    }
    return blocks;
  }

  /** How each bracket around an offset is reached and begins, innermost first, as in `process.on("exit", …`. */
  enclosing(at: number): string[] {
    const found: string[] = [];
    for (let open = this.parent(at); open >= 0 && found.length < DEPTH; open = this.parent(open)) {
      found.push(this.lead(open) + this.bare.slice(open, open + 40));
    }
    return found;
  }

  line(at: number): number {
    return this.text.slice(0, at).split("\n").length;
  }

  private headOf(open: number): string {
    let end = open;
    while (end > open - REACH && /\s/.test(this.code.charAt(end - 1))) end--;
    const start = this.statementStart(end);
    return this.bare.slice(start, Math.min(end, start + REACH)).trim();
  }

  private statementStart(from: number): number {
    let at = from - 1;
    for (let steps = 0; at >= 0 && steps < REACH && !"\n{}([".includes(this.code.charAt(at)); steps++) {
      at = Math.min(at, this.partner(at)) - 1;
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
      const block = { start: colon, end: this.code.length, head: this.bare.slice(first, colon).slice(0, REACH) };
      this.outer.set(block, open.at(-1)?.block);
      open.push({ indent: blanks.length, block });
      innermost.fill(block, colon + 1, end);
    }
    return innermost;
  }
}
