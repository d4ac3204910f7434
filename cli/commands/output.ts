import fs from "node:fs";
import { errorCode } from "../system/errors";
import { asCode } from "../system/text";
import { EXIT } from "./exit";

const DESCRIPTORS = { stdout: 1, stderr: 2 } as const;
type Name = keyof typeof DESCRIPTORS;

/** JSON.stringify leaves these as they are, and a terminal obeys them. */
const OBEYED = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

const opened = new Set<Name>();
let isLossReported = false;

/**
 * A reader that has seen enough, such as `head`, is no fault, and must not cut a write to the list short. Opening a
 * stream takes a tenth of a short command's time, so each is seen to only once somebody asks for it.
 */
export function tolerateClosedPipes(): void {
  for (const name of Object.keys(DESCRIPTORS) as Name[]) {
    const open = Object.getOwnPropertyDescriptor(process, name)?.get;
    const get = (): NodeJS.WriteStream => {
      const stream: NodeJS.WriteStream = open?.call(process);
      if (!opened.has(name)) stream.on("error", (error) => noteLoss(name, error));
      opened.add(name);
      return stream;
    };
    if (open) Object.defineProperty(process, name, { get });
  }
}

export function isTerminal(name: Name): boolean {
  return mayBeTerminal(name) && process[name].isTTY === true;
}

/** Writes to a pipe or a file without opening its stream, where that can be done at once. */
export function print(name: Name, text: string): void {
  let rest = Buffer.from(text.replace(OBEYED, asCode));
  try {
    const isDirect = !opened.has(name) && !mayBeTerminal(name);
    while (isDirect && rest.length > 0) rest = rest.subarray(fs.writeSync(DESCRIPTORS[name], rest));
  } catch (error) {
    if (errorCode(error) !== "EAGAIN") {
      noteLoss(name, error);
      return;
    }
  }
  if (rest.length > 0) process[name].write(rest);
}

function mayBeTerminal(name: Name): boolean {
  return fs.fstatSync(DESCRIPTORS[name]).isCharacterDevice();
}

/** The verb goes on to its end, and only then does lost output turn a success into a failure. */
function noteLoss(name: Name, error: unknown): void {
  if (name === "stderr" || errorCode(error) === "EPIPE" || isLossReported) return;
  isLossReported = true;
  print(
    "stderr",
    `foreman: The output could not be written (${errorCode(error)}).\nWhat the command did stands: see \`foreman status\` before repeating it.\n`,
  );
  process.once("exit", () => {
    process.exitCode ||= EXIT.unavailable;
  });
}
