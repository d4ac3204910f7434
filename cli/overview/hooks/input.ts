import path from "node:path";
import * as z from "zod/mini";
import { realPath } from "../../system/paths";
import { shellWrites, type Write } from "../../system/shell-writes";

export const toolInputSchema = z.partial(
  z.object({ file_path: z.string(), notebook_path: z.string(), command: z.string() }),
);

export const inputSchema = z.object({
  cwd: z.prefault(z.string(), "."),
  session_id: z.nullish(z.string()),
  prompt_id: z.nullish(z.string()),
  transcript_path: z.nullish(z.string()),
  stop_hook_active: z.nullish(z.boolean()),
  background_tasks: z.catch(z.array(z.object({ status: z.optional(z.string()) })), []),
  tool_name: z.prefault(z.string(), ""),
  tool_input: z.prefault(toolInputSchema, {}),
  /** Added by the OpenClaw plugin. */
  host: z.optional(
    z.object({
      workspace: z.pipe(z.string(), z.transform(realPath)),
      loaded: z.prefault(z.array(z.string()), []),
      direct: z.prefault(z.boolean(), false),
    }),
  ),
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
