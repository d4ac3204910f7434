import { exitError } from "./output";
import { type CallContext, type Invocation, NO_USAGE, type Output, type ParsedOutput, type Provider } from "./provider";

/** Any other program: the prompt on stdin, the answer on stdout. foreman does not sandbox it. */
export const custom: Provider = { readOnly: invoke, writing: invoke, read };

/** EX_TEMPFAIL in sysexits.h. */
const LIMIT_EXIT = 75;

function invoke({ prompt }: { prompt: string }, { config }: CallContext): Invocation {
  return { args: config.command?.slice(1) ?? [], env: {}, input: prompt, model: config.model };
}

function read(output: Output): ParsedOutput {
  const fault = exitError(output);
  const why = output.exitCode === LIMIT_EXIT ? "limit" : "down";
  return { text: output.stdout, model: null, usage: NO_USAGE, fault: fault && { ...fault, why } };
}
