import fs from "node:fs";
import { errorCode } from "../system/errors";

const DESCRIPTORS = { stdout: 1, stderr: 2 } as const;
type Name = keyof typeof DESCRIPTORS;

const opened = new Set<Name>();

/**
 * A reader that has seen enough, such as `head`, is no fault, and must not cut a write to the list short. Opening a
 * stream takes a tenth of a short command's time, so each is seen to only once somebody asks for it.
 */
export function tolerateClosedPipes(): void {
  for (const name of Object.keys(DESCRIPTORS) as Name[]) {
    const open = Object.getOwnPropertyDescriptor(process, name)?.get;
    const get = (): NodeJS.WriteStream => {
      const stream: NodeJS.WriteStream = open?.call(process);
      if (!opened.has(name)) stream.on("error", ignoreClosedPipe);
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
  let rest = Buffer.from(text);
  try {
    const isDirect = !opened.has(name) && !mayBeTerminal(name);
    while (isDirect && rest.length > 0) rest = rest.subarray(fs.writeSync(DESCRIPTORS[name], rest));
  } catch (error) {
    if (errorCode(error) === "EPIPE") return;
    if (errorCode(error) !== "EAGAIN") throw error;
  }
  if (rest.length > 0) process[name].write(rest);
}

function mayBeTerminal(name: Name): boolean {
  return fs.fstatSync(DESCRIPTORS[name]).isCharacterDevice();
}

function ignoreClosedPipe(error: Error): void {
  if (errorCode(error) !== "EPIPE") throw error;
}
