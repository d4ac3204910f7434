/** A simple command that a command line can reach. */
export interface Simple {
  words: string[];
  /** The line succeeds even when this fails. */
  excused: boolean;
}

const TOKEN = /\d?>&\d|&>|&&|\|\||[;&|\n]|#[^\n]*|(?:[^\s;&|"'\\]|\\[\s\S]|"(?:[^"\\]|\\[\s\S])*"|'[^']*')+/g;
const OPERATOR = /^(&&|\|\||[;&|\n])$/;
const MAX_LENGTH = 20_000;

/** Reads just enough of a shell command or script to tell what runs, and whose failure counts. */
export function simpleCommands(line: string): Simple[] {
  const text = line.slice(0, MAX_LENGTH).replace(/\\\r?\n/g, " ");
  const stopsOnError = /\bset\s+-\w*e|^#!\S+ -e/.test(text) && !/\bset\s+\+e/.test(text);
  const keepsStatus = /\$\?/.test(text);
  const chain: { words: string[]; next: string }[] = [];
  let words: string[] = [];
  for (const token of [...(text.match(TOKEN) ?? []), "\n"]) {
    if (!OPERATOR.test(token)) {
      const word = token.replace(/^[({]+(?![^{}]*,)|^\(+|\)+$|^\}$/g, "").replace(/\\(.)|["']/g, "$1");
      if (word !== "" && !/^(#|\d?[<>]|&>)/.test(token) && !/^(then|do|else|fi|done)$/.test(word)) words.push(word);
    } else if (words.length > 0) {
      chain.push({ words, next: token === "\n" ? ";" : token });
      words = [];
    }
  }
  const reached = chain.slice(0, deadFrom(chain));
  const fails = (at: number): boolean =>
    chain.slice(at, at + 3).some(({ words }) => /^(false|exit [^0].*)$/.test(words.join(" ")));
  let listExcused = false;
  const commands: Simple[] = [];
  for (const [at, { words, next }] of [...reached.entries()].reverse()) {
    if (next === ";") listExcused = at < chain.length - 1 && !stopsOnError && !keepsStatus;
    else if (next === "&") listExcused = true;
    else if (next === "||") listExcused = !fails(at + 1) && !keepsStatus;
    const piped = next === "|" && !text.includes("pipefail");
    commands.unshift({ words, excused: listExcused || piped || words[0] === "!" });
  }
  return commands;
}

/** Where `exit 0` or `true ||` leaves the rest unreached. */
function deadFrom(chain: readonly { words: string[]; next: string }[]): number {
  let depth = 0;
  for (const [at, { words, next }] of chain.entries()) {
    const [program = ""] = words;
    if (/^(if|case|while)$/.test(program) || program.endsWith("(")) depth++;
    if (depth > 0 || chain[at - 1]?.next === "||" || /^(\[+|test)$/.test(chain[at - 1]?.words[0] ?? "")) continue;
    if (program === "exit" || (next === "||" && /^(true|:|echo)$/.test(program))) return at + 1;
  }
  return chain.length;
}
