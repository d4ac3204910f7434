import path from "node:path";
import * as z from "zod/mini";
import type { Progress } from "../../gate/verdict";
import type { LinkedWorkstream } from "../../project/session";
import { asFailure } from "../../system/errors";
import { editMarkdown, readMarkdown } from "../../system/markdown/file";
import { Markdown } from "../../system/markdown/markdown";
import { clip } from "../../system/text";
import { type Feature, streamsOf } from "../../tasks/feature";

/** A STATUS.md as it was before a pass was written into it, and after. */
export const checkpointSchema = z.object({ file: z.string(), before: z.string(), after: z.optional(z.string()) });
export type Checkpoint = z.infer<typeof checkpointSchema>;

/**
 * Writes a pass into the STATUS.md of each workstream that the feature belongs to. `remember` is told of each before
 * and after. One that cannot be written costs a warning, and not the pass.
 */
export function checkpointPass(
  workstreams: readonly LinkedWorkstream[],
  feature: Feature,
  progress: Progress,
  remember: (all: Checkpoint[]) => void = () => {},
): void {
  const written: Checkpoint[] = [];
  for (const stream of workstreams.filter(({ id, archived }) => streamsOf(feature).includes(id) && !archived)) {
    const file = path.join(stream.folder, "STATUS.md");
    try {
      const before = readMarkdown(file)?.text ?? "";
      remember([...written, { file, before }]);
      stream.checkpoint(clip(`Verified ${feature.id} (${feature.description})`, 200));
      written.push({ file, before, after: readMarkdown(file)?.text });
    } catch (error) {
      progress(`Warning: the pass is not noted in ${stream.id}. ${asFailure(error).message}`);
    }
    remember(written);
  }
}

/** A file that somebody has written since is left as it is. */
export function undoCheckpoints(checkpoints: readonly Checkpoint[]): void {
  for (const { file, before, after } of checkpoints)
    editMarkdown(file, (now) => (now.text === (after ?? now.text) ? new Markdown(before) : now));
}
