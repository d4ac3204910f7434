import * as v from "valibot";
import { ifValid } from "../../system/json";
import { type ToolCall, toolInputSchema } from "./input";

// Claude Code promises nothing about this format, so whatever does not fit is passed over.
const entrySchema = v.object({
  promptId: v.optional(v.string()),
  timestamp: v.string(),
  cwd: v.string(),
  message: v.object({ content: v.fallback(v.array(v.unknown()), []) }),
});
const callSchema = v.object({ type: v.literal("tool_use"), id: v.string(), name: v.string(), input: toolInputSchema });
const errorSchema = v.object({ tool_use_id: v.string(), is_error: v.literal(true) });

export type Entry = v.InferOutput<typeof entrySchema>;

export function entriesOf(transcript: string): Entry[] {
  return transcript.split("\n").flatMap((line) => {
    try {
      return ifValid(entrySchema, JSON.parse(line)) ?? [];
    } catch {
      // The last line may be half written.
      return [];
    }
  });
}

/** The tool calls that were neither refused nor failed, each with the folder that it was made in. */
export function callsIn(entries: readonly Entry[]): (ToolCall & { cwd: string })[] {
  const blocks = entries.flatMap(({ cwd, message }) => message.content.map((block) => ({ cwd, block })));
  const failed = new Set(blocks.map(({ block }) => ifValid(errorSchema, block)?.tool_use_id));
  return blocks.flatMap(({ cwd, block }) => {
    const call = ifValid(callSchema, block);
    return call && !failed.has(call.id) ? { cwd, tool_name: call.name, tool_input: call.input } : [];
  });
}
