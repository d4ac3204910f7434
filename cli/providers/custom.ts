import { exitFault } from "./output";
import { type Invocation, NO_USAGE, type Output, type Provider, type Reading, type Setting } from "./provider";

/** Any other program: the prompt on stdin, the answer on stdout. Nothing of ours confines it. */
export const custom: Provider = { readOnly: invoke, writing: invoke, read };

/** EX_TEMPFAIL in sysexits.h. */
const LIMIT_EXIT = 75;

function invoke({ prompt }: { prompt: string }, { config }: Setting): Invocation {
  return { args: config.command?.slice(1) ?? [], env: {}, input: prompt, model: config.model };
}

function read(output: Output): Reading {
  const fault = exitFault(output);
  const why = output.exitCode === LIMIT_EXIT ? "limit" : "down";
  return { text: output.stdout, model: null, usage: NO_USAGE, fault: fault && { ...fault, why } };
}
