import fs from "node:fs";
import path from "node:path";
import { findStreamsRoot } from "../../project/layouts/workstreams";
import { findProject, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { unlessMissing } from "../../system/errors";
import { staysWithin } from "../../system/paths";
import { brief, oneLine, shellWord } from "../../system/text";
import { Claims } from "../../tasks/claims";
import { isOpen } from "../../tasks/feature";
import { featuresIfReadable } from "../../tasks/read-list";
import { type Workstream, workstreamContaining, workstreamsIn } from "../../workstreams/files/find";
import { boundTo } from "../../workstreams/files/thread";
import { type Input, writesOf } from "./input";
import { callsIn, type Entry, entriesOf } from "./transcript";

/** Ends the request, so that the transcript shows that it was made. Never reword it: plugin/hook.cjs has a copy. */
const REQUEST_MARKER = "[foreman:checkpoint-requested]";
/** Finds ID in the shell command `foreman context --thread ID`. */
const CONTEXT_THREAD = /\bforeman\S* [^\n;&|]*?\bcontext\b[^\n;&|]*? --thread[ =]["']?([^\s"';&|]+)/;

/** What the agent is asked to record before it stops. */
export function stopReminder({ cwd }: Session, input: Input): string | undefined {
  if (!input.session_id || input.stop_hook_active) return undefined;
  // The agent is only waiting: a subagent or a command will report back, and another Stop follows.
  // A server that runs in the background looks the same, so it silences the reminders too.
  if (input.background_tasks.some(({ status }) => status === "running")) return undefined;
  return [checkpointRequest(cwd, input), takeClaimReminder(cwd, input.session_id)].filter(Boolean).join("\n\n");
}

/** The reminder about an unfinished claim. It is marked as given, so that a conversation gets it only once. */
function takeClaimReminder(cwd: string, conversation: string): string | undefined {
  const claims = new Claims(projectAt(cwd), undefined);
  const claim = claims
    .dueReminder(conversation)
    .find(({ folder, feature }) =>
      featuresIfReadable(projectAt(folder))?.some((each) => each.id === feature && isOpen(each)),
    );
  if (!claim) return undefined;
  claims.markReminded(conversation);
  const folder = findProject(cwd)?.root === claim.folder ? "" : ` -C ${shellWord(claim.folder)}`;
  const flags = `${folder}${claim.agent === null ? "" : ` --as ${shellWord(claim.agent)}`}`;
  return (
    `You still hold ${brief(claim.feature, 200)}, which is not finished. Finish it with \`foreman done${flags}\`, ` +
    `or leave a note for the next agent: \`foreman note "<what is done, what is left>"${flags}\`. ` +
    "This reminder comes only once."
  );
}

/**
 * Asks for a checkpoint if this turn changed a file in the workspace, but not its workstream's STATUS.md. The transcript
 * does not show what a script or a subagent wrote.
 */
function checkpointRequest(cwd: string, { transcript_path: file, prompt_id: prompt }: Input): string | undefined {
  const root = findStreamsRoot(cwd);
  const transcript = root && file && prompt && unlessMissing(() => fs.readFileSync(file, "utf8"));
  if (!transcript || transcript.includes(REQUEST_MARKER)) return undefined;

  const entries = entriesOf(transcript);
  const turnStart = entries.find(({ promptId }) => promptId === prompt);
  if (!turnStart) return undefined;
  const writes = callsIn(entries.slice(entries.indexOf(turnStart))).flatMap((call) => writesOf(call.cwd, call));
  const stream = writes.some((write) => staysWithin(root, write.file)) && workstreamOf(root, cwd, entries);
  if (!stream) return undefined;

  const status = fs.statSync(path.join(stream.folder, "STATUS.md"), { throwIfNoEntry: false });
  if (status && status.mtimeMs >= Date.parse(turnStart.timestamp)) return undefined;
  const name = oneLine(stream.id);
  return (
    `You changed files, but not the STATUS.md of ${name}, from which the next conversation starts. Run ` +
    `\`foreman stream update ${shellWord(name)} --did '<what was done>' --next '<the next step>'\`, ` +
    `unless this work was not part of that workstream. This is asked only once. ${REQUEST_MARKER}`
  );
}

/** The workstream that contains the conversation's folder, or else the one whose context it last asked for. */
function workstreamOf(root: string, cwd: string, entries: readonly Entry[]): Workstream | undefined {
  const streams = workstreamsIn(root).filter(({ archived }) => !archived);
  const thread = callsIn(entries)
    .flatMap(({ tool_input: { command = "" } }) => CONTEXT_THREAD.exec(command)?.[1] ?? [])
    .at(-1);
  const bound = thread === undefined ? [] : boundTo(streams, thread).matches;
  return workstreamContaining(streams, cwd) ?? (bound.length === 1 ? bound[0] : undefined);
}
