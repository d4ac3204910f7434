import { TOKENS } from "./usage";

/** The Messages API, as Claude Code speaks it. */
export const anthropic = {
  vendor: "anthropic",
  route: /\/messages(\/count_tokens)?$/,

  chore: (pathname) => (pathname.endsWith("/count_tokens") ? { json: { input_tokens: TOKENS.input } } : undefined),

  tools: (body) => (body.tools ?? []).map(({ name }) => name),

  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter((block) => block.type === "tool_result")
      .map((block) => block.content),

  failure: (status, error) => ({
    type: "error",
    error: { type: "api_error", message: `Scripted ${status}`, ...error },
  }),

  answer(move, { index, tools, model, body }) {
    const call = move.tool ? move : ownCall(move, tools);
    const text = move.json === undefined || call ? move.text : JSON.stringify(move.json);
    const content = [];
    if (text) content.push({ type: "text", text });
    if (call) content.push({ type: "tool_use", id: `toolu_${index}`, name: call.tool, input: call.input });
    const message = {
      type: "message",
      id: `msg_${index}`,
      role: "assistant",
      model,
      content,
      stop_reason: call ? "tool_use" : "end_turn",
      usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
    };
    return body.stream ? { events: [...streamed(message)] } : { json: message };
  },
};

function* streamed({ content, stop_reason, ...head }) {
  yield { type: "message_start", message: { ...head, content: [] } };
  for (const [index, block] of content.entries()) {
    const [blank, delta] = block.text
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    yield { type: "content_block_start", index, content_block: { ...block, ...blank } };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield { type: "message_delta", delta: { stop_reason }, usage: head.usage };
  yield { type: "message_stop" };
}

function ownCall({ json, read, write, content, shell }, tools) {
  if (json !== undefined && tools.includes("StructuredOutput")) return { tool: "StructuredOutput", input: json };
  if (read) return { tool: "Read", input: { file_path: read } };
  if (write) return { tool: "Write", input: { file_path: write, content } };
  return shell && { tool: "Bash", input: { command: shell } };
}
