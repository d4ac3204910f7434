import * as z from "zod/mini";
import { ifValid } from "../../system/json";
import { type ToolCall, toolInputSchema } from "./input";

// Claude Code promises nothing about this format, so an entry that does not match is skipped.
const entrySchema = z.object({
  promptId: z.optional(z.string()),
  timestamp: z.string(),
  cwd: z.string(),
  message: z.object({ content: z.catch(z.array(z.unknown()), []) }),
});
const callSchema = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: toolInputSchema });
const errorSchema = z.object({ tool_use_id: z.string(), is_error: z.literal(true) });

export type Entry = z.infer<typeof entrySchema>;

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
