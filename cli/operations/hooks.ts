import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { Claims } from "../backlog/claims";
import { type Feature, isOpen } from "../backlog/feature";
import { readList } from "../backlog/feature-list/read";
import { findProject, lastGoodFile, type Project, projectAt } from "../project/project";
import { Failure } from "../system/errors";
import { realPath } from "../system/paths";
import { shellWrites, type Write } from "../system/shell-writes";
import { clip, oneLine, shellWord } from "../system/text";
import type { Caller } from "./workspace";

const inputSchema = z.object({
  cwd: z.string().default("."),
  session_id: z.string().nullish(),
  stop_hook_active: z.boolean().nullish(),
  tool_name: z.string().default(""),
  tool_input: z.object({ file_path: z.string(), notebook_path: z.string(), command: z.string() }).partial().default({}),
});
type Input = z.infer<typeof inputSchema>;

/** Claude Code turns anything longer than 10,000 characters into a file and a short preview. */
const MAX_CONTEXT = 9_900;
const EDITING_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
const STATE_PATH = /^(.*)[\\/]ai(?:[\\/](feature_list\.json|progress\.log|receipts|\*)(?:[\\/].*)?)?$/s;

const LIST_VERBS =
  "Use `foreman add` or `foreman edit` to change features, `foreman done` to pass one, `foreman note` for notes, " +
  "and `foreman block`, `fail`, `reopen` or `deprecate` for any other status.";
const INSTEAD: Record<string, string> = {
  "progress.log": 'Use `foreman note "<text>"` to add to the log.',
  receipts: "Use `foreman done` to earn a receipt, or `foreman reopen <id>` to take a pass back.",
};

/** The answer to one of Claude Code's hooks, in its own JSON. `undefined` where there is nothing to say. */
export async function answerHook(event: string | undefined, given: unknown, from: Caller): Promise<object | undefined> {
  const input = inputSchema.parse(given);
  const caller = { ...from, cwd: realPath(path.resolve(from.cwd, input.cwd)) };
  if (event === "session-start") {
    const additionalContext = await briefing(caller);
    return additionalContext ? { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } } : undefined;
  }
  if (event === "pre-tool-use") {
    const permissionDecisionReason = refusal(caller, input);
    const denial = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason };
    return permissionDecisionReason ? { hookSpecificOutput: denial } : undefined;
  }
  if (event !== "stop") throw new Error("The event must be session-start, pre-tool-use or stop.");
  const reason = reminder(caller, input);
  return reason ? { decision: "block", reason } : undefined;
}

async function briefing(caller: Caller): Promise<string | undefined> {
  if (!findProject(caller.cwd)) return undefined;
  try {
    const { context } = await import("./context/context");
    return clip((await context(caller, {})).text, MAX_CONTEXT);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return `foreman: ${clip(oneLine(error.message), 600)} ${clip(oneLine(error.remedy), 600)}`;
  }
}

function refusal({ cwd }: Caller, input: Input): string | undefined {
  for (const { file, removes } of writesOf(cwd, input)) {
    // Removing a link leaves what it points to.
    const real = removes ? path.join(realPath(path.dirname(file)), path.basename(file)) : realPath(file);
    for (const candidate of [real, path.resolve(file)]) {
      const [, root, name] = STATE_PATH.exec(candidate) ?? [];
      if (root === undefined || (!name && !removes) || !isGuarded(projectAt(realPath(root || path.sep)), cwd)) continue;
      return `Only foreman writes ${name && name !== "*" ? `ai/${name}` : "the state in ai/"}. ${INSTEAD[name ?? ""] ?? LIST_VERBS}`;
    }
  }
  return undefined;
}

function writesOf(cwd: string, { tool_name: tool, tool_input: input }: Input): Write[] {
  if (tool === "Bash") return shellWrites(input.command ?? "", cwd);
  const file = input.file_path ?? input.notebook_path;
  if (!file || !EDITING_TOOLS.includes(tool)) return [];
  return [{ file: path.isAbsolute(file) ? file : `${cwd}${path.sep}${file}`, removes: false }];
}

/** A fixture that only looks like a project is not guarded, and nor is a list that only an edit can mend. */
function isGuarded(project: Project, cwd: string): boolean {
  const isReal =
    project.root === project.repository?.top ||
    fs.existsSync(lastGoodFile(project, project.list)) ||
    findProject(cwd)?.root === project.root;
  return isReal && featuresOf(project) !== undefined;
}

function reminder({ cwd }: Caller, { session_id: conversation, stop_hook_active: again }: Input): string | undefined {
  if (!conversation || again) return undefined;
  const claims = new Claims(projectAt(cwd), undefined);
  const claim = claims
    .dueReminder(conversation)
    .find(({ folder, feature }) => featuresOf(projectAt(folder))?.some((each) => each.id === feature && isOpen(each)));
  if (!claim) return undefined;
  claims.markReminded(conversation);
  const folder = findProject(cwd)?.root === claim.folder ? "" : ` -C ${shellWord(claim.folder)}`;
  const flags = `${folder}${claim.agent === null ? "" : ` --as ${shellWord(claim.agent)}`}`;
  return (
    `You still hold ${clip(oneLine(claim.feature), 200)}, which is not finished. Finish it with \`foreman done${flags}\`, ` +
    `or say where it stands for whoever comes next: \`foreman note "<what is done, what is left>"${flags}\`. ` +
    "This reminder comes only once."
  );
}

function featuresOf(project: Project): Feature[] | undefined {
  try {
    return readList(project).features;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
