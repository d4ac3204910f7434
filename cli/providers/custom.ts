import { exitFault } from "./output";
import { NO_USAGE, type Provider } from "./provider";

/** Any other program: the prompt on stdin, the answer on stdout. Only the throw-away folder confines it. */
export const custom: Provider = {
  readOnly: ({ question, config }) => ({
    args: config.command?.slice(1) ?? [],
    env: {},
    input: question.prompt,
    model: config.model,
  }),
  read: (output) => ({ text: output.stdout, model: null, usage: NO_USAGE, fault: exitFault(output) }),
};
