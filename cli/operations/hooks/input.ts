import path from "node:path";
import * as v from "valibot";
import { realPath } from "../../system/paths";
import { shellWrites, type Write } from "../../system/shell-writes";

export const toolInputSchema = v.partial(
  v.object({ file_path: v.string(), notebook_path: v.string(), command: v.string() }),
);

export const inputSchema = v.object({
  cwd: v.optional(v.string(), "."),
  session_id: v.nullish(v.string()),
  prompt_id: v.nullish(v.string()),
  transcript_path: v.nullish(v.string()),
  stop_hook_active: v.nullish(v.boolean()),
  tool_name: v.optional(v.string(), ""),
  tool_input: v.optional(toolInputSchema, {}),
  /** Added by the OpenClaw plugin. */
  host: v.optional(
    v.object({
      workspace: v.pipe(v.string(), v.transform(realPath)),
      loaded: v.optional(v.array(v.string()), []),
      direct: v.optional(v.boolean(), false),
    }),
  ),
});
export type Input = v.InferOutput<typeof inputSchema>;
export type ToolCall = Pick<Input, "tool_name" | "tool_input">;

const EDITING_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

export function writesOf(cwd: string, { tool_name: tool, tool_input: input }: ToolCall): Write[] {
  if (tool === "Bash") return shellWrites(input.command ?? "", cwd);
  const file = input.file_path ?? input.notebook_path;
  if (!file || !EDITING_TOOLS.includes(tool)) return [];
  return [{ file: path.isAbsolute(file) ? file : `${cwd}${path.sep}${file}`, removes: false }];
}
