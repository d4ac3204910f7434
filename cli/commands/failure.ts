import { CommanderError } from "commander";
import { inClaudesSandbox, inCodexSandbox, LEAVE_CLAUDES_SANDBOX, LEAVE_THE_SANDBOX } from "../system/environment";
import { errorCode, Failure } from "../system/errors";
import { formatJson } from "../system/json";
import { clip, plain } from "../system/text";
import { FORMER_VERBS } from "./legacy";
import { EXIT, print } from "./output";
import { bad } from "./render/style";

const SYSTEM_REMEDIES: Record<string, string> = {
  ENOSPC: "The disk is full: free some space, then try again.",
  EFBIG: "The system allows no file that large: raise `ulimit -f`, then try again.",
  EDQUOT: "The disk quota is used up: free some space, then try again.",
  EROFS: "That place is read-only. Inside an agent's sandbox, allow writes to the repository's .git folder.",
  EACCES: "Check the permissions there, then try again.",
  EPERM: "Check the permissions there. Inside an agent's sandbox, run foreman outside it.",
};

/** Prints why a verb could not do its job, and sets the exit code. */
export function reportFailure(error: unknown, json: boolean): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const failure = explainError(error);
  process.exitCode = EXIT[failure.kind];
  if (json) print("stdout", formatJson(failureJson(failure)));
  else print("stderr", `${bad("foreman:")} ${clip(plain(failure.message), 4000)}\n${plain(failure.remedy)}\n`);
}

export function failureJson({ kind, code, message, remedy }: Failure): object {
  return { error: message, code, remedy, exitCode: EXIT[kind] };
}

/** Converts any thrown value, also from a bug, to a `Failure` with a cause and a remedy. */
export function explainError(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof CommanderError) {
    const [message = "", suggestion] = error.message.replace(/^error: /, "").split(/\n\(?(?=Did you mean)/);
    const isText = error.code === "commander.unknownOption" && /^unknown option '[^=]*\s/.test(message);
    const renamed = Object.entries(FORMER_VERBS).find(([old]) => message === `unknown command '${old}'`)?.[1];
    if (renamed) return new Failure("invalid", message, `Did you mean ${renamed}? That is its name now.`);
    const remedy = isText
      ? "Put -- before text that starts with a dash, and any flags before that."
      : (suggestion?.replace(/\)$/, "") ?? "See `foreman --help`, or `foreman <verb> --help`.");
    return new Failure("invalid", error.code === "commander.help" ? "No verb was given." : message, remedy);
  }
  const code = errorCode(error);
  if (error instanceof Error && code && "syscall" in error) {
    return new Failure("unavailable", error.message, systemRemedy(code));
  }
  const detail = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
  return new Failure("unavailable", `Unexpected error: ${detail}`, "This is a bug in foreman. Please report it.");
}

function systemRemedy(code: string): string {
  const isDenied = /EROFS|EPERM/.test(code);
  if (isDenied && inCodexSandbox()) return LEAVE_THE_SANDBOX;
  if (isDenied && inClaudesSandbox()) return LEAVE_CLAUDES_SANDBOX;
  return SYSTEM_REMEDIES[code] ?? "Fix that, then try again.";
}
