import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export interface Write {
  /** Absolute, with links and `..` left as they were written. */
  file: string;
  /** The name goes away, with all that is under it. */
  removes: boolean;
}

const TOKEN =
  /#[^\n]*|\d?>&[\d-]|[\d&]?>[>|]?|<+|[;&|()\n]|(?:[^\s;&|()<>"'\\]|\\[\s\S]|"(?:[^"\\]|\\[\s\S])*"|'[^']*')+/g;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*["'\\]?(\w+)["']?([^\n]*)(?:\n|$)[\s\S]*?(?:^\t*\1$|(?![\s\S]))/gm;
const PREFIX = /^(\w+=.*|sudo|command|env|time|if|then|else|do|[{!])$/s;
const MAX_LENGTH = 100_000;

/** The files that a shell command plainly writes: by a redirect, tee, sed -i, rm, mv or cp. It expands no variable. */
export function shellWrites(command: string, cwd: string): Write[] {
  const text = command.replace(HERE_DOCUMENT, "$2").slice(0, MAX_LENGTH).replaceAll("\\\n", " ");
  const writes: Write[] = [];
  const outer: string[] = [];
  let folder = cwd;
  let words: string[] = [];
  let redirect = "";
  const locate = (word: string): string => (path.isAbsolute(word) ? word : `${folder}${path.sep}${word}`);
  for (const token of [...(text.match(TOKEN) ?? []), "\n"]) {
    if (/^(#|\d?>&)/.test(token)) continue;
    if (/^([\d&]?>|<)/.test(token)) redirect = token;
    else if (/^[;&|()\n]$/.test(token)) {
      const [program = "", ...args] = words.slice(words.findIndex((word) => !PREFIX.test(word)));
      if (program === "cd") folder = locate(args.at(-1) ?? os.homedir());
      else writes.push(...programWrites(path.basename(program), args, locate));
      if (token === "(") outer.push(folder);
      if (token === ")") folder = outer.pop() ?? folder;
      [words, redirect] = [[], ""];
    } else {
      if (redirect.includes(">")) writes.push({ file: locate(unquote(token)), removes: false });
      else if (!redirect) words.push(unquote(token));
      redirect = "";
    }
  }
  return writes;
}

function programWrites(program: string, args: string[], locate: (word: string) => string): Write[] {
  const files = args.filter((arg) => arg !== "" && !arg.startsWith("-")).map(locate);
  const writing = (file: string): Write => ({ file, removes: false });
  const removing = (file: string): Write => ({ file, removes: true });
  if (program === "rm") return files.map(removing);
  if (program === "tee") return files.map(writing);
  if (program === "sed") return args.some((arg) => /^-([a-zA-Z]*i|-in-place)/.test(arg)) ? files.map(writing) : [];
  if (program !== "cp" && program !== "mv") return [];
  const target = args[0] === "-t" ? files.shift() : files.pop();
  if (target === undefined) return [];
  const isFolder = fs.existsSync(`${target}${path.sep}.`);
  const written = isFolder ? files.map((file) => `${target}${path.sep}${path.basename(file)}`) : [target];
  return [...written.map(writing), ...(program === "mv" ? files.map(removing) : [])];
}

function unquote(word: string): string {
  return word
    .replace(/^~(?=\/|$)/, () => os.homedir())
    .replace(/\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/gs, (_, escaped, double, single) => escaped ?? double ?? single);
}
