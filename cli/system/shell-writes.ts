import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { tokenize, unquote } from "./shell";

export interface Write {
  /** Absolute, with links and `..` left as they were written. */
  file: string;
  /** The command removes this file or folder. */
  removes: boolean;
}

const PREFIX = /^(\w+=.*|sudo|command|env|time|if|then|else|do|[{!])$/s;

/** The files that a shell command clearly writes: by a redirect, tee, sed -i, rm, mv or cp. It expands no variable. */
export function shellWrites(command: string, cwd: string): Write[] {
  const writes: Write[] = [];
  const outer: string[] = [];
  let folder = cwd;
  let words: string[] = [];
  let redirect = "";
  const locate = (word: string): string => (path.isAbsolute(word) ? word : `${folder}${path.sep}${word}`);
  for (const { kind, text } of [...tokenize(command), { kind: "separator", text: "\n" }]) {
    if (kind === "redirect") redirect = text;
    else if (kind === "separator" || kind === "parenthesis") {
      const [program = "", ...args] = words.slice(words.findIndex((word) => !PREFIX.test(word)));
      if (program === "cd") folder = locate(args.at(-1) ?? os.homedir());
      else writes.push(...programWrites(path.basename(program), args, locate));
      if (text === "(") outer.push(folder);
      if (text === ")") folder = outer.pop() ?? folder;
      [words, redirect] = [[], ""];
    } else if (kind === "word") {
      // `2>&1` names no file.
      if (/>\|?$/.test(redirect)) writes.push({ file: locate(expand(text)), removes: false });
      else if (!redirect) words.push(expand(text));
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

function expand(word: string): string {
  return /^~(\/|$)/.test(word) ? os.homedir() + unquote(word.slice(1)) : unquote(word);
}
