import { TOKENS } from "./usage";

/** The Responses API, as Codex speaks it. */
export const openai = {
  vendor: "openai",
  route: /\/responses$/,

  tools(body) {
    const names = (holder) => holder.tools?.flatMap((tool) => (tool.tools ? names(tool) : (tool.name ?? []))) ?? [];
    return [body, ...body.input].flatMap(names);
  },

  results: (body) => body.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => item.output),

  failure: (status, error) => ({ error: { type: "scripted", message: `Scripted ${status}`, ...error } }),

  answer(move, { index, tools }) {
    const text = move.json === undefined ? move.text : JSON.stringify(move.json);
    const call = move.tool ? move : ownCall(move, tools);
    const items = [];
    const content = [{ type: "output_text", text }];
    if (text) items.push({ type: "message", role: "assistant", phase: move.phase, content });
    if (call) items.push({ call_id: `call-${index}`, name: call.tool, ...callFields(call.input) });
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: TOKENS.total };
    return {
      events: [
        ...items.map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { id: `response-${index}`, usage } },
      ],
    };
  },
};

function callFields(input) {
  return typeof input === "string"
    ? { type: "custom_tool_call", input }
    : { type: "function_call", arguments: JSON.stringify(input) };
}

/** Recent models reach every tool through one that runs JavaScript. */
function ownCall(move, tools) {
  const call = plainCall(move);
  if (!call || !tools.includes("exec")) return call;
  return {
    tool: "exec",
    input: `const result = await tools.${call.tool}(${JSON.stringify(call.input)}); text(result);`,
  };
}

function plainCall({ read, write, content, shell }) {
  if (read || shell) return { tool: "exec_command", input: { cmd: shell ?? `cat '${read}'`, login: false } };
  if (!write) return undefined;
  const added = content.trimEnd().replace(/^/gm, "+");
  return {
    tool: "apply_patch",
    input: ["*** Begin Patch", `*** Add File: ${write}`, added, "*** End Patch"].join("\n"),
  };
}
