import fs from "node:fs";
import { errorCode } from "../system/errors";
import { asCode } from "../system/text";

const DESCRIPTORS = { stdout: 1, stderr: 2 } as const;
type Name = keyof typeof DESCRIPTORS;

/** JSON.stringify does not escape these, and they change what a terminal shows. */
const CONTROL_CHARACTERS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

const opened = new Set<Name>();
let isErrorReported = false;

/**
 * A closed pipe, as with `| head`, is not an error, and must not interrupt a write to the list. Opening a stream
 * takes a tenth of a short command's time, so the error handler is added only when the stream is first used.
 */
export function tolerateClosedPipes(): void {
  for (const name of Object.keys(DESCRIPTORS) as Name[]) {
    const open = Object.getOwnPropertyDescriptor(process, name)?.get;
    const get = (): NodeJS.WriteStream => {
      const stream: NodeJS.WriteStream = open?.call(process);
      if (!opened.has(name)) stream.on("error", (error) => reportWriteError(name, error));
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
  let rest = Buffer.from(text.replace(CONTROL_CHARACTERS, asCode));
  try {
    const isDirect = !opened.has(name) && !mayBeTerminal(name);
    while (isDirect && rest.length > 0) rest = rest.subarray(fs.writeSync(DESCRIPTORS[name], rest));
  } catch (error) {
    if (errorCode(error) !== "EAGAIN") {
      reportWriteError(name, error);
      return;
    }
  }
  if (rest.length > 0) process[name].write(rest);
}

function mayBeTerminal(name: Name): boolean {
  return fs.fstatSync(DESCRIPTORS[name]).isCharacterDevice();
}

/** The command runs to its end. If it succeeds, the lost output changes its exit code to 3. */
function reportWriteError(name: Name, error: unknown): void {
  if (name === "stderr" || errorCode(error) === "EPIPE" || isErrorReported) return;
  isErrorReported = true;
  print(
    "stderr",
    `foreman: The output could not be written (${errorCode(error)}).\nThe command itself was carried out: see \`foreman status\` before repeating it.\n`,
  );
  process.once("exit", () => {
    process.exitCode ||= EXIT.unavailable;
  });
}

export const EXIT = {
  ok: 0,
  refused: 1,
  invalid: 2,
  /** Could not verify or run. */
  unavailable: 3,
  /** Work remains, but none can be handed out. */
  waiting: 4,
} as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function exitFor(outcome: "passed" | "refused" | "unverified" | undefined): ExitCode {
  return outcome === "refused" ? EXIT.refused : outcome === "unverified" ? EXIT.unavailable : EXIT.ok;
}
