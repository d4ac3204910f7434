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
import { type Workstream, workstreamAround, workstreamsIn } from "../../workstreams/files/find";
import { boundTo } from "../../workstreams/files/thread";
import { type Input, writesOf } from "./input";
import { callsIn, type Entry, entriesOf } from "./transcript";

/** Marks in the host's transcript that the request was made; nothing else records that. plugin/hook.cjs has a copy. */
const ASKED = "A checkpoint is asked for only once.";
const THREAD_ASKED_FOR = /\bforeman\S* [^\n;&|]*?\bcontext\b[^\n;&|]*? --thread[ =]["']?([^\s"';&|]+)/;

/** What a conversation should write down before it stops. */
export function reminder({ cwd }: Session, input: Input): string | undefined {
  if (!input.session_id || input.stop_hook_active) return undefined;
  return [checkpointRequest(cwd, input), claimReminder(cwd, input.session_id)].filter(Boolean).join("\n\n");
}

function claimReminder(cwd: string, conversation: string): string | undefined {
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
    `or say where it stands for whoever comes next: \`foreman note "<what is done, what is left>"${flags}\`. ` +
    "This reminder comes only once."
  );
}

/**
 * Asks for a checkpoint where this turn changed a file in the workspace, and left its workstream's status as it was.
 */
function checkpointRequest(cwd: string, { transcript_path: file, prompt_id: prompt }: Input): string | undefined {
  const root = findStreamsRoot(cwd);
  const transcript = root && file && prompt && unlessMissing(() => fs.readFileSync(file, "utf8"));
  if (!transcript || transcript.includes(ASKED)) return undefined;

  const entries = entriesOf(transcript);
  const opening = entries.find(({ promptId }) => promptId === prompt);
  if (!opening) return undefined;
  const writes = callsIn(entries.slice(entries.indexOf(opening))).flatMap((call) => writesOf(call.cwd, call));
  const stream = writes.some((write) => staysWithin(root, write.file)) && workstreamOf(root, cwd, entries);
  if (!stream) return undefined;

  const status = fs.statSync(path.join(stream.folder, "STATUS.md"), { throwIfNoEntry: false });
  if (status && status.mtimeMs >= Date.parse(opening.timestamp)) return undefined;
  const name = oneLine(stream.id);
  return (
    `You changed files, but not the STATUS.md of ${name}, from which the next conversation starts. Run ` +
    `\`foreman stream update ${shellWord(name)} --did '<what was done>' --next '<the next step>'\`, ` +
    `unless this work was no part of that workstream. ${ASKED}`
  );
}

/** The one around the conversation's folder, else the one whose context it last asked for. */
function workstreamOf(root: string, cwd: string, entries: readonly Entry[]): Workstream | undefined {
  const streams = workstreamsIn(root).filter(({ archived }) => !archived);
  const thread = callsIn(entries)
    .flatMap(({ tool_input: { command = "" } }) => THREAD_ASKED_FOR.exec(command)?.[1] ?? [])
    .at(-1);
  const bound = thread === undefined ? [] : boundTo(streams, thread).matches;
  return workstreamAround(streams, cwd) ?? (bound.length === 1 ? bound[0] : undefined);
}
