import { TOKENS } from "./usage";

/** The Chat Completions API, as OpenCode and Copilot CLI speak it to a server of the user's own. */
export const chat = {
  vendor: "any",
  route: /\/chat\/completions$/,

  tools: (body) => (body.tools ?? []).map((tool) => tool[tool.type].name),

  results: (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content),

  failure: (status, error) => ({ error: { type: "scripted", message: `Scripted ${status}`, ...error } }),

  answer(move, { index, model, body, text: asked }) {
    const content = move.json === undefined ? move.text : JSON.stringify(move.json);
    const call = move.tool ? move : ownCall(move, /GitHub Copilot/.test(asked));
    const called = call && { name: call.tool, arguments: JSON.stringify(call.input) };
    const tool_calls = called && [{ index: 0, id: `call_${index}`, type: "function", function: called }];
    const message = { role: "assistant", content, tool_calls };
    const finish_reason = call ? "tool_calls" : "stop";
    const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: TOKENS.total };
    const head = { id: `chat-${index}`, created: 1, model, usage };
    return body.stream
      ? {
          events: [
            { ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta: message, finish_reason }] },
          ],
        }
      : { json: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }] } };
  },
};

function ownCall({ read, write, content, shell }, isCopilot) {
  if (read) return isCopilot ? { tool: "view", input: { path: read } } : { tool: "read", input: { filePath: read } };
  if (write && isCopilot) return { tool: "create", input: { path: write, file_text: content } };
  if (write) return { tool: "write", input: { filePath: write, content } };
  return shell && { tool: "bash", input: { command: shell, description: "Scripted" } };
}
