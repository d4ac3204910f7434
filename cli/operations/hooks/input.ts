import path from "node:path";
import * as z from "zod";
import { shellWrites, type Write } from "../../system/shell-writes";

export const toolInputSchema = z
  .object({ file_path: z.string(), notebook_path: z.string(), command: z.string() })
  .partial();

export const inputSchema = z.object({
  cwd: z.string().default("."),
  session_id: z.string().nullish(),
  prompt_id: z.string().nullish(),
  transcript_path: z.string().nullish(),
  stop_hook_active: z.boolean().nullish(),
  tool_name: z.string().default(""),
  tool_input: toolInputSchema.default({}),
});
export type Input = z.infer<typeof inputSchema>;
export type ToolCall = Pick<Input, "tool_name" | "tool_input">;

const EDITING_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

export function writesOf(cwd: string, { tool_name: tool, tool_input: input }: ToolCall): Write[] {
  if (tool === "Bash") return shellWrites(input.command ?? "", cwd);
  const file = input.file_path ?? input.notebook_path;
  if (!file || !EDITING_TOOLS.includes(tool)) return [];
  return [{ file: path.isAbsolute(file) ? file : `${cwd}${path.sep}${file}`, removes: false }];
}
