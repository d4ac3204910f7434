import { TOKENS } from "./usage";

/** The Gemini API, as Gemini CLI speaks it. */
export const google = {
  vendor: "google",
  route: /:(streamGenerateContent|generateContent|countTokens)$/,

  /** The conversation is always streamed. The rest is the CLI counting tokens or choosing a model. */
  chore(pathname) {
    if (pathname.endsWith(":countTokens")) return { json: { totalTokens: TOKENS.input } };
    if (!pathname.endsWith(":generateContent")) return undefined;
    return { json: candidate([{ text: JSON.stringify({ complexity_score: 10, complexity_reasoning: "Scripted" }) }]) };
  },

  tools: (body) => (body.tools ?? []).flatMap((group) => group.functionDeclarations ?? []).map(({ name }) => name),

  results: (body) =>
    body.contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse?.response ?? []),

  failure: (code, error) => ({ error: { code, message: `Scripted ${code}`, ...error } }),

  answer(move) {
    const text = move.json === undefined ? move.text : JSON.stringify(move.json);
    const call = move.tool ? move : ownCall(move);
    const parts = [text && { text }, call && { functionCall: { name: call.tool, args: call.input } }];
    return { events: [candidate(parts.filter(Boolean))] };
  },
};

function candidate(parts) {
  return {
    candidates: [{ finishReason: "STOP", content: { role: "model", parts } }],
    usageMetadata: {
      promptTokenCount: TOKENS.input,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.total,
    },
  };
}

function ownCall({ read, write, content, shell }) {
  if (read) return { tool: "read_file", input: { file_path: read } };
  if (write) return { tool: "write_file", input: { file_path: write, content } };
  return shell && { tool: "run_shell_command", input: { command: shell } };
}
