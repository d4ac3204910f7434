import type { Argument, Command, Option } from "commander";
import { tokenize, unquote } from "../../system/shell";

/** Where the cursor is in a command line that is still being typed. */
export interface Position {
  command: Command;
  /** The flag or argument that the last word is a value for. */
  slot: Option | Argument | undefined;
  /** What has been typed of the last word. */
  word: string;
  /** `--flag=`, if the last word starts with that. */
  flagPrefix: string;
  /** The last word may be a flag or a verb: it is not a flag's required value, and does not follow `--`. */
  canBeFlag: boolean;
  /** The value of `-C`. */
  folder: string | undefined;
}

export function positionIn(program: Command, line: string): Position {
  const words = wordsOf(line).slice(1);
  const word = words.pop() ?? "";
  let command = program;
  let flagAwaitingValue: Option | undefined;
  let folder: string | undefined;
  let operands = 0;
  let isPastFlags = false;
  for (const each of words) {
    if (!isPastFlags && !needsValue(flagAwaitingValue) && each.startsWith("-")) {
      isPastFlags = each === "--";
      const flag = flagNamed(command, each);
      flagAwaitingValue = flag?.required || flag?.optional ? flag : undefined;
    } else if (flagAwaitingValue) {
      if (flagAwaitingValue.short === "-C") folder = each;
      if (!flagAwaitingValue.variadic) flagAwaitingValue = undefined;
    } else {
      const inner = command.commands.find((verb) => verb.name() === each);
      if (inner) command = inner;
      else operands++;
    }
  }
  const [flagPrefix = "", name = ""] = (!isPastFlags && /^(--[\w-]+)=/.exec(word)) || [];
  const slot = flagPrefix ? flagNamed(command, name) : (flagAwaitingValue ?? argumentAt(command, operands));
  return {
    command,
    slot,
    word,
    flagPrefix,
    folder,
    canBeFlag: !isPastFlags && !flagPrefix && !needsValue(flagAwaitingValue),
  };
}

/** The last word is empty after a space. Quotes are dropped, and nothing is expanded. */
function wordsOf(line: string): string[] {
  const openQuote = tokenize(line).find(({ kind }) => kind === "quote")?.text ?? "";
  // A NUL stands for the cursor, so that there is a last word even after a space. It is removed again below.
  return tokenize(`${line}\0${openQuote}`).map(({ text }) => unquote(text).replace("\0", ""));
}

function needsValue(flag: Option | undefined): boolean {
  return flag?.required === true && !flag.variadic;
}

function flagNamed(command: Command, name: string): Option | undefined {
  const own = command.options.find(({ short, long }) => name === short || name === long);
  return own ?? (command.parent ? flagNamed(command.parent, name) : undefined);
}

function argumentAt({ registeredArguments: all }: Command, index: number): Argument | undefined {
  return all[index] ?? all.find(({ variadic }) => variadic);
}
