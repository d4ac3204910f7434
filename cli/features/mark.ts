import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { brief } from "../system/text";
import { changeList } from "../tasks/change-list";
import { record } from "../tasks/log";
import { forgetPass } from "../tasks/unmerged";

/** Sets those of the features that pass to `needs_review`, which voids their receipts. Returns their ids. */
export function markForReview(
  { isImplementer }: Session,
  project: Project,
  action: string,
  doubted: readonly { id: string; reason: string }[],
): string[] {
  if (doubted.length === 0) return [];
  return withProjectLock(project, () => {
    const marked = changeList(
      project,
      (editor) =>
        doubted.flatMap(({ id, reason }) => {
          if (editor.get(id).status !== "passing") return [];
          const summary = `Needs review: ${brief(reason, 400)}`;
          editor.note(id, summary);
          editor.set(id, { status: "needs_review" });
          return { id, summary };
        }),
      { isImplementer },
    );
    for (const { id, summary } of marked) {
      forgetPass(project, id);
      record(project, "CHANGE", { feature: id, status: "needs_review", action, summary });
    }
    return marked.map(({ id }) => id);
  });
}
