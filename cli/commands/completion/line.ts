import type { Argument, Command, Option } from "commander";
import { tokenize, unquote } from "../../system/shell";

/** Where the cursor is in a command line that is still being typed. */
export interface Position {
  command: Command;
  /** The flag or argument that the last word is a value for. */
  slot: Option | Argument | undefined;
  /** What has been typed of the last word. */
  word: string;
  /** `--flag=`, where the last word starts so. */
  lead: string;
  takesFlag: boolean;
  /** The value of `-C`. */
  folder: string | undefined;
}

export function positionIn(program: Command, line: string): Position {
  const words = wordsOf(line).slice(1);
  const word = words.pop() ?? "";
  let command = program;
  let open: Option | undefined;
  let folder: string | undefined;
  let operands = 0;
  let isPastFlags = false;
  for (const each of words) {
    if (!isPastFlags && !isOwedValue(open) && each.startsWith("-")) {
      isPastFlags = each === "--";
      const flag = flagNamed(command, each);
      open = flag?.required || flag?.optional ? flag : undefined;
    } else if (open) {
      if (open.short === "-C") folder = each;
      if (!open.variadic) open = undefined;
    } else {
      const inner = command.commands.find((verb) => verb.name() === each);
      if (inner) command = inner;
      else operands++;
    }
  }
  const [lead = "", name = ""] = (!isPastFlags && /^(--[\w-]+)=/.exec(word)) || [];
  const slot = lead ? flagNamed(command, name) : (open ?? argumentAt(command, operands));
  return { command, slot, word, lead, folder, takesFlag: !isPastFlags && !lead && !isOwedValue(open) };
}

/** The last word is empty after a space. Quotes are dropped, and nothing is expanded. */
function wordsOf(line: string): string[] {
  const openQuote = tokenize(line).find(({ kind }) => kind === "quote")?.text ?? "";
  return tokenize(`${line}\0${openQuote}`).map(({ text }) => unquote(text).replace("\0", ""));
}

function isOwedValue(flag: Option | undefined): boolean {
  return flag?.required === true && !flag.variadic;
}

function flagNamed(command: Command, name: string): Option | undefined {
  const own = command.options.find(({ short, long }) => name === short || name === long);
  return own ?? (command.parent ? flagNamed(command.parent, name) : undefined);
}

function argumentAt({ registeredArguments: all }: Command, index: number): Argument | undefined {
  return all[index] ?? all.find(({ variadic }) => variadic);
}
