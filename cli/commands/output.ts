import { errorCode } from "../system/errors";
import { asCode } from "../system/text";

type Stream = "stdout" | "stderr";

/** JSON.stringify does not escape these, and they change what a terminal shows. */
const CONTROL_CHARACTERS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

let isErrorReported = false;

export function print(stream: Stream, text: string): void {
  process[stream].write(text.replace(CONTROL_CHARACTERS, asCode));
}

/** A closed pipe, as with `| head`, is not an error, and must not interrupt a write to the list. */
export function handleOutputErrors(): void {
  process.stdout.on("error", reportWriteError);
  process.stderr.on("error", () => {});
}

/** The command runs to its end. If it succeeds, the lost output changes its exit code to 3. */
function reportWriteError(error: unknown): void {
  if (errorCode(error) === "EPIPE" || isErrorReported) return;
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
