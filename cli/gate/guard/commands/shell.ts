import { type ShellCommand, splitCommands, tokenize } from "../../../system/shell";

/** A command that a script can reach. */
export interface SimpleCommand {
  words: string[];
  /** The script succeeds even when this command fails. */
  mayFail: boolean;
}

const KEYWORD = /^(then|do|else|fi|done)$/;

/** Tells which commands of a shell line or script run, and whose failure counts. */
export function simpleCommands(script: string): SimpleCommand[] {
  const stopsOnError = /\bset\s+-\w*e|^#!\S+ -e/.test(script) && !/\bset\s+\+e/.test(script);
  const readsStatus = script.includes("$?");
  const hasPipefail = script.includes("pipefail");
  const all = splitCommands(script)
    .map(({ words, separator }) => ({ words: words.filter((word) => !KEYWORD.test(word)), separator }))
    .filter(({ words }) => words.length > 0);
  const failsSoon = (at: number): boolean =>
    all.slice(at, at + 3).some(({ words }) => /^(false|exit [^0].*)$/.test(words.join(" ")));
  // Backwards, since the end of a list such as `a && b || true` decides for the whole list.
  let listMayFail = false;
  const commands: SimpleCommand[] = [];
  for (const [at, { words, separator }] of [...all.slice(0, reachableCount(all)).entries()].reverse()) {
    if (separator === ";") listMayFail = at < all.length - 1 && !stopsOnError && !readsStatus;
    else if (separator === "&") listMayFail = true;
    else if (separator === "||") listMayFail = !failsSoon(at + 1) && !readsStatus;
    commands.push({ words, mayFail: listMayFail || (separator === "|" && !hasPipefail) || words[0] === "!" });
  }
  return commands.reverse();
}

/**
 * The words of each command with their quotes, for a line that only joins commands with `&&`. `undefined` for any other,
 * and where the shell fills something in, except in a variable's value.
 */
export function writtenCommands(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  for (const { kind, text } of tokenize(line.trim())) {
    const isFilledIn = (/^\w+=/.test(text) ? /`|\$(?!\{?[A-Z])/ : /[`$]/).test(text);
    if (text === "&&") commands.push([]);
    else if (kind !== "word" || isFilledIn) return undefined;
    else commands.at(-1)?.push(text);
  }
  return commands;
}

/** Nothing runs after `exit` or `true ||`, unless that is under a condition or in a function. */
function reachableCount(commands: readonly ShellCommand[]): number {
  for (const [at, { words, separator }] of commands.entries()) {
    const [program = ""] = words;
    if (/^(if|case|while)$/.test(program) || program.endsWith("(")) break;
    const previous = commands[at - 1];
    if (previous?.separator === "||" || /^(\[+|test)$/.test(previous?.words[0] ?? "")) continue;
    if (program === "exit" || (separator === "||" && /^(true|:|echo)$/.test(program))) return at + 1;
  }
  return commands.length;
}
